"""Which unknown words name a place. Only these ever leave the house, so position must say so."""

from collections.abc import Callable
from itertools import pairwise

from housecall.languages.lexicon import nouns
from housecall.languages.text import is_han, spelled
from housecall.lookups.weather.cues import SUBJECTS, Clause, Cue, beside, has

_MOST_WORDS, _MOST_CHARACTERS = 4, 7
_GOES_ON = ("day", "part", "next", "within", "asks", "joins", "purpose", "place_at", "place_after", *SUBJECTS)
IsOwnName = Callable[[str], bool]


def mark_places(clauses: list[Clause], is_own_name: IsOwnName) -> None:
    """Gives each place the tag `place`, and `sure` where nothing else could stand there."""
    for clause in clauses:
        _mend_names(clause)
        for at, cue in enumerate(clause):
            if cue.has("town", "region") or (cue.has("town_too") and beside(clause, at - 1).has("place_at", "place")):
                cue.tags = {"place": _name(cue), "sure": True} | dict.fromkeys(cue.tags.keys() & {"town"}, True)
            elif cue.has("unknown") and _is_of_the_home(cue, is_own_name):
                cue.tags["home"] = True
            elif cue.has("unknown") and _is_name_sized(cue) and (tags := _by_position(clause, at)):
                cue.tags = {"place": _name(cue)} | tags
        _join_neighbours(clause)
    _join_regions(clauses)


def _by_position(clause: Clause, at: int) -> dict[str, bool] | None:
    before, after = beside(clause, at - 1), beside(clause, at + 1)
    if before.has("the"):  # "in the Hague" and "in the shade" look alike
        return {"sure": False} if beside(clause, at - 2).has("place_at") else _as_a_title(clause, at)
    if before.has("no_place"):
        return None
    if before.has("place_at", "place") or (before.has("joins") and beside(clause, at - 2).has("place")):
        return {"sure": True}
    if after.words and not after.has(*_GOES_ON, "filler", "dummy", "states", "compares", "no_place"):
        return None
    if is_han(clause[at].words[0]):  # a Chinese place needs no word before it, but comes before what is said of it
        is_dated = has(clause, "day", "part")
        is_first = not has(clause[:at], *SUBJECTS) and after.words
        return {"sure": is_dated or before.has("place_maybe")} if is_first or before.has("place_maybe") else None
    if after.has("no_place") or (after.has("place_at") and len(before.words) > 1):  # "going to paint my fence"
        return None
    if before.has("place_maybe"):
        return {"sure": len(before.words) > 1}
    if before.has("place_first") and at == 1:
        return {"sure": after.has("compares") and has(clause[at + 2 :], "place_at")}
    return {"sure": False} if at == 0 and after.has("weather") else None


def _as_a_title(clause: Clause, at: int) -> dict[str, bool] | None:
    """ "The Boston weather" names a place, and "the sales forecast" does not."""
    return {"sure": False} if beside(clause, at + 1).words[:1] == ["weather"] else None


def _is_of_the_home(cue: Cue, is_own_name: IsOwnName) -> bool:
    words, ends = cue.words, range(len(cue.words))
    found = (tags for start in ends for end, tags in nouns().matches(words, start, plurals=True) if end == len(words))
    is_noun = any("room" in tags or "thing" in tags for tags in found)
    return is_noun or words[-1] == "room" or is_own_name(spelled(words))


def _is_name_sized(cue: Cue) -> bool:
    return 2 <= len(cue.words) <= _MOST_CHARACTERS if is_han(cue.words[0]) else len(cue.words) <= _MOST_WORDS


def _name(cue: Cue) -> str:
    return spelled(cue.words).title()


def _mend_names(clause: Clause) -> None:
    """A known character, such as the 家 of 张家口, joins a neighbour that is too short to be a name."""
    for at in range(len(clause) - 2, -1, -1):
        pair = clause[at : at + 2]
        is_stray = any(cue.has("unknown") and len(cue.words) == 1 for cue in pair)
        if is_stray and all(cue.has("unknown", "in_names") and is_han(cue.words[0]) for cue in pair):
            clause[at : at + 2] = [Cue(pair[0].words + pair[1].words, {"unknown": True})]


def _join_neighbours(clause: Clause) -> None:
    """ "Palm Beach" is one name. 浙江杭州 is 杭州, and 北京市朝阳区 is 北京."""
    for first, second in pairwise(cue for cue in clause if not cue.has("suffix")):
        if not (first.has("place") and second.has("place")) or (first.has("town") and second.has("town")):
            continue
        if not is_han(name := first.tags["place"]):
            second.tags = first.tags | {"place": f"{name} {second.tags['place']}"}
        (second if first.has("town") else first).tags = {"filler": True}


def _join_regions(clauses: list[Clause]) -> None:
    """The comma of "Paris, Texas" and the stop of "St. Louis" end no clause."""
    for at in range(len(clauses) - 1, 0, -1):
        last, (first, *rest) = clauses[at - 1][-1], clauses[at]
        is_name = first.has("unknown") and not first.has("home") and _is_name_sized(first)
        if last.has("place") and is_name and not is_han(first.words[0]) and not has(rest, "unknown"):
            last.tags["place"] += (", " if len(last.tags["place"]) > 2 else " ") + _name(first)
            clauses[at - 1] += clauses.pop(at)[1:]
