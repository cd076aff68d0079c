"""Which words of `lookups.toml` a sentence holds. They decide what a model is offered, and never make a query."""

from housecall.languages.lexicon import lexicon
from housecall.languages.text import tokens

_LONGEST_OPENING = 4  # tokens, so that "hey, could you" may come first


def hints_in(text: str) -> set[str]:
    """Their roles, with "asks" for any question."""
    words, known = tokens(text), lexicon("lookups")
    found = [(at, role) for at in range(len(words)) for _, tags in known.matches(words, at) for role in tags]
    asks = any(role == "opens" and at <= _LONGEST_OPENING for at, role in found)
    return {role for _, role in found} | ({"asks"} if asks else set())
