"""Sentences with what must come of them, said to the whole assistant. README.md has the format."""
