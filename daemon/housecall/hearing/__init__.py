"""From the microphone to text."""
