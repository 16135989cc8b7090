"""Choosing a method, running it within limits, and checking what it found."""
