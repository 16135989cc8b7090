"""Short searches that tell an owner what may be wrong with the chain that they typed."""
