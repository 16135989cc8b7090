"""Random puzzles and brute-force answers that the tests share."""
