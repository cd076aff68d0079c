"""A home's names and kinds, ready for looking up."""
