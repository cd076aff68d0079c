"""From text to calls: by rules, or by the function-calling model."""
