"""The running process: its lives, plans and health."""
