"""Groups the words that point at devices: "the lamp in the office" is one mention."""

from dataclasses import dataclass, field

from housecall.languages.text import is_han
from housecall.understanding.rules.home.index import Devices, HomeIndex
from housecall.understanding.rules.home.things import ENDS_NAMES
from housecall.understanding.rules.words.parts import (
    HEADS,
    NOMINAL,
    PLACES,
    POINTING,
    Part,
    at,
    beside,
    implicit,
    roles_of,
)
from housecall_devices.device import Kind

_LONGEST_MENTION = 16  # parts


@dataclass(slots=True)
class Mention:
    """Never changed once made."""

    parts: tuple[Part, ...] = ()
    among: Devices | None = None  # the answer to "which one?" is among these
    near: Part | None = None  # a place that a neighbouring mention named
    rival: Part | None = None  # a place that a remark named, which may or may not be the one meant
    located: bool = False  # its place came after a word such as "in"
    determined: bool = False  # it has an article of its own
    roles: frozenset[str] = field(init=False)
    places: list[Part] = field(init=False)
    descriptions: list[Part] = field(init=False)
    head: Part | None = field(init=False)
    thing: str | None = field(init=False)

    def __post_init__(self) -> None:
        """A word that is both a room and a device's name means the room where another word names the device."""
        self.roles, self.places, self.descriptions, self.head = roles_of(self.parts), [], [], None
        for part in self.parts:
            if part.any(PLACES) and ("name" not in part or self._has_a_noun()):
                self.places.append(part)
            elif part.any(NOMINAL):
                self.descriptions.append(part)
                self.head = part if part.any(HEADS) else self.head
        self.thing = self.head.get("thing") if self.head else None

    def _has_a_noun(self) -> bool:
        return any(part.any(HEADS) and not part.any(PLACES) for part in self.parts)

    def has(self, *roles: str) -> bool:
        return not self.roles.isdisjoint(roles)

    def is_a_scene(self, index: HomeIndex) -> bool:
        return self.thing == "scene" or bool(self.head and (self.head.get("name") or 0) & index.being("scene"))

    def plus(self, *parts: Part) -> "Mention":
        return Mention((*self.parts, *parts), self.among, self.near, self.rival, self.located, self.determined)

    def like(self, other: "Mention", index: HomeIndex) -> "Mention":
        """With the other's noun, if it has none: "the hall" in "the hall and porch lights"."""
        if self.head or not other.head or (self.has("pronoun") and not self.has(*NOMINAL)):
            return self
        borrowed = [piece for part in other.descriptions for piece in _taken_apart(part, index)]
        if not borrowed or "thing" not in borrowed[-1]:
            word = index.word_for(other.head.get("name")) if "name" in other.head else None
            return self.plus(implicit(thing=word)) if word else self
        if self.has("other") and index.being(borrowed[-1].get("thing")) & index.having("kind", Kind.LIGHT):
            return self.plus(implicit(thing="light"))
        stands_apart = self.determined and borrowed[-1].get("thing") in ("door", "lock")  # "the back door and the shed"
        return self.plus(*(borrowed[-1:] if stands_apart or self.descriptions or self.has("other") else borrowed))


def _taken_apart(part: Part, index: HomeIndex) -> list[Part]:
    """A device's name as everyday words, without its room."""
    if "name" not in part or "thing" in part:
        return [part.without("name")]
    pieces = index.pieces(list(part.words))
    return [piece if piece.tags else piece.retagged(word=True) for piece in pieces if not piece.any(PLACES)]


def mention_of(devices: Devices) -> Mention:
    return Mention((implicit(name=devices, plural=True, recalled=True),))


def mentions(parts: list[Part], index: HomeIndex, listed: bool) -> list[Mention]:
    """The mentions among parts with no "and" between them. `listed` says that the clause has one elsewhere."""
    found: list[Mention] = []
    after_prep = False
    for position, part in enumerate(parts):
        after_prep = after_prep or "prep" in part
        if not (part.any(POINTING) or ("unknown" in part and _is_strange_name(parts, position))):
            continue
        if not found or (not after_prep and _begins_another(found[-1], parts, position, index, listed)):
            found.append(Mention(determined="article" in beside(parts, position, -1, ("filler", "all"))))
        mention = found[-1]
        if len(mention.parts) >= _LONGEST_MENTION:
            return [Mention((implicit(unknown=True),))]
        if after_prep and part.any(HEADS) and (head := mention.head):  # "the lamp by the TV" is still a lamp
            said, located = (*(other for other in mention.parts if other is not head), part, head), mention.located
        else:
            said, located = (*mention.parts, part), mention.located or (after_prep and part.any(PLACES))
        found[-1] = Mention(said, located=located, determined=mention.determined)
        after_prep = after_prep and not part.any(HEADS | PLACES)
    return found


def _is_strange_name(parts: list[Part], position: int) -> bool:
    before, after = (
        beside(parts, position, -1, ("unknown", "article", "address", "filler")),
        beside(parts, position, 1, ("unknown", "filler")),
    )
    return after.any(NOMINAL) or "prep" in before or "article" in at(parts, position - 1)


def _begins_another(mention: Mention, parts: list[Part], position: int, index: HomeIndex, listed: bool) -> bool:
    """Whether a list goes on here without a comma, as in "the TV the fan and the lights"."""
    part, before, head = parts[position], at(parts, position - 1), mention.head
    if not part.any(NOMINAL):
        return False
    if "rights" in before:
        return True
    if "relation" in beside(parts, position, -1, ("article",)) and (head or mention.places):
        return bool(index.described(part) & index.having("kind", Kind.SCENE)) and not part.any(PLACES)
    if head is None:
        return (
            part.any(PLACES | {"name"})
            and bool(mention.places)
            and (("article" in before and not is_han(part.text)) or (listed and before.any(PLACES)))
            and not mention.located
        )
    if not part.any(HEADS):
        return "article" in before or (
            part.any(PLACES) and bool(mention.places or "name" in head) and beside(parts, position, 1).any(HEADS)
        )
    if index.described(head) & index.described(part) or part.get("thing") == "scene":
        return False
    return "article" in before or part.get("thing") not in ENDS_NAMES or (listed and part.get("thing") != "switch")
