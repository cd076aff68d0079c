"""One turn from text to reply, and what was said before."""
