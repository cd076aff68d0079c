"""The running process: its signals, reloads and health."""
