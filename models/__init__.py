"""Puzzles, the methods that solve them, and the code that reads and runs them."""
