"""New chains: the census of a box, chains to order, and random paths."""
