"""What surrounds the model of tours: its baseline, the cheap proofs, and solving it."""
