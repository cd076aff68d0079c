"""Cities, countries and time zones by name. The list is read for each question and not kept, to spare memory."""

import gzip
import os
import re
import string
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta, timezone, tzinfo
from pathlib import Path

from housecall.answers.amounts import amount_at
from housecall.languages.language import Phrase, phrase
from housecall.languages.lexicon import lexicon
from housecall.languages.text import singular, spelled, tokens

# Made by scripts/gazetteer.py, the largest first.
# A line is |KEY|KEY|, name, country, zones, latitude, longitude and people.
GAZETTEER = Path(__file__).with_name("gazetteer.tsv.gz")
_AT_HOME_COUNTS = 10  # times as much, where several places have one name
_MOST_WORDS = 12


@dataclass(frozen=True, slots=True)
class Place:
    name: str | Phrase
    zones: tuple[tzinfo | None, ...]  # a wide country's are its east and its west. None is the system's
    country: str = ""
    position: tuple[float, float] | None = None
    people: int = 0


def place_named(text: str, home_country: str) -> Place | None:
    """It reads a file. The longest name in the text counts, with a second one that says where: "Paris, Texas"."""
    words = tokens(text)[:_MOST_WORDS]
    if by_its_offset := _by_its_offset(words):
        return by_its_offset
    with gzip.open(GAZETTEER) as file:
        listed = file.read()

    def longest(start: int, end: int) -> tuple[list[Place], int, int]:
        for size in range(end - start, 0, -1):
            for at in range(start, end - size + 1):
                if found := _named(words[at : at + size], listed, home_country):
                    return found, at, at + size
        return [], start, end

    main, start, end = longest(0, len(words))
    after, before = longest(end, len(words))[0], longest(0, start)[0]
    return _narrower(main, after) if after else _narrower(before, main) if before else next(iter(main), None)


def country_of(zone: tzinfo | None) -> str | None:
    """`None` is the system's zone."""
    name = str(zone or os.environ.get("TZ", "").lstrip(":") or Path("/etc/localtime").resolve())
    with gzip.open(GAZETTEER) as file:
        found = re.search(rb"\t([A-Z]{2})\t%b\t" % re.escape(name.rpartition("zoneinfo/")[2].encode()), file.read())
    return found[1].decode() if found else None


def _named(words: list[str], listed: bytes, home_country: str) -> list[Place]:
    if all("around" in tags for _, tags in lexicon("places").cut(words)):
        return []
    found = [*_candidates(words, listed)] or [*_candidates([*words[:-1], singular(words[-1])], listed)]  # "Boston's"
    as_said = (
        found if words[0].isascii() else [replace(one, name=spelled(words)) if one.country else one for one in found]
    )
    return sorted(as_said, key=lambda one: -one.people * (_AT_HOME_COUNTS if one.country == home_country else 1))


def _candidates(words: Sequence[str], listed: bytes) -> Iterator[Place]:
    tags, name = lexicon("places").tags.get(" ".join(words), {}), string.capwords(spelled(list(words)))
    if "zone" in tags:
        yield Place(phrase(f"zone.{tags['zone']}"), _zones(tags["zone"]), people=10**8)
    if "state" in tags:
        country, zone = tags["state"].split()
        yield Place(name, _zones(zone), country, people=2 * 10**6)
    key = f"|{''.join(tokens(tags['same_as']) if 'same_as' in tags else words)}|".encode()
    at = listed.find(key)
    while at >= 0:
        end = listed.index(b"\n", at)
        name, country, zones, latitude, longitude, people = listed[at:end].decode().split("\t")[1:]
        yield Place(name, _zones(zones), country, (float(latitude), float(longitude)), int(people))
        at = listed.find(key, end)


def _zones(names: str) -> tuple[tzinfo, ...]:
    from zoneinfo import ZoneInfo

    return tuple(map(ZoneInfo, names.split()))


def _narrower(first: list[Place], second: list[Place]) -> Place:
    """The larger is the region, whichever comes first. A town that is not known there takes the region's time."""
    is_a_region = [place.position is None or place.people > 10**7 for place in (first[0], second[0])]
    towns, region = (second, first[0]) if is_a_region == [True, False] else (first, second[0])
    inside = (one for one in towns if one.country == region.country and (region.position or one.zones == region.zones))
    return next(inside, region)


def _by_its_offset(words: Sequence[str]) -> Place | None:
    """ "GMT plus five", 东八区."""
    ways = (
        (tags["offset"], end) for at in range(len(words)) for end, tags in lexicon("places").matches(words, at)
        if "offset" in tags
    )  # fmt: skip
    for way, end in ways:
        if (hours := amount_at(words, end)) and hours[0] <= 14:
            zone = timezone(timedelta(hours=float(hours[0]) * int(way)))
            return Place(str(zone).replace(":00", "").replace("+0", "+").replace("-0", "-"), (zone,))
    return None
