"""Text to calls with no model. The stages, in order: words, sentences, frames, targeting, planning."""

from housecall.understanding.rules.reader import Rules

__all__ = ["Rules"]
