"""From frames to calls."""
