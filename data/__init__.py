"""The bundled puzzles, one to a file."""
