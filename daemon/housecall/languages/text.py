"""Text as a row of tokens: words, numerals and single Chinese characters, without case or punctuation."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, lru_cache

_HAN = "\u3007\u3400-\u9fff"  # each use in a pattern takes milliseconds to compile
_TOKEN = re.compile(
    rf"\d+(?::\d\d|/\d+)|\d+(?:\.\d+)?|(?<![\w.])\.\d+|(?<![a-z\d-])-(?=\d)|[%°]|[^\W\d_{_HAN}]+|[^\W\d_]"
)
_PAUSE = re.compile(r"[;!?，；。！？…—]|(?<!\d),|,(?!\d)|(?<=\w\w)\.\s|\s-\s")
_LETTERS = rf"(?:[^\W\d_{_HAN}]|[\u0300-\u036f\u200b-\u200d])+"
_PIECE = re.compile(
    rf"\d+(?:[.:：/,]\d+)*½?|(?<![\w.])\.\d+|(?<![\w-])[-\u2212](?=\d)|[%％°º℃℉&½{_HAN}]|{_LETTERS}(?:['’]{_LETTERS})*"
)
_UNUSUAL = re.compile(r"[^\w %.?!,。]|\d,|lite")  # most sentences need none of the next
_SPELLINGS = (
    (r"[\u0300-\u036f\u200b-\u200d\ufeff]", ""),  # accents, and marks of no width
    (r"(?<=\d),(?=\d{3}(?!\d))", ""),
    (r"\u2044", "/"),
    (r"\u2212", "-"),
    (r"&", " and "),
    (r"\blite(?=s?\b)", "light"),
    (r"['’]ll\b", " will"),  # or "we'll" would be "well"
    (r"['’]re\b", " are"),
    (r"['’`]", ""),
)


@dataclass(frozen=True, slots=True)
class Sentence:
    """Tokens that know where they stand in the text."""

    text: str
    words: tuple[str, ...]
    places: tuple[tuple[int, int], ...]

    def quote(self, start: int, end: int) -> str:
        return self.text[self.places[start][0] : self.places[end - 1][1]] if start < end else ""

    def verbatim(self, start: int, end: int) -> str:
        """With the signs that cling to its first and last word, such as a currency's."""
        first, last = self.places[start][0], self.places[end - 1][1]
        before = self.text[self.places[start - 1][1] if start else 0 : first]
        after = self.text[last : self.places[end][0] if end < len(self.words) else None]
        return f"{before.rpartition(' ')[2]}{self.text[first:last]}{after.partition(' ')[0]}".strip(
            ".,;:!?，；：。！？、"
        )

    @property
    def is_a_question(self) -> bool:
        return self.mark_after(len(self.words) - 1) == "?"

    def is_a_price(self, at: int) -> bool:
        return self.text[: self.places[at][0]].endswith(("$", "£", "€", "¥"))

    def mark_after(self, at: int) -> str:
        """The pause after a word: a question mark, a full stop, a comma or nothing."""
        gap = self.text[self.places[at][1] : self.places[at + 1][0] if at + 1 < len(self.words) else None]
        if gap in ("", " "):
            return ""
        marks = (("?", "?？"), (",", ",;:，；：、—…"), (".", ".!。！"))
        is_initial = self.places[at][1] - self.places[at][0] == 1 and self.words[at].isascii()  # "T.V.", "p. m."
        found = next((mark for mark, signs in marks if any(sign in gap for sign in signs)), "")
        return "" if found == "." and is_initial else found

    def without(self, spans: Iterable[tuple[int, int]]) -> str:
        """The text as it was written, less these words and the marks that set them off."""
        text = self.text
        for start, end in sorted(spans, reverse=True):
            before, after = text[: self.places[start][0]], text[self.places[end - 1][1] :]
            after = after.removeprefix(".") if before.strip() else after.lstrip(".,，、 ")
            text = before.rstrip(",，- ") + " " * (before[-1:].isascii() or after[:1].isascii()) + after.lstrip()
        return text.strip()


def sentence_of(text: str) -> Sentence:
    found = [(word, piece.span()) for piece in _PIECE.finditer(text) for word in _tokens_of(piece[0])]
    return Sentence(text, tuple(word for word, _ in found), tuple(place for _, place in found))


@lru_cache(maxsize=4096)
def _tokens_of(piece: str) -> list[str]:
    return ["-"] if piece in "-\u2212" else tokens(piece)


def tokens(text: str) -> list[str]:
    text = unicodedata.normalize("NFKD", text.replace("½", ".5").replace("º", "°")).casefold()
    if _UNUSUAL.search(text):
        for pattern, replacement in _SPELLINGS:
            text = re.sub(pattern, replacement, text)
    return split(simplified(text))


def simplified(text: str) -> str:
    return text if text.isascii() else "".join(map(_simplified, text))


def stretches(text: str) -> list[str]:
    """The pieces of a text between the marks that stand for a pause."""
    return _PAUSE.split(text)


def split(folded: str) -> list[str]:
    """The tokens of text that is folded already, as word data is."""
    if folded.isascii() and folded.replace(" ", "").isalpha():
        return folded.split()
    return _TOKEN.findall(folded)


def is_han(token: str) -> bool:
    return "\u3400" <= token < "\ua000" or token.startswith("\u3007")


def spelled(words: list[str] | tuple[str, ...]) -> str:
    """Tokens as text again, with spaces only where a script has them."""
    if (spaced := " ".join(words)).isascii():
        return spaced
    return "".join(
        f" {word}" if at and not (is_han(word) or is_han(words[at - 1])) else word for at, word in enumerate(words)
    )


def has_run(words: list[str], run: list[str]) -> bool:
    """Whether these tokens stand in a row among the words. An empty run does not."""
    return bool(run) and any(words[at : at + len(run)] == run for at in range(len(words)))


def without_gaps(text: str) -> str:
    """Vosk puts spaces between Chinese words."""
    return text if text.isascii() else re.sub(rf"(?<=[{_HAN}]) +(?=[{_HAN}])", "", text)


def singular(token: str) -> str:
    if len(token) < 3 or not token.endswith("s") or token.endswith(("ss", "us", "gas")):
        return token
    return token[:-2] if token.endswith(("ches", "shes", "xes")) else token[:-1]


@cache
def _converter() -> Callable[[str], str]:
    from opencc import OpenCC

    convert: Callable[[str], str] = OpenCC("t2s").convert
    return convert


@lru_cache(maxsize=8192)
def _simplified(character: str) -> str:
    if not is_han(character):
        return character
    return "着" if character == "著" else _converter()(character)  # OpenCC keeps 著, which Taiwan writes in 開著
