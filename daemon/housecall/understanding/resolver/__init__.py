"""A parse, the home and the conversation become calls, a question or a refusal. It knows no language."""
