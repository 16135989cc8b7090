"""Running any CP-SAT model: its parameters, its objective, its symmetries and its solutions."""
