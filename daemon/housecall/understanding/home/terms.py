"""A word or phrase that points at devices."""

from dataclasses import dataclass

from housecall.languages.lexicon import Tags
from housecall.languages.text import spelled

Devices = int  # a set of them, with one bit for each


@dataclass(frozen=True, slots=True)
class Term:
    """With none of its senses, it is a word of some device's name, or else unknown."""

    words: tuple[str, ...] = ()  # none if it is only implied
    name: Devices = 0  # those of which it is a whole name
    thing: str | None = None  # a key of `things.py`
    place: str | None = None  # a room or floor of this home
    room: str | None = None  # a sort of room
    modifier: str | None = None
    number: float | None = None
    plural: bool = False
    numberless: bool = False  # in its language it is the plural too
    specific: bool = False  # a device that is called this is never passed over for a nearer one of its sort
    product: bool = False  # wanting it is asking for it to be switched on
    brand: bool = False
    flavour: bool = False  # it may say how a drink is wanted
    unknown: bool = False

    @classmethod
    def of(cls, words: tuple[str, ...], tags: Tags) -> "Term":
        return cls(words, **{sense: value for sense, value in tags.items() if sense in _SENSES})

    @property
    def text(self) -> str:
        return spelled(self.words)

    @property
    def is_place(self) -> bool:
        return bool(self.place or self.room)

    @property
    def is_noun(self) -> bool:
        return bool(self.name or self.thing)


_SENSES = frozenset(Term.__slots__) - {"words"}
