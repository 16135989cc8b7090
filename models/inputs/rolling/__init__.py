"""Dice, maps and routes as people write them."""
