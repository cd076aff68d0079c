"""What the parser leaves to the function-calling and chat models."""
