"""The sources of devices. Each is a `Backend`."""
