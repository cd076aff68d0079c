"""A language's data, and replies made from it."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any


@dataclass(frozen=True, slots=True)
class Phrase:
    """Something to say, in no language yet. Values may be text, numbers, phrases or lists of these."""

    key: str
    values: Mapping[str, object] = field(default_factory=dict)


def phrase(key: str, /, **values: object) -> Phrase:
    return Phrase(key, values)


class AnyOf(list[object]):
    """A list that is read out with "or"."""


class Language:
    def __init__(self, code: str) -> None:
        self.code = code
        self._folder = Path(__file__).parent / code

    def data(self, name: str) -> dict[str, Any]:
        """The file `NAME.toml` in this language's folder."""
        return tomllib.loads((self._folder / f"{name}.toml").read_text(encoding="utf-8"))

    @cached_property
    def replies(self) -> dict[str, str]:
        """Every template in `replies/`, under the key `table.name`."""
        files = (self.data(f"replies/{path.stem}") for path in sorted(self._folder.glob("replies/*.toml")))
        return {f"{table}.{name}": text for file in files for table in file for name, text in file[table].items()}

    def say(self, what: object) -> str:
        match what:
            case Phrase(key, values):
                return self.replies[key].format_map({name: self.say(value) for name, value in values.items()})
            case list([*others, last]) if others:
                leading = self.replies["list.comma"].join(map(self.say, others))
                return self.say(phrase("list.or" if isinstance(what, AnyOf) else "list.and", others=leading, last=last))
            case list([only]):
                return self.say(only)
            case float():
                return f"{round(what, 2):.10g}"
            case _:
                return str(what)

    def join(self, sentences: list[str]) -> str:
        return self.replies["list.space"].join(text[0].upper() + text[1:] for text in sentences if text)


@cache
def load_language(code: str) -> Language:
    return Language(code)
