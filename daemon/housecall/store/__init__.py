"""What the daemon keeps between runs. Every format has a version."""
