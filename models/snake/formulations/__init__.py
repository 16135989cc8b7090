"""Other ways to state the snake cube for CP-SAT. Each is a model file, solved as written."""
