"""What the compiled engines stand on: numba's decorators and cache, bit sets and vectors."""
