"""The types and schemas of functions, calls and results."""
