"""From a clause to frames, each an effect with what it applies to."""
