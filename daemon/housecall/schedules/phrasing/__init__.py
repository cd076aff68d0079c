"""The words for a time, and the rule that they come to."""
