"""The limits on input. They are far above real use, and keep a refusal instant."""

FILE_BYTES = 64 * 2**20
NESTING = 32
CUBELETS = 2_000
CHAIN_CHARACTERS = 20_000
MAP_CELLS = 16_000_000
NUMBER = 10**12
"""Faces, weights, coordinates, and the sides of a plain board."""
VIA_CELLS = 1_000
ROUTE_CHARACTERS = 4_000_000
REPEATS = 10**18
