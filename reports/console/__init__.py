"""What is printed in a terminal, and asked there."""
