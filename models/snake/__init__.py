"""The snake cube: fold a chain of cubelets so that it fits a shape."""
