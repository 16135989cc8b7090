"""What surrounds the snake's CP-SAT model: strengthenings, symmetry breaking and solving."""

from cubeworks.models.cpsat import solutions

__all__ = ["solutions"]  # copies of the first release's script call it here
