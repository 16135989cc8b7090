"""The hand-written baseline for tours."""
