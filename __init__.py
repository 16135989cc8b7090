"""Cubeworks: exact models of the snake cube and the rolling cube."""
