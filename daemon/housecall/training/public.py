"""Public sentences, with their authors' labels turned into ours. `docs/sentences.md` says where to get them."""

import gzip
import json
import re
import tomllib
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any

from housecall.languages.language import Language
from housecall.languages.lexicon import lexicon, nouns
from housecall.languages.text import sentence_of, tokens
from housecall.training.examples import MarkedText, WrittenClause
from housecall.training.markup import Label, label_of
from housecall.understanding.parser.parse import NO_INTENT, Slot, SpeechAct
from housecall.understanding.resolver.backing import is_backed
from housecall.understanding.slots.cues import cues_in

_ANNOTATED = re.compile(r"\[(\w+) : ([^\]]*)\]")
_TABLES: dict[str, dict[str, Any]] = tomllib.loads(Path(__file__).with_name("public.toml").read_text(encoding="utf-8"))
_EFFECTS = ("action", "step", "feel", "color")


class PublicSentences:
    def __init__(self, folder: Path, language: Language) -> None:
        self._folder, self._code = folder, language.code
        data = language.data("training")
        self._relabelled = [(old, re.compile(pattern), new) for old, pattern, new in data["relabelled"]]
        self._requests, self._verbs = re.compile(data["requests"]), tuple(data["verbs"])

    def labelled(self) -> Iterator[WrittenClause]:
        for row in self._rows("massive"):
            if row["split"] == "train" and (label := self._label("massive", row)):
                clause = _with_spans(label, row[f"{self._code}_slots"], row["intent"].startswith("iot_"))
                if is_backed(label.intent, cues_in(tokens(clause.text)), names_a_product="coffee" in row["intent"]):
                    yield clause
        for row in self._rows("clinc"):
            if label := self._label("clinc", row):
                yield WrittenClause(label, [MarkedText(row[self._code])], has_all_spans=False)

    def talk(self) -> Iterator[WrittenClause]:
        """Unlabelled, and so taken for talk, less what may be a request."""
        for row in (*self._rows("tatoeba"), *self._rows("lccc")):
            if not self._may_be_a_request(text := row[self._code]):
                yield WrittenClause(self._talk_label(text), [MarkedText(text)], has_all_spans=False)

    def _rows(self, name: str) -> Iterator[dict[str, Any]]:
        with gzip.open(self._folder / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
            yield from (row for row in map(json.loads, lines) if row.get(self._code))

    def _label(self, source: str, row: dict[str, Any]) -> Label | None:
        text, intent = row[self._code], _TABLES[source].get(row["intent"], NO_INTENT)
        intent = next((new for old, pattern, new in self._relabelled if old == intent and pattern.search(text)), intent)
        if intent == NO_INTENT:
            return None if self._may_be_a_request(text) else Label(None, NO_INTENT)
        return label_of(intent) if intent else None

    def _talk_label(self, text: str) -> Label:
        if text.rstrip().endswith(("?", "？")):
            return Label(SpeechAct.QUESTION, NO_INTENT)
        return Label(None if text.lower().startswith(self._verbs) else SpeechAct.REMARK, NO_INTENT)

    def _may_be_a_request(self, text: str) -> bool:
        words = tokens(text)
        folded = " ".join(words) if text.isascii() else "".join(words)
        if self._requests.search(folded):
            return True
        names_a_device = any(
            "thing" in tags for at in range(len(words)) for _, tags in nouns().matches(words, at, True)
        )
        has_an_effect = any(not tags.keys().isdisjoint(_EFFECTS) for _, tags in lexicon("words").cut(words))
        return names_a_device and has_an_effect and folded.startswith(self._verbs)


def _with_spans(label: Label, annotated: str, is_for_a_device: bool) -> WrittenClause:
    """MASSIVE does not mark "the lights", nor free text as we do."""
    serials, pieces = count(), []
    slots = _TABLES["slots"] if label.intent in _TABLES["spans"]["kept"] or is_for_a_device else {}
    parts = _ANNOTATED.split(annotated)
    for before, kind, text in zip(parts[::3], [*parts[1::3], ""], [*parts[2::3], ""], strict=True):
        pieces += _with_targets(before, serials) if is_for_a_device else [MarkedText(before)]
        pieces.append(MarkedText(text, (Slot(slots[kind]), next(serials)) if kind in slots else None))
    return WrittenClause(label, pieces, has_all_spans=label.intent in _TABLES["spans"]["whole"])


def _with_targets(text: str, serials: Iterator[int]) -> list[MarkedText]:
    sentence, pieces, done, start = sentence_of(text), [], 0, 0
    while start < len(sentence.words):
        end, tags = max(nouns().matches(sentence.words, start, True), key=lambda one: one[0], default=(start + 1, {}))
        if "thing" in tags and (first := sentence.places[start][0]) >= done:
            pieces += [
                MarkedText(text[done:first]),
                MarkedText(sentence.quote(start, end), (Slot.TARGET, next(serials))),
            ]
            done = sentence.places[end - 1][1]
        start = end
    return [*pieces, MarkedText(text[done:])]
