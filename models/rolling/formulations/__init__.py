"""Other ways to state the rolling cube. Each is a model file, solved as written."""
