"""The beam search, for one folding of a big snake."""
