"""Model files to copy with `cubeworks new`. Each comes with a puzzle of the same name."""
