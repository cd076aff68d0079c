"""Trains the parser from marked-up sentences. The daemon imports none of it."""
