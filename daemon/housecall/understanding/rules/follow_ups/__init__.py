"""What a sentence takes from the turn before it."""
