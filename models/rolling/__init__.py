"""The rolling cube: roll a numbered die from start to goal at the least cost."""
