"""What the rules leave to the function-calling and chat models."""
