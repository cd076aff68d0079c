"""What to say, and what a model may still try, where the rules will not act."""
