"""Reads spans as mentions of devices: "the lamp in the office" is one, and "the hall and porch lights" two."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from housecall.languages.lexicon import Tags, lexicon, nouns
from housecall.languages.numbers import number_at
from housecall.languages.text import singular
from housecall.understanding.home.index import HomeIndex
from housecall.understanding.home.terms import Devices, Term
from housecall_devices.device import Kind

_FLAGS = frozenset({"pronoun", "one", "all", "every", "plural", "both", "other", "here", "home", "theirs", "surface"})
_FLAGS |= {"entirety", "also"}
_SMALL = _FLAGS | {"article", "filler", "prep", "joiner", "or", "ordinal", "form", "flavour", "polite", "address"}
_NOUNS = frozenset({"name", "place", "room", "thing", "site"})
# What each term costs, by its best sense. The cheapest way to cut a span wins.
_COSTS = {"name": 88, "place": 90, "thing": 96, "filler": 108, "word": 150, "unknown": 300}
_DRINKS = ("coffee", "kettle")
_LONGEST = 60  # tokens


@dataclass(frozen=True)
class Mention:
    terms: tuple[Term, ...] = ()
    flags: frozenset[str] = frozenset()  # from `_FLAGS`; "some"; and "recalled" for devices that the conversation gave
    ordinal: int | None = None
    site: str | None = None
    among: Devices | None = None  # the answer to "which one?" is among these
    near: Term | None = None  # a place that a neighbouring mention named
    rival: Term | None = None  # a place that a remark named, which may or may not be the one meant
    located: bool = False  # its place came after a word such as "in"
    determined: bool = False  # it has an article of its own

    @cached_property
    def places(self) -> list[Term]:
        """A word that is both a room and a device's name means the room where another word names the device."""
        has_a_noun = any(term.is_noun and not term.is_place for term in self.terms)
        return [term for term in self.terms if term.is_place and (has_a_noun or not term.name)]

    @cached_property
    def descriptions(self) -> list[Term]:
        return [term for term in self.terms if term not in self.places and not term.unknown]

    @cached_property
    def head(self) -> Term | None:
        return next((term for term in reversed(self.descriptions) if term.is_noun), None)

    @property
    def thing(self) -> str | None:
        return self.head.thing if self.head else None

    @property
    def is_named(self) -> bool:
        return any(term.name for term in self.terms)

    @property
    def is_unknown(self) -> bool:
        return any(term.unknown for term in self.terms)

    def has(self, *flags: str) -> bool:
        return not self.flags.isdisjoint(flags)

    def is_a_scene(self, index: HomeIndex) -> bool:
        return self.thing == "scene" or bool(self.head and self.head.name & index.being("scene"))

    def plus(self, *terms: Term, flag: str | None = None) -> "Mention":
        flags = self.flags.union(["plural"] * any(term.plural for term in terms), filter(None, [flag]))
        return replace(self, terms=(*self.terms, *terms), flags=flags)

    def like(self, other: "Mention", index: HomeIndex) -> "Mention":
        """With the other's noun, if it has none: "the hall" in "the hall and porch lights"."""
        if self.head or not other.head or self.site or (self.has("pronoun") and not self.terms):
            return self
        borrowed = [piece for term in other.descriptions for piece in _taken_apart(term, index)]
        if not borrowed or not (noun := borrowed[-1].thing):
            word = index.word_for(other.head.name) if other.head.name else None
            return self.plus(Term(thing=word)) if word else self
        if self.has("other") and index.being(noun) & index.having("kind", Kind.LIGHT):
            return self.plus(Term(thing="light"))
        stands_apart = self.determined and noun in ("door", "lock")  # "the back door and the shed"
        return self.plus(*(borrowed[-1:] if stands_apart or self.descriptions or self.has("other") else borrowed))


def mention_of(devices: Devices) -> Mention:
    return Mention((Term(name=devices),), frozenset({"plural", "recalled"}))


def _taken_apart(term: Term, index: HomeIndex) -> list[Term]:
    """A device's name as everyday words, without its room."""
    if not term.name or term.thing:
        return [replace(term, name=0)]
    return [piece for piece in index.pieces(list(term.words)) if not piece.is_place]


