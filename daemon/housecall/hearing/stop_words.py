"""The few words that need no wake word while the daemon speaks."""

import re

from housecall.languages.language import Language


class StopWords:
    def __init__(self, language: Language) -> None:
        words = language.data("voice")
        self.usual: str = words["stop"][0]
        stop, around = ("|".join(map(_letters, words[name])) for name in ("stop", "around_stop"))
        self._anywhere = re.compile(stop)
        self._alone = re.compile(f"(?:{around})*(?:{stop})(?:{stop}|{around})*")

    def are_all_of(self, heard: str, while_saying: str = "") -> bool:
        """One that is in the daemon's own words may be their echo."""
        letters, own = _letters(heard), _letters(while_saying)
        return bool(self._alone.fullmatch(letters)) and any(w not in own for w in self._anywhere.findall(letters))


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
