"""Text as a row of tokens: words, numerals and single Chinese characters, without case or punctuation."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache

_HAN = "\u3007\u3400-\u9fff"  # each use in a pattern takes milliseconds to compile
_TOKEN = re.compile(
    rf"\d+(?::\d\d|/\d+)|\d+(?:\.\d+)?|(?<![\w.])\.\d+|(?<![a-z\d-])-(?=\d)|[%°]|[^\W\d_{_HAN}]+|[^\W\d_]"
)
_PAUSE = re.compile(r"[;!?，；。！？…—]|(?<!\d),|,(?!\d)|(?<=\w\w)\.\s|\s-\s")
_AFTER_IS = (  # before these, "'s" is no possessive
    "too|so|been|still|very|really|a|not|just|getting|gone|got|done|finished|making|in|at|here|all|way|stuck|about|"
    r"going|come|coming|being|almost|nearly|already|quite|(?:cold|hot)(?! (?:tub|water|room))|"
    r"(?:over|out|up|off|full|dry|wet|\w+ing|\w+ed)\W*$"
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
    (r"\b((?:turn|switch|put)(?: \w+){1,4})['’]s\b(?= (?:off|out|up)\W*$)", r"\1s"),  # "turn the light's off"
    (r"^(the \w+(?: \w+)?)['’]s\b(?= o)", r"\1 is"),  # "the fan's on" is not "the fans on"
    (rf"\b(?!(?:it|that|what|let|there|he|she|who|how)['’])(\w+)['’]s\b(?= (?:{_AFTER_IS})(?!\w))", r"\1 is"),
    (r"['’`]", ""),
)


def tokens(text: str) -> list[str]:
    text = unicodedata.normalize("NFKD", text.replace("½", ".5").replace("º", "°")).casefold()
    if _UNUSUAL.search(text):
        for pattern, replacement in _SPELLINGS:
            text = re.sub(pattern, replacement, text)
    return split(text if text.isascii() else "".join(map(_simplified, text)))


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