def mentions_in(words: Sequence[str], index: HomeIndex, whole_names: bool = True) -> list[Mention]:
    """One for each stretch between the "and"s, as it stands."""
    return [*_mentions_in(tuple(words), index, whole_names)]


@lru_cache(maxsize=8)  # a span is read several times for one sentence
def _mentions_in(words: tuple[str, ...], index: HomeIndex, whole_names: bool) -> list[Mention]:
    if len(words) > _LONGEST:
        return [Mention((Term(words[:8], unknown=True),))]
    stretches: list[list[tuple[tuple[str, ...], Tags]]] = [[]]
    for piece, tags in _cut(words, index, whole_names):
        if not tags.keys().isdisjoint(("joiner", "or")) and _NOUNS.isdisjoint(tags):
            stretches.append([])
        else:
            stretches[-1].append((piece, tags))
    return [mention for stretch in stretches if (mention := _mention(stretch, index)) != Mention()]


def _mention(stretch: list[tuple[tuple[str, ...], Tags]], index: HomeIndex) -> Mention:
    terms: list[Term] = []
    flags: set[str] = set()
    found, after_prep = Mention(), False
    for position, (words, tags) in enumerate(_without_flavours(stretch)):
        goes_on = any(not _NOUNS.isdisjoint(later) or "one" in later for _, later in stretch[position + 1 :])
        if "site" in tags and "name" not in tags and not goes_on:
            found = replace(found, site=tags["site"])
        elif term := _term(words, tags, index, goes_on, follows_a_noun=bool(terms and terms[-1].thing)):
            if term.thing == "everything" and not term.plural and terms and (terms[-1].is_noun or terms[-1].brand):
                continue  # "the Wemo device"
            head = next((at for at in reversed(range(len(terms))) if terms[at].is_noun), None)
            terms.insert(head if after_prep and term.is_noun and head is not None else len(terms), term)  # "by the TV"
            flags |= {"plural", "entirety"} & tags.keys()
            found = replace(found, located=found.located or (after_prep and term.is_place))
            found = replace(found, ordinal=int(tags["ordinal"])) if "ordinal" in tags else found
        else:
            after_prep |= "prep" in tags and bool(terms)
            flags |= _FLAGS & tags.keys()
            found = replace(found, determined=found.determined or ("article" in tags and not terms))
    if "theirs" in flags and "here" in flags:  # "her room" is not this one
        terms.append(
            Term(tuple(word for words, tags in stretch if _FLAGS & tags.keys() for word in words), unknown=True)
        )
    if terms:
        flags -= {"pronoun"}
    return replace(found, terms=tuple(terms), flags=frozenset(flags)) if terms or flags or found.site else Mention()


def _without_flavours(stretch: list[tuple[tuple[str, ...], Tags]]) -> list[tuple[tuple[str, ...], Tags]]:
    """How the coffee is wanted singles out no device."""
    nouns_at = [at for at, (_, tags) in enumerate(stretch) if "thing" in tags]
    if not nouns_at or (head := stretch[nouns_at[-1]][1])["thing"] not in _DRINKS:
        return stretch
    return [
        (words, tags)
        for at, (words, tags) in enumerate(stretch)
        if at == nouns_at[-1]
        or not ("flavour" in tags or ("product" in head and at < nouns_at[-1] and _NOUNS.isdisjoint(tags)))
    ]


def _term(words: tuple[str, ...], tags: Tags, index: HomeIndex, goes_on: bool, follows_a_noun: bool) -> Term | None:
    """None for a small word."""
    term = Term.of(words, tags)
    if "ordinal" in tags and "name" not in tags:
        return Term(words, number=int(tags["ordinal"]))
    if not _NOUNS.isdisjoint(tags) and (term.is_noun or term.is_place):
        return term
    is_small = not (_SMALL - {"flavour"}).isdisjoint(tags)
    if "number" in tags and (follows_a_noun or not is_small):
        return term
    if term.modifier and (goes_on or not is_small):
        return term
    if lexicon("words").tags.get(" ".join(words), {}).get("implied") == "light" and not index.spelling(term):
        return Term(words, thing="light")  # 光
    return None if is_small else replace(term, unknown=not index.spelling(term))


