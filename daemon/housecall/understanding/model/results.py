"""What tools returned, as a model is shown it: bounded, and between marks that it cannot break out of."""

import json
import re
from collections.abc import Sequence

from housecall.calls.tool import Finding
from housecall.languages.language import Language

MOST_DATA = 3000  # bytes of UTF-8 for all of a turn's results, so that they fit the context beside the instructions
_MARKUP = re.compile(r"<(?=[|/\w｜])|\[(?=/?[A-Z_]{4,}\])")  # our marks, and the tokens that chat templates use


def marked(findings: Sequence[Finding], language: Language) -> list[str]:
    """One text for each finding. What the short ones leave of their share goes to the long ones."""
    texts = [_harmless(one.result.data or language.say(one.result.reply)).encode(errors="replace") for one in findings]
    left = MOST_DATA
    for done, index in enumerate(sorted(range(len(texts)), key=lambda index: len(texts[index]))):
        texts[index] = texts[index][: left // (len(texts) - done)]
        left -= len(texts[index])
    return [
        f"<data from={_harmless(json.dumps(_label(one), ensure_ascii=False))}>\n{text.decode(errors='ignore')}\n</data>"
        for one, text in zip(findings, texts, strict=True)
    ]


def _label(finding: Finding) -> str:
    return f"{finding.call.name}({', '.join(map(str, finding.call.arguments.values()))[:80]})"


def _harmless(text: str) -> str:
    return _MARKUP.sub("‹", text)
