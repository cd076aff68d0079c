"""The few words that need no wake word while the daemon speaks."""

import re

from housecall.languages.language import Language
from housecall.languages.text import tokens


class StopWords:
    def __init__(self, *languages: Language) -> None:
        tables = [language.data("voice") for language in languages]
        self.usual: str = tables[0]["stop"][0]
        stop, around = (
            "|".join(_letters(word) for table in tables for word in table[name]) for name in ("stop", "around_stop")
        )
        self._anywhere = re.compile(stop)
        self._alone = re.compile(f"(?:{around})*(?:{stop})(?:{stop}|{around})*")

    def are_all_of(self, heard: str, while_saying: str = "") -> bool:
        """One that is in the daemon's own words may be their echo."""
        letters, own = _letters(heard), tokens(while_saying)
        from_each_word = [_letters("".join(own[start:])) for start in range(len(own))]
        return bool(self._alone.fullmatch(letters)) and any(
            not any(rest.startswith(word) for rest in from_each_word) for word in self._anywhere.findall(letters)
        )


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