def _cut(words: Sequence[str], index: HomeIndex, whole_names: bool) -> Iterator[tuple[tuple[str, ...], Tags]]:
    best: list[tuple[int, int, Tags]] = [(0, 0, {})] * (len(words) + 1)  # cost, end negated, and tags
    for start in reversed(range(len(words))):
        options = _options(words, start, index, whole_names).items()
        best[start] = min(((_cost(tags) + best[end][0], -end, tags) for end, tags in options), key=lambda one: one[:2])
    start = 0
    while start < len(words):
        _, end, tags = best[start]
        yield tuple(words[start:-end]), tags
        start = -end


def _options(words: Sequence[str], start: int, index: HomeIndex, whole_names: bool) -> dict[int, Tags]:
    """The tags of the phrases that begin here, by where they end."""
    small = [(end, {r: tags[r] for r in _SMALL & tags.keys()}) for end, tags in lexicon("words").matches(words, start)]
    names = index.names_at(words, start)
    if not whole_names:
        names = [(end, {role: value for role, value in tags.items() if role != "name"}) for end, tags in names]
    number = number_at(words, start)
    numbers = [(number[1], {"number": number[0]})] if number else []
    options: dict[int, Tags] = {}
    for end, tags in (*small, *nouns().matches(words, start, plurals=True), *names, *numbers):
        if tags:
            options[end] = {**options.get(end, {}), **tags}
    if options.get(start + 1, {}).keys() <= {"flavour"}:
        sense = "word" if index.having("word", singular(words[start])) else "unknown"
        options[start + 1] = {**options.get(start + 1, {}), sense: True}
    return options


def _cost(tags: Tags) -> int:
    return _COSTS["unknown"] if "unknown" in tags else min(_COSTS.get(role, 100) for role in tags)


def completed(listed: Sequence[Mention], index: HomeIndex) -> tuple[Mention, ...]:
    """Shares nouns and places along a list: "the hall and porch lights", "the light and fan in the bedroom"."""
    result = [_without_its_brand(mention, index) for mention in listed]
    if any(mention.thing in _DRINKS for mention in result):  # "with cream and two sugars"
        result = [one for one in result if not one.terms or one.head or not all(term.flavour for term in one.terms)]
    if len(result) == 2 and _is_only_its_place(*result):
        return (result[0].plus(*result[1].places),)
    for position in reversed(range(len(result) - 1)):
        mention, following = result[position], result[position + 1]
        if not mention.located:
            mention = mention.like(following, index)
        if following.located and following.places and not mention.places:
            mention = replace(mention, near=following.places[-1])
        result[position] = mention
    for position in range(1, len(result)):
        mention, previous = result[position].like(result[position - 1], index), result[position - 1]
        if not mention.places and not mention.determined and (place := place_of(previous, index)):
            mention = replace(mention, near=place)
        result[position] = mention
    return tuple(result)


def _is_only_its_place(mention: Mention, following: Mention) -> bool:
    """Recognisers write "the lights and the hall" for "in the hall". That is a part of what either would mean."""
    is_bare = mention.thing and len(mention.terms) == 1 and not mention.is_named and mention.flags <= {"plural"}
    return bool(is_bare and following.places) and following.places == list(following.terms) and not following.flags


def _without_its_brand(mention: Mention, index: HomeIndex) -> Mention:
    """Unless such devices are told apart by their makers here. A plug is never guessed: it may be the freezer's."""
    if not (mention.head and any(term.brand for term in mention.terms)) or mention.thing in ("plug", "switch"):
        return mention
    if index.described(mention.head) & index.having("name", "branded"):
        return mention
    return replace(mention, terms=tuple(term for term in mention.terms if term.is_noun or not term.brand))


def place_of(mention: Mention, index: HomeIndex) -> Term | None:
    if mention.places:
        return mention.places[-1]
    named = mention.head.name if mention.head else 0
    room = index.listed(named)[0].room if named else None
    return Term((room,), place=room) if room and named & index.having("place", room) else mention.near
