"""Text to a `Parse`, by a small trained network."""
