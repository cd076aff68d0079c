"""What scripts/start and scripts/test do. It runs before anything is installed: the standard library only."""
