"""From a sentence about time to calls."""
