"""Reads the notation of `docs/sentences.md`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from housecall.errors import HousecallError
from housecall.understanding.parser.parse import NO_INTENT, Slot, SpeechAct

_SYMBOL = re.compile(r"@[a-z_.*]+|\{[a-z]+ ?|<\w+>|[()\[\]|}]|[^@{}<()\[\]|]+|.")
_ASKING = ("state", "list_", "read_list", "get_")
_WITHOUT_INTENT = {"other": SpeechAct.ORDER} | {act.value: act for act in SpeechAct}
BORROWED = "*"  # as an intent: that of the sentence which fills the clause


@dataclass(frozen=True, slots=True)
class Label:
    act: SpeechAct | None  # None is unknown
    intent: str


@dataclass(frozen=True, slots=True)
class Fill:
    name: str


@dataclass(frozen=True, slots=True)
class Alternatives:
    options: tuple["SentenceTemplate", ...]


@dataclass(frozen=True, slots=True)
class MarkedSpan:
    slot: Slot
    content: "SentenceTemplate"


SentenceTemplate = tuple[str | Fill | Alternatives | MarkedSpan, ...]
Line = tuple[tuple[Label, SentenceTemplate], ...]


def read_lines(path: Path) -> Iterator[Line]:
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
    except UnicodeDecodeError:
        raise HousecallError(f"{path} is not UTF-8: save it as that") from None
    for number, text in enumerate(lines, 1):
        if (text := text.strip()) and not text.startswith("#"):
            try:
                yield line_of(text)
            except ValueError as error:
                raise HousecallError(f"{path}, line {number}: {error}") from None


def line_of(text: str) -> Line:
    """Raises `ValueError`."""
    before, *rest = re.split(r"@([a-z_.*]+)", text)
    if before or not rest:
        raise ValueError("a line begins with a label, such as @off")
    if any("@" in body or "＠" in body for body in rest):
        raise ValueError("a label is an @ and a name in lower case")
    return tuple((label_of(label), template_of(body)) for label, body in zip(rest[::2], rest[1::2], strict=True))


def label_of(text: str) -> Label:
    act, _, intent = text.partition(".")
    if intent:
        return Label(SpeechAct(act), intent)
    if act in _WITHOUT_INTENT:
        return Label(_WITHOUT_INTENT[act], NO_INTENT)
    if act == BORROWED:
        return Label(None, act)
    return Label(SpeechAct.QUESTION if act.startswith(_ASKING) else SpeechAct.ORDER, act)


def template_of(text: str) -> SentenceTemplate:
    """Raises `ValueError`."""
    template, closer = _until_a_closer(iter(_SYMBOL.findall(text)))
    if closer:
        raise ValueError(f'"{closer}" has no bracket to go with')
    return template


def _until_a_closer(symbols: Iterator[str]) -> tuple[SentenceTemplate, str]:
    parts: list[str | Fill | Alternatives | MarkedSpan] = []
    for symbol in symbols:
        if symbol in ")]}|":
            return tuple(parts), symbol
        if symbol in "([":
            parts.append(_choice(symbols, symbol))
        elif symbol.startswith("{"):
            content, closer = _until_a_closer(symbols)
            if closer != "}":
                raise ValueError(f'"{symbol.strip()}" is not closed')
            parts.append(MarkedSpan(Slot(symbol[1:].strip()), content))
        else:
            parts.append(Fill(symbol[1:-1]) if symbol[0] == "<" and len(symbol) > 2 else symbol)
    return tuple(parts), ""


def _choice(symbols: Iterator[str], opener: str) -> Alternatives:
    options, closer = [], "|"
    while closer == "|":
        option, closer = _until_a_closer(symbols)
        options.append(option)
    if closer != {"(": ")", "[": "]"}[opener]:
        raise ValueError(f'"{opener}" is not closed')
    return Alternatives(((Alternatives(tuple(options)),), ())) if opener == "[" else Alternatives(tuple(options))


def variety(template: SentenceTemplate) -> float:
    """Roughly how many different sentences it gives."""
    count = 1.0
    for part in template:
        match part:
            case Alternatives(options):
                count *= sum(map(variety, options))
            case MarkedSpan(_, content):
                count *= variety(content)
            case Fill():
                count *= 2
    return count


def parts_of(template: SentenceTemplate) -> Iterator[str | Fill | Alternatives | MarkedSpan]:
    for part in template:
        yield part
        for inner in (
            part.options if isinstance(part, Alternatives) else (part.content,) if isinstance(part, MarkedSpan) else ()
        ):
            yield from parts_of(inner)
