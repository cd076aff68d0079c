"""What hearing and speaking share: samples, the sound devices, and echo."""
