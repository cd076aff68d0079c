"""What is to be done or told when a device changes."""
