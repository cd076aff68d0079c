"""A simulated home on a real broker."""
