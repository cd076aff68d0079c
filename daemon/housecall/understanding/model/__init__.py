"""Text to calls by the function-calling model, held to the evidence that the rules found."""
