"""Music Player Daemon, and the servers that speak its protocol."""
