"""A language's data, and replies made from it."""

import re
import tomllib
from collections.abc import Iterable, Mapping, Sized
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any

LANGUAGES = tuple(sorted(path.parent.name for path in Path(__file__).parent.glob("*/language.toml")))
DEFAULT_LANGUAGE = "en"


@dataclass(frozen=True, slots=True)
class Phrase:
    """Something to say, in no language yet. Values may be text, numbers, phrases or lists of these."""

    key: str
    values: Mapping[str, object] = field(default_factory=dict)


def phrase(key: str, /, **values: object) -> Phrase:
    return Phrase(key, values)


def and_more(key: str, items: Sized, told: int) -> list[Phrase]:
    """The reply that counts the items past the first `told`, if there are any."""
    return [phrase(key, count=len(items) - told)] if len(items) > told else []


class AnyOf(list[object]):
    """A list that is read out with "or"."""


class Translated(dict[str, str]):
    """One text by the codes of its languages, of which the listener's is said."""


class Language:
    def __init__(self, code: str) -> None:
        self.code = code
        self.folder = Path(__file__).parent / code

    @property
    def current(self) -> "Language":
        return self

    def data(self, name: str) -> dict[str, Any]:
        """The file `NAME.toml` in this language's folder."""
        return tomllib.loads((self.folder / f"{name}.toml").read_text(encoding="utf-8"))

    @cached_property
    def script(self) -> re.Pattern[str]:
        return re.compile(self.data("language")["script"])

    @cached_property
    def replies(self) -> dict[str, str]:
        """Every template in `replies/`, under the key `table.name`."""
        files = (self.data(f"replies/{path.stem}") for path in sorted(self.folder.glob("replies/*.toml")))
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
            case Translated():
                return what.get(self.code) or next(iter(what.values()))
            case float():
                return f"{round(what, 2):.10g}"
            case _:
                return str(what)

    def join(self, sentences: list[str]) -> str:
        return self.replies["list.space"].join(text[0].upper() + text[1:] for text in sentences if text)

    def say_all(self, sentences: Iterable[object]) -> str:
        return self.join([*map(self.say, sentences)])


class SpeakersLanguage(Language):
    """Replies in the language of the turn in progress, and at other times in the default one."""

    spoken = ContextVar[str | None]("spoken", default=None)

    @property
    def current(self) -> Language:
        return load_language(self.spoken.get() or self.code)

    def say(self, what: object) -> str:
        return self.current.say(what)

    def join(self, sentences: list[str]) -> str:
        return self.current.join(sentences)


@cache
def load_language(code: str) -> Language:
    return Language(code)


def in_every_language(what: object) -> dict[str, str]:
    """For a text that is stored, and later told to someone who may speak another language."""
    return {code: load_language(code).say(what) for code in LANGUAGES}


def translated(text: str, translations: dict[str, str]) -> object:
    """The text alone if these are not its translations, as after it was reworded."""
    return Translated(translations) if text in translations.values() else text


def language_of(words: Iterable[str], default: str) -> str:
    """The language that most of these tokens are written in."""
    said = list(words)
    counts = {code: sum(bool(load_language(code).script.match(word)) for word in said) for code in LANGUAGES}
    return max(counts, key=lambda code: (counts[code], code == default))
