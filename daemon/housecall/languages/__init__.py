"""Words, numbers and replies, as data."""
