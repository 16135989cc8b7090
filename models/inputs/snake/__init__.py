"""Chains, shapes and foldings as people write them."""
