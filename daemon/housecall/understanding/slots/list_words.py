"""The name of a list and its items. The parser finds them, and `lists.toml` sets their edges to the word."""

from collections.abc import Sequence
from dataclasses import dataclass

from housecall.languages.lexicon import Tags, lexicon
from housecall.languages.text import Sentence, is_han, sentence_of, without_gaps
from housecall.lists.items import is_vague
from housecall.lists.names import TO_DO, name_in, name_key
from housecall.understanding.courtesy import kept_words
from housecall.understanding.parser.parse import Slot
from housecall.understanding.slots.command import Command

_VERBS = frozenset({"adds", "removes", "ticks", "creates", "destroys"})
_AROUND = _VERBS | {"frame", "link", "list", "several", "which", "what", "everything", "unless", "courtesy"}


@dataclass(frozen=True, slots=True)
class ListWords:
    name: str
    items: str
    roles: frozenset[str]  # of the words outside the items


@dataclass(frozen=True, slots=True)
class _Phrase:
    start: int
    end: int
    tags: Tags
    slots: frozenset[Slot]  # that the parser gave its words

    @property
    def is_content(self) -> bool:
        return _AROUND.isdisjoint(self.tags) or "usual" in self.tags


def list_words(command: Command, known: Sequence[str] = ()) -> ListWords:
    """`known` are the names of the lists that there are, which may hold any word."""
    sentence = sentence_of(command.said)
    phrases = _phrases(sentence, command)
    is_the_name = command.intent == "create_list" and not any("with" in one.tags for one in phrases)

    def quote(run: range) -> str:
        return without_gaps(sentence.verbatim(phrases[run[0]].start, phrases[run[-1]].end)) if run else ""

    name, keys = _name(phrases), set(map(name_key, known))
    longer = (range(start, name.stop) for start in range(name.start) if phrases[start].is_content)
    name = next((run for run in longer if name_key(quote(run)) in keys), name) if keys else name
    items = _items(phrases, name, may_be_unmarked=command.intent != "read_list")
    roles = frozenset(role for at, one in enumerate(phrases) if at not in items for role in one.tags)
    called = name_in(quote(name)) or (name_in(quote(items)) if is_the_name else "")
    return ListWords("" if is_vague(called) else called, "" if is_the_name else quote(items), roles)


def _phrases(sentence: Sentence, command: Command) -> list[_Phrase]:
    slots, done, kept = dict[int, Slot](), 0, set(kept_words(sentence.words))
    for slot, text in command.quotes:
        if (start := command.said.find(text, done)) >= 0:
            done = start + len(text)
            slots |= {at: slot for at, (first, _) in enumerate(sentence.places) if start <= first < done}
    found, at = [], 0
    for words, tags in lexicon("lists").cut(sentence.words):
        own = range(at, at := at + len(words))
        marked = frozenset(slots[one] for one in own if one in slots)
        is_inside = kept and min(kept) < own.start < max(kept) and is_han(words[0])  # the 请 of 邀请
        is_a_courtesy = kept.isdisjoint(own) and not (marked or is_inside)
        found.append(_Phrase(own.start, own.stop, {**tags, "courtesy": True} if is_a_courtesy else tags, marked))
    return found


def _name(phrases: list[_Phrase]) -> range:
    """The words before "list", or else those after "list of", with that word. With no such word, the target."""
    targets = [at for at, one in enumerate(phrases) if Slot.TARGET in one.slots]
    nouns = [at for at, one in enumerate(phrases) if "list" in one.tags and (at or targets == [0])]
    nouns = nouns or [at for at, one in enumerate(phrases) if "alone" in one.tags]
    if not nouns:
        return range(targets[0], targets[-1] + 1) if targets else range(0)
    start = end = next((at for at in nouns if at in targets), nouns[-1])
    while start and "list" in phrases[end].tags and _goes_on_the_name(phrases, start - 1):
        start -= 1
    if start == end and end + 2 < len(phrases) and "naming" in phrases[end + 1].tags:
        rest = [at for at in range(end + 2, len(phrases)) if "some" not in phrases[at].tags]
        if rest and phrases[rest[0]].is_content and (rest[0] in targets or Slot.TEXT not in phrases[rest[0]].slots):
            end = _onward(phrases, rest[0], 1, range(0), within=Slot.TARGET)
    return range(start, end + 1)


def _goes_on_the_name(phrases: list[_Phrase], at: int) -> bool:
    """The 上 of 上海清单 does, if the parser took it so."""
    one = phrases[at]
    if one.is_content:
        return Slot.TARGET in one.slots or (_follows_a_frame(phrases, at) and "usual" not in phrases[at + 1].tags)
    return "in_names" in one.tags and Slot.TARGET in one.slots and phrases[at + 1].is_content


def _items(phrases: list[_Phrase], name: range, may_be_unmarked: bool) -> range:
    free = [at for at in range(len(phrases)) if at not in name]
    marked = [at for at in free if Slot.TEXT in phrases[at].slots]
    marked = [at for at in marked if (at < name.start) == (marked[0] < name.start)]
    while marked and "edge" in phrases[marked[0]].tags and len(marked) > 1:
        del marked[0]
    while marked and "edge" in phrases[marked[-1]].tags and len(marked) > 1:
        del marked[-1]
    if all(phrases[at].tags.keys() & {"frame", "link", "everything"} for at in marked):  # "it", "last month"
        marked = []
    if not marked and may_be_unmarked:  # what follows the verb
        verbs = [at for at in free if not phrases[at].tags.keys().isdisjoint(("adds", "removes", "ticks", "object"))]
        starts = (next((at for at in free if at > verb and "some" not in phrases[at].tags), verb) for verb in verbs)
        marked = [at for at in starts if phrases[at].is_content][:1]
    if not marked:
        return range(0)
    first = _onward(phrases, marked[0], -1, name)
    is_a_chore = any(phrases[at].tags.get("usual") == TO_DO for at in name)
    if is_a_chore and first < marked[0] and "item" in phrases[first].tags:  # 加一条关煤气, but not 加一条鱼
        first += 1
    return range(first if _follows_a_frame(phrases, first) else marked[0], _onward(phrases, marked[-1], 1, name) + 1)


def _follows_a_frame(phrases: list[_Phrase], at: int) -> bool:
    """If not, it may be a verb that is not listed."""
    return any(not one.is_content and "courtesy" not in one.tags for one in phrases[:at])


def _onward(phrases: list[_Phrase], start: int, way: int, name: range, within: Slot | None = None) -> int:
    """The furthest word of content that only such words as "of" and "the" part from this one."""
    furthest, at = start, start + way
    while 0 <= at < len(phrases) and at not in name:
        if phrases[at].is_content or within in phrases[at].slots:
            furthest = at
        elif "link" not in phrases[at].tags:
            break
        at += way
    return furthest
