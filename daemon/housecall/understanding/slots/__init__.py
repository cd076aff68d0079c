"""Slot readers: a span becomes a number, a colour or a mention of devices, by each language's tables."""
