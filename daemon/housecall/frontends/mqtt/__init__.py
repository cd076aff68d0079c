"""The daemon's own topics."""
