"""Which of several daemons answers."""
