"""What surrounds the snake's CP-SAT model: strengthenings, symmetry breaking and solving."""
