"""Turns a model's reply, as it arrives, into finished sentences that are fit to be spoken."""

import re
import unicodedata
from collections.abc import Collection

LONGEST_SENTENCE = 300  # characters; a run with no full stop is broken here, so that speech can start

_HAN = "\u3400-\u9fff"
_HIDDEN_TAGS = ("think", "thinking", "reasoning", "tool_call", "tool_calls", "tool_response", "function_call")
_HIDDEN = {f"<{tag}>": f"</{tag}>" for tag in _HIDDEN_TAGS} | {"```": "```"}
_OPENER = re.compile(f"(?:{'|'.join(_HIDDEN)})$", re.IGNORECASE | re.ASCII)
_LONGEST_MARKER = 20
# A full stop ends a sentence only once the next character shows that it is no decimal point.
_STOP = re.compile(rf"[.!?…][\"'”’)*_]*(?=[\s{_HAN}]\Z)")
_NUMBERED = re.compile(r"[\s*#]*(\d{1,2})(?:[.)]\s|、|\.(?=[^\d\s]))")
_UNSPOKEN = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"!?\[([^\]]*)\]\([^)]*\)", r"\1"),  # a link, for its words
        (r"<[/|]?[A-Za-z][^<>]*>|<[/|]?[A-Za-z_]*$|\[TOOL_CALLS\]|\[[ x]\]", " "),
        (r"\b[a-z]+(?:_[a-z]+)+\([^)]*\)?", " "),  # a call written as code
        (r"(?<=\d) ?\* ?(?=\d)", " × "),
        (r"(?<=\d)~(?=\d)", "-"),
        (r"^(?:[\s#>|•·,:，”’」』）]|[-+](?![\d.]))+", ""),
        (r"[*`~\[\]{}\\]|(?<![A-Z])#|[-=]{3,}", ""),
        (r"[\s|]*\|[\s|]*", ", "),
        (r"[_\s]+", " "),
        (r" (?=[,.!?;:](?: |$)|[，。！？])|[, ]+$", ""),
    )
]


class Sentences:
    """Reads one character at a time, so that it does not matter where the chunks were cut."""

    def __init__(self, abbreviations: Collection[str] = ()) -> None:
        self._abbreviations = abbreviations
        self._text = ""
        self._ready: list[str] = []
        self._hidden: _Tagged | _Json | None = None
        self._next_item = 1

    def feed(self, chunk: str) -> list[str]:
        """The sentences that this chunk finishes."""
        for character in chunk:
            if self._hidden is None:
                self._take(character)
            elif self._hidden.ends_with(character):
                self._hidden = None
        ready, self._ready = self._ready, []
        return ready

    def finish(self) -> list[str]:
        """What is left at the end of the reply. A block that was never closed stays unspoken."""
        self._release(len(self._text))
        return self.feed("")

    def _take(self, character: str) -> None:
        if character == "{":
            self._hidden = _Json()
            return
        self._text += character
        tail = self._text[-_LONGEST_MARKER:]
        if opener := _OPENER.search(tail):
            self._text = self._text[: -len(opener[0])]
            self._hidden = _Tagged(_HIDDEN[opener[0].lower()])
        elif tail.lower().endswith("</think>"):  # some templates open the block themselves
            self._text, self._ready = "", []
        elif character == "\n":
            self._release(len(self._text), closed=True)
        elif item := self._list_number():
            self._text, self._next_item = self._text[item.end() :], int(item[1]) + 1
        elif end := self._end():
            self._release(end)

    def _list_number(self) -> re.Match[str] | None:
        """Only a number that counts up from 1 marks an item: "42. That is all" starts with an answer."""
        item = _NUMBERED.match(self._text)
        return item if item and int(item[1]) in (1, self._next_item) else None

    def _end(self) -> int | None:
        text = self._text
        if text[-1] in "。！？":
            return len(text)
        if (stop := _STOP.search(text, max(len(text) - _LONGEST_MARKER, 0))) and not self._is_abbreviated(stop.start()):
            return stop.end()
        if len(text) >= LONGEST_SENTENCE:
            room = text[:-_LONGEST_MARKER]  # what may be the start of a tag stays whole
            return max(map(room.rfind, ("，", "；", ", ", "; "))) + 1 or room.rfind(" ") + 1 or len(room)
        return None

    def _is_abbreviated(self, stop: int) -> bool:
        word = re.search(r"(?<![\w°'’])[A-Za-z.]+$", self._text[:stop])
        if self._text[stop] != "." or word is None:
            return False
        return word[0].lower() in self._abbreviations or bool(re.fullmatch(r"[A-Z]|(\w\.)+\w", word[0]))

    def _release(self, end: int, closed: bool = False) -> None:
        sentence, self._text = _words_only(self._text[:end]), self._text[end:]
        if closed and sentence[-1:].isalnum():  # a heading or an item, which needs its pause
            sentence += "。" if re.search(f"[{_HAN}]", sentence) else "."
        if any(map(str.isalnum, sentence)):
            self._ready.append(sentence)


class _Tagged:
    def __init__(self, closer: str) -> None:
        self._closer = closer
        self._tail = ""

    def ends_with(self, character: str) -> bool:
        self._tail = (self._tail + character)[-len(self._closer) :]
        return self._tail.lower() == self._closer


class _Json:
    def __init__(self) -> None:
        self._depth = 1
        self._quoted = self._escaped = False

    def ends_with(self, character: str) -> bool:
        if self._escaped:
            self._escaped = False
        elif character == '"':
            self._quoted = not self._quoted
        elif self._quoted:
            self._escaped = character == "\\"
        else:
            self._depth += (character == "{") - (character == "}")
        return self._depth == 0


def _words_only(text: str) -> str:
    text = "".join(filter(_is_speakable, text))
    for pattern, replacement in _UNSPOKEN:
        text = pattern.sub(replacement, text)
    return text.strip()


def _is_speakable(character: str) -> bool:
    if character.isspace() or character in "°℃℉^":
        return True
    category = unicodedata.category(character)  # emoji are symbols, modifiers, or newer than this Python
    return category not in ("So", "Sk", "Me") and category[0] != "C" and character not in "\ufe0e\ufe0f"
