"""Where one item ends and the next begins, and which item on a list is meant."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from housecall.languages.lexicon import Tags, lexicon
from housecall.languages.numbers import number_at
from housecall.languages.text import sentence_of, singular, tokens, without_gaps
from housecall.store.lists import ListItem

_SEPARATOR = re.compile(r"[;\n，、；]|(?<!\d),|,(?!\d)")
_TRIMMED = " .!?。！？"
_BEFORE_GOODS = frozenset({"amount", "kind", "some", "number"})


@dataclass(frozen=True, slots=True)
class _Word:
    start: int  # in the text
    end: int
    tags: Tags


def items_in(text: str, are_chores: bool = False) -> list[str]:
    """Each as it was written. Among chores, "and" parts two only if a verb follows: "call Tom and Ann" is one."""
    found = [item for piece in _SEPARATOR.split(without_gaps(text)) for item in _items_of(piece, are_chores)]
    cleaned = (" ".join(item.split()).strip(_TRIMMED) for item in found)
    return list({item_key(item): item for item in cleaned if item}.values())


def is_a_chore(text: str) -> bool:
    words = _words_of(text)
    return bool(words) and "verb" in words[0].tags and (len(words) > 1 or "goods" not in words[0].tags)


def is_vague(text: str) -> bool:
    """ "A new item" is none."""
    return all("vague" in word.tags or "some" in word.tags for word in _words_of(text))


def item_key(text: str) -> tuple[str, ...]:
    """The same for "some eggs" and "the egg"."""
    words = [word for phrase, tags in lexicon("lists").cut(tokens(text)) if "some" not in tags for word in phrase]
    return tuple(map(singular, words)) or (text,)


def meant_by(text: str, items: Sequence[ListItem]) -> list[ListItem]:
    """That very item, or the one at that place, or else those that end so: "milk" may be "oat milk"."""
    key = item_key(text)
    if same := [item for item in items if item_key(item.text) == key]:
        return same[:1]
    if (place := _place_in(text)) is not None:
        return [item for item in items if not item.done][place:][:1]
    return [item for item in items if item_key(item.text)[-len(key) :] == key and not item.done]


def _place_in(text: str) -> int | None:
    """ "The last item", "number four"."""
    words, places, at = tokens(text), list[int](), 0
    while at < len(words):
        number = number_at(words, at)
        known = [(number[1], {"place": number[0]})] if number else lexicon("lists").matches(words, at)
        if not known or known[-1][1].keys().isdisjoint(("place", "vague", "some")):
            return None
        at, tags = known[-1]
        places += [int(tags["place"])] if "place" in tags else []
    return places[0] - (places[0] > 0) if places and places[0] else None


def _words_of(text: str) -> list[_Word]:
    sentence, found, at = sentence_of(text), list[_Word](), 0
    while at < len(sentence.words):
        known = lexicon("lists").matches(sentence.words, at, plurals=True)[-1:]
        number = None if known else number_at(sentence.words, at)
        end, tags = known[0] if known else (number[1], {"number": True}) if number else (at + 1, {})
        found.append(_Word(sentence.places[at][0], sentence.places[end - 1][1], tags))
        at = end
    return found


def _items_of(text: str, are_chores: bool) -> list[str]:
    runs: list[list[_Word]] = [[]]
    edges = [[0, len(text)]]
    words = _words_of(text)
    for word, after in pairwise([*words, None]):
        assert word
        begins_another = not are_chores or not runs[-1] or (after and "verb" in after.tags and len(runs[-1]) > 1)
        if "joiner" in word.tags and after and begins_another:
            edges[-1][1] = word.start
            edges.append([word.end, len(text)])
            runs.append([])
        else:
            runs[-1].append(word)
    return [
        text[start:end]
        for run, (first, last) in zip(runs, edges, strict=True)
        for start, end in pairwise([first, *([] if are_chores else _starts_within(run)), last])
    ]


def _starts_within(run: Sequence[_Word]) -> list[int]:
    """For goods with nothing between them, as recognisers write them: "eggs oat milk two lemons"."""
    is_all_known = all(_is_goods(word) or not _BEFORE_GOODS.isdisjoint(word.tags) for word in run)
    starts = []
    for at, (one, other) in enumerate(pairwise(run), 1):
        if not _is_goods(one) or not any(map(_is_goods, run[at:])):
            continue
        if "plural" in one.tags:
            is_whole = _is_goods(other) or not _BEFORE_GOODS.isdisjoint(other.tags)
        else:  # "tomato soup" and "chicken stock" are one each
            is_whole = is_all_known and "counted" not in one.tags and "base" not in other.tags
        starts += [other.start] * is_whole
    return starts


def _is_goods(word: _Word) -> bool:
    return not word.tags.keys().isdisjoint(("goods", "counted", "base"))
