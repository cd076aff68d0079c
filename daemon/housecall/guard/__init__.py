"""What every call must pass."""
