"""What surrounds the networkx model: building it, reading routes out of it, and GraphML."""
