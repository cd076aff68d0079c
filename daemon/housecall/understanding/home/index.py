"""A home's names, rooms and kinds, for looking up. A set of devices is an int with one bit for each."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from operator import or_

from housecall.functions.device_function import plain
from housecall.functions.kinds import KINDS
from housecall.languages.lexicon import Lexicon, Tags, nouns
from housecall.languages.numbers import number_at, tidy
from housecall.languages.text import is_han, singular, tokens
from housecall.understanding.home.terms import Devices, Term
from housecall.understanding.home.things import ROOMS_WITHIN, THINGS, WAYS_IN, thing
from housecall_devices.device import Device, Kind, Trait
from housecall_devices.home import Home

_LONGEST_NAME = 24  # tokens; nobody says more, and names come from the broker


def union(sets: Iterable[Devices]) -> Devices:
    return reduce(or_, sets, 0)


class HomeIndex:
    def __init__(self, home: Home, sites: Iterable[str] = ()) -> None:
        self.home = home
        self.revision = home.revision
        self.devices = list(home.devices)
        self.everything: Devices = (1 << len(self.devices)) - 1
        # A Zigbee group is reached only by its own name.
        self.groups: Devices = union(1 << number for number, device in enumerate(self.devices) if device.members)
        self.names = Lexicon("")  # of devices, rooms, floors and sites
        self.spellings: dict[str, list[str]] = {}  # those names again, as tokens
        self.proper_names: set[str] = set()  # words of those that are no everyday words, and may stand for a device
        self.options = Lexicon("")  # of selects and fans
        self._sets: dict[tuple[str, str], Devices] = defaultdict(int)
        self._rooms_like: dict[str, list[str]] = defaultdict(list)
        self._things: dict[str, Devices] = {}
        self._own_words: list[list[set[str]]] = []
        cleaned = (
            room for one in self.devices if one.can_set(Trait.ROOMS) for room in one.abilities[Trait.ROOMS].choices
        )
        for place in dict.fromkeys([*home.rooms, *home.zones, *cleaned]):
            self._add_place(place)
        self._places = Lexicon(
            "", ((words, "place", self.names.tags[key]["place"]) for key, words in self.spellings.items())
        )
        for number, device in enumerate(self.devices):
            self._add_device(device, 1 << number)
        for twin, room in home.twin_rooms.items():
            self._sets["in", plain(twin)] = self.within(room)
        for floor, rooms in home.zones.items():
            self._sets["in", plain(floor)] |= union(map(self.within, rooms))
        for site in sites:
            self.names.add(tokens(site), "site", site)
        self._kinds = [(kind, self.having("kind", kind)) for kind in Kind]

    def having(self, feature: str, value: str) -> Devices:
        """A device's id, kind, class, mode or whole name ("called"), or a piece of its name (see `_features`)."""
        return self._sets.get((feature, value), 0)

    def within(self, place: str | None) -> Devices:
        """The devices in a room or on a floor, whichever language the room is named in."""
        return self.having("in", plain(place or ""))

    def listed(self, devices: Devices) -> list[Device]:
        return [self.devices[number] for number in _bits(devices)]

    def of(self, devices: Iterable[Device]) -> Devices:
        return union(self.having("id", device.id) for device in devices)

    def of_kinds(self, kinds: Iterable[Kind]) -> Devices:
        return union(self.having("kind", kind) for kind in kinds)

    def by_kind(self, devices: Devices) -> list[tuple[Kind, Devices]]:
        return [(kind, devices & those) for kind, those in self._kinds if devices & those]

    def with_members(self, devices: Devices) -> Devices:
        return devices | union(
            self.having("id", one) for group in self.listed(devices & self.groups) for one in group.members
        )

    @property
    def ways_in(self) -> Devices:
        return union(self.having("class", name) for name in WAYS_IN)

    def being(self, name: str) -> Devices:
        """The devices that a word of the table `thing` stands for."""
        if name not in self._things:
            what = thing(name)
            by_name = union(self.having("head", word) for word in (name, *what.includes))
            by_class = union(self.having("class", word) for word in what.classes)
            every = self.everything if name == "everything" else self.having("kind", what.every or "")
            every &= ~union(self.having("head", word) for word in what.excludes)
            self._things[name] = every | (by_name | by_class) & self.of_kinds(what.kinds)
        return self._things[name]

    def places(self, term: Term) -> list[str]:
        """The rooms or floors of this home that a word for a place could mean."""
        if term.place:
            return [term.place]
        room = term.room or ""
        return self._rooms_like.get(room) or [
            p for other in ROOMS_WITHIN.get(room, ()) for p in self._rooms_like.get(other, ())
        ]

    def spelling(self, term: Term) -> Devices:
        """The devices with a term's own words in their names."""
        if term.number is not None and (numbered := self.having("word", str(tidy(term.number)))):
            return numbered
        return self.having("word", singular("".join(term.words)))

    def described(self, term: Term) -> Devices:
        """The devices that a term could be describing, in any of its senses."""
        found = term.name or self.spelling(term)
        found |= self.having("modifier", term.modifier or "") | self.having("room", term.room or "")
        if term.thing:
            found |= self.having("thing", term.thing) | self.being(term.thing)
        for place in self.places(term):
            found |= self.within(place) | self.having("place", place)
        return found

    def known_by(self, devices: Devices, words: set[str]) -> Devices:
        """Those of which all of a name was said, but for its kind and room: "Wemo" for "Wemo Plug"."""
        return union(1 << n for n in _bits(devices) if any(own and own <= words for own in self._own_words[n]))

    def names_at(self, words: Sequence[str], start: int) -> list[tuple[int, Tags]]:
        """The names that begin at `start`, with their numbers in digits or in words: where each ends, and its tags."""
        found, key, end = self.names.matches(words, start), "", start
        while end < len(words) and (not key or key in self.names.beginnings):
            number = number_at(words, end)
            key, end = (key + str(tidy(number[0])), number[1]) if number else (key + words[end], end + 1)
            if (tags := self.names.tags.get(key)) and (end, tags) not in found:
                found.append((end, tags))
        return found

    def word_for(self, devices: Devices) -> str | None:
        """The everyday word for devices like these, with which to find their like in another room."""
        first = self.devices[next(_bits(devices))]
        if not KINDS[first.kind].is_varied:
            return KINDS[first.kind].word
        named = (value for (feature, value), those in self._sets.items() if feature == "head" and those & devices)
        classed = (name for name, what in THINGS.items() if first.device_class in what.classes)
        return next(named, None) or next(classed, KINDS[first.kind].word)

    def pieces(self, words: list[str]) -> list[Term]:
        return _pieces(words, nouns(), self._places)

    def _add_place(self, place: str) -> None:
        words = tokens(place)[:_LONGEST_NAME]
        self._add_name(words, "place", place)
        if len(words) == 2 and words[0].endswith("s") and words[0] not in nouns().tags:
            self._add_name(words[:1], "place", place)  # "Emma's lamp" is in Emma's Room
        for room in {piece.room for piece in _pieces(words, nouns()) if piece.room}:
            self._rooms_like[room].append(place)

    def _add_name(self, words: list[str], role: str, value: object) -> None:
        for spelling in (words, _in_digits(words)):
            if key := "".join(spelling):
                before = self.names.tags.get(key, {}).get(role, 0)
                self.names.add(spelling, role, value | before if isinstance(value, int) else value)
                self.spellings.setdefault(key, spelling)

    def _add_device(self, device: Device, bit: Devices) -> None:
        features = {("id", device.id), ("kind", device.kind.value)}
        if device.room:
            features.add(("in", plain(device.room)))
        if ability := device.abilities.get(Trait.MODE):
            features.update(("mode", mode) for mode in ability.choices or ("heat", "cool"))
        for trait in (Trait.VALUE, Trait.PRESET):
            for choice in device.abilities[trait].choices if trait in device.abilities else ():
                self.options.add(tokens(choice)[:_LONGEST_NAME], "option", True)
        self._own_words.append([])
        for name in (device.name, *device.aliases):
            words = [word for word in tokens(name)[:_LONGEST_NAME] if word != "-"]
            self._add_name(words, "name", bit)
            features |= {("called", plain(name))} | self._features(words, KINDS[device.kind].is_setting)
        if device.device_class or not any(feature == "head" for feature, _ in features):
            features.add(("class", device.device_class or "unspecified"))
        for feature in features:
            self._sets[feature] |= bit

    def _features(self, words: list[str], is_a_setting: bool) -> set[tuple[str, str]]:
        pieces = self.pieces(words)
        features = {
            (sense, value)
            for piece in pieces
            for sense in ("thing", "modifier", "room", "place")
            if (value := getattr(piece, sense))
        }
        # The 4 of "4 gang" tells none of its four switches from another.
        telling = [word for piece in pieces for word in piece.words if not (word.isdigit() and piece.thing)]
        features.update(("word", singular(word)) for word in _in_digits(telling) if not is_han(word))
        features.update(("word", singular("".join(piece.words))) for piece in pieces)
        features.update(("first", text) for one in pieces[:1] for text in ("".join(one.words), one.modifier) if text)
        things = [piece.thing for piece in pieces if piece.thing]
        # A "TV Light" is no TV, but a "TV Plug" works one.
        last = -2 if things[-1:] in (["plug"], ["switch"], ["sensor"], ["valve"], ["lock"]) else -1
        features.update(("head", name) for name in things[last:])
        # A "Doorbell Volume" or a "Camera Volume" is not "the volume".
        own = (piece for piece in pieces if not piece.is_place and (is_a_setting or not piece.thing))
        self._own_words[-1].append(said := {singular(word) for piece in own for word in piece.words})
        if len(said) == 1 and not any(piece.modifier for piece in pieces):
            self.proper_names.update(word for word in said if len(word) > 3 and word.isascii() and word.isalpha())
        features.update([] if said else [("name", "plain")])
        features.update(("name", "branded") for piece in pieces if piece.brand)
        end = words[-1] if words and words[-1].isascii() else ""
        if len(end) == 1 or end.isdigit():
            self._own_words[-1].append(said - {end})  # a Diffuser 2 is a diffuser
        if len(end) > 3 and not (things or is_a_setting) and pieces[-1] == Term(pieces[-1].words):
            self._own_words[-1].append({singular(end)})  # a Christmas Tree is a tree
        return features


def _in_digits(words: list[str]) -> list[str]:
    result, start = [], 0
    while start < len(words):
        number = number_at(words, start)
        result.append(str(tidy(number[0])) if number else words[start])
        start = number[1] if number else start + 1
    return result


def _pieces(words: list[str], *lexicons: Lexicon) -> list[Term]:
    """A name cut into the longest phrases that are known, and single tokens."""
    pieces, start = [], 0
    while start < len(words):
        found = [match for lexicon in lexicons for match in lexicon.matches(words, start, plurals=True)]
        end = max((end for end, _ in found), default=start + 1)
        tags = {role: value for stop, tags in found if stop == end for role, value in tags.items()}
        pieces.append(Term.of(tuple(words[start:end]), tags))
        start = end
    return pieces


def _bits(devices: Devices) -> Iterator[int]:
    while devices:
        lowest = devices & -devices
        yield lowest.bit_length() - 1
        devices ^= lowest
