"""Places to talk from: their protocols, and which of them answers. It knows nothing of what is said."""
