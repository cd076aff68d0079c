"""A document's text as short passages, each under its heading."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

_LONGEST_PASSAGE = 600  # characters
_LONGEST_HEADING = 40
_MARKUP = [
    (re.compile(pattern, re.MULTILINE), replacement)
    for pattern, replacement in (
        (r"\A---\n(?:.*\n){1,40}?---\n", ""),  # front matter
        (r"^(\w.*)\n(?:===+|---+) *$", r"# \1"),
        (r"!\[[^\[\]\n]*\]\([^()\n]*\)|</?[a-zA-Z][^<>\n]*>|^ *(?:```|~~~).*|^[ |:*_-]{3,}$|^ *> ?", ""),
        (r"\[([^\[\]\n]*)\]\([^()\n]*\)", r"\1"),
        (r"\*\*|`|(?<![\w*])[*_](?=\w)|(?<=[\w.])[*_](?![\w*])", ""),
    )
]
_ITEM = re.compile(r"[-*+•·▪] |\d{1,2}[.)] |\d{1,2}、")
ROW = re.compile(r"\||[A-Za-z][-:]?\d|[^.:：]{1,30}(?:: |：)")  # of a table, of a list of codes, or "Label: value"
_SENTENCE_END = re.compile(r"(?<=[.!?]) (?=[^a-z])|(?<=[。！？])")
_STOPS = (*".!?:;,。！？：；，",)


@dataclass(frozen=True, slots=True)
class Passage:
    page: int  # 0 where there are no pages
    heading: str
    lines: tuple[str, ...]  # each a sentence, an item or a row


def without_markup(markdown: str) -> str:
    for pattern, replacement in _MARKUP:
        markdown = pattern.sub(replacement, markdown)
    return markdown


def passages(text: str, page: int, marks_headings: bool) -> Iterator[Passage]:
    heading, lines, size = "", list[str](), 0
    for is_heading, line in _lines(text, marks_headings):
        if lines and (is_heading or size + len(line) > _LONGEST_PASSAGE):
            yield Passage(page, heading, tuple(lines))
            lines, size = [], 0
        heading = line if is_heading else heading
        if not (is_heading and marks_headings):  # one that is only guessed at may be a short note
            lines.append(line)
            size += len(line)
    if lines:
        yield Passage(page, heading, tuple(lines))


def _lines(text: str, marks_headings: bool) -> Iterator[tuple[bool, str]]:
    """Headings and sentences, with the lines that were only wrapped joined again."""
    held: list[str] = []
    for line in (*(" ".join(line.split()) for line in text.splitlines()), ""):
        stands_alone = not held or held[-1].endswith(_STOPS)
        is_listed = bool(_ITEM.match(line) or ROW.match(line))
        looks_like_one = stands_alone and not is_listed and _is_like_a_heading(line)
        is_heading = line.startswith("#") if marks_headings else looks_like_one
        if held and (is_heading or is_listed or not line):
            yield from ((False, sentence) for sentence in _sentences(held))
            held = []
        if is_heading:
            yield True, line.strip("# ")[:_LONGEST_PASSAGE]
        elif line:
            held.append(line)


def _is_like_a_heading(line: str) -> bool:
    is_short = 0 < len(line.encode()) <= _LONGEST_HEADING
    return is_short and not line.endswith(_STOPS) and not line[0].islower() and not line[-1].isdigit()


def _sentences(held: list[str]) -> Iterator[str]:
    text = re.sub(r"(?<=[^\x00-\u2fff])\n(?=[^\x00-\u2fff])|(?<=[a-z])-\n(?=[a-z])", "", "\n".join(held))
    text = text.replace("\n", " ")
    text = text[item.end() :] if (item := _ITEM.match(text)) else text
    if text.startswith("|"):
        sentences = [", ".join(filter(None, map(str.strip, text.split("|"))))]
    else:
        sentences = _SENTENCE_END.split(text)
    for sentence in filter(None, map(str.strip, sentences)):
        yield from (sentence[at : at + _LONGEST_PASSAGE] for at in range(0, len(sentence), _LONGEST_PASSAGE))
