"""The snake cube: fold a chain of cubelets so that it fills a shape."""
