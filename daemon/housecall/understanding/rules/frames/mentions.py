"""Groups the words that point at devices: "the lamp in the office" is one mention."""

from dataclasses import dataclass, replace
from functools import cached_property

from housecall.languages.text import is_han
from housecall.understanding.rules.home.index import Devices, HomeIndex
from housecall.understanding.rules.home.things import ENDS_NAMES
from housecall.understanding.rules.words.parts import HEADS, NOMINAL, PLACES, POINTING, Part, at, beside, implicit
from housecall_devices.device import Kind

_LONGEST_MENTION = 16  # parts


@dataclass(frozen=True)
class Mention:
    parts: tuple[Part, ...] = ()
    among: Devices | None = None  # the answer to "which one?" is among these
    near: Part | None = None  # a place that a neighbouring mention named
    rival: Part | None = None  # a place that a remark named, which may or may not be the one meant
    located: bool = False  # its place came after a word such as "in"
    determined: bool = False  # it has an article of its own

    def has(self, *roles: str) -> bool:
        return any(part.any(roles) for part in self.parts)

    @cached_property
    def places(self) -> list[Part]:
        """A word that is both a room and a device's name means the room where another word names the device."""
        has_noun = any(part.any(HEADS) and not part.any(PLACES) for part in self.parts)
        return [part for part in self.parts if part.any(PLACES) and (has_noun or "name" not in part)]

    @cached_property
    def descriptions(self) -> list[Part]:
        places = self.places
        return [part for part in self.parts if part.any(NOMINAL) and part not in places]

    @cached_property
    def head(self) -> Part | None:
        return next((part for part in reversed(self.descriptions) if part.any(HEADS)), None)

    @cached_property
    def thing(self) -> str | None:
        return self.head.get("thing") if self.head else None

    def is_a_scene(self, index: HomeIndex) -> bool:
        return self.thing == "scene" or bool(self.head and (self.head.get("name") or 0) & index.being("scene"))

    def plus(self, *parts: Part) -> "Mention":
        return replace(self, parts=(*self.parts, *parts))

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
        if not (part.any(POINTING) or _is_strange_name(parts, position)):
            continue
        before = beside(parts, position, -1, ("filler", "all"))
        if not found or (not after_prep and _begins_another(found[-1], parts, position, index, listed)):
            found.append(Mention(determined="article" in before))
        mention = found[-1]
        if len(mention.parts) >= _LONGEST_MENTION:
            return [Mention((implicit(unknown=True),))]
        if after_prep and part.any(HEADS) and (head := mention.head):  # "the lamp by the TV" is still a lamp
            found[-1] = replace(mention, parts=(*(p for p in mention.parts if p is not head), part, head))
        else:
            found[-1] = replace(mention.plus(part), located=mention.located or (after_prep and part.any(PLACES)))
        after_prep = after_prep and not part.any(HEADS | PLACES)
    return found


def _is_strange_name(parts: list[Part], position: int) -> bool:
    if "unknown" not in parts[position]:
        return False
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
