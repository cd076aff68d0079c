"""Why a call cannot go ahead."""

from housecall.languages.language import Phrase, phrase


class SpokenFault(Exception):
    """Carries the reason to speak. `key` is that of a reply."""

    def __init__(self, key: str, /, **values: object) -> None:
        super().__init__(key)
        self.reason: Phrase = phrase(key, **values)


class Refusal(SpokenFault):
    """Its reason is from the `refusal` table of the replies."""

    def __init__(self, key: str, /, **values: object) -> None:
        super().__init__(f"refusal.{key}", **values)


class Unable(Refusal):
    """This device cannot do it. Where a whole room was addressed, the others still go ahead."""
