"""The weather: which sentences ask for it, the two services, and the reply."""
