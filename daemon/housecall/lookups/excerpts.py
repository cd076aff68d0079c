"""Passages that were found, as a result: marked for a model, cited, and the best of them read out."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from housecall.calls.tool import Result, Source

_LONGEST_SPOKEN, _LONGEST_GIVEN = 300, 500  # bytes of UTF-8, which keeps Chinese to about the same speaking time


@dataclass(frozen=True, slots=True)
class Excerpt:
    text: str
    source: Source


def quoted(excerpts: Sequence[Excerpt]) -> Result:
    """The best comes first. Whoever tells the result names its sources."""
    marked = (f"[{at}] {one.source.name}: {shortened(one.text, _LONGEST_GIVEN)}" for at, one in enumerate(excerpts, 1))
    reply = shortened(excerpts[0].text, _LONGEST_SPOKEN)
    return Result(reply, "\n".join(marked), tuple(dict.fromkeys(one.source for one in excerpts)))


def shortened(text: str, longest: int) -> str:
    """One line, which ends at a sentence's end if one is near."""
    text = " ".join("".join(each if each.isprintable() else " " for each in text).split())
    if (start := text.encode()[:longest].decode(errors="ignore")) != text:
        whole = re.match(r".{20,}(?:[.!?](?= )|[。！？])", start) or re.match(r".{20,}(?=[ ，])", start)
        text = whole[0] if whole else start
    text = text.rstrip(" .,:;!?…。，：；！？")
    return text + ("。" if re.search(r"[\u3400-\u9fff]", text) else ".")
