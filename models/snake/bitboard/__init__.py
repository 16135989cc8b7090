"""The tuned exhaustive search for snakes."""
