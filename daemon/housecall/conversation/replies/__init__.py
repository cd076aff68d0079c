"""Words for what was done and what is known."""
