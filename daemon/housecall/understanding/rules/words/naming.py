"""Settles which words name a device or one of its options: "light", "left" and "two" can each be something else."""

from housecall.languages.text import is_han, tokens
from housecall.understanding.rules.home.index import Devices, HomeIndex, union
from housecall.understanding.rules.words.parts import (
    EFFECTS,
    HEADS,
    IDLE,
    NOMINAL,
    PLACES,
    Part,
    around,
    at,
    beside,
    has,
    is_idle,
)
from housecall_devices.device import Trait

_NOUNS = HEADS | PLACES
_LOWEST_TARGET = 15  # degrees; a smaller number may be part of a name
_OF_A_NOUN = NOMINAL | {"plural", "product", "specific", "entirety", "meters"}
# Words that hold a sentence together, and so are never read as a stray piece of a name.
_STRUCTURAL = frozenset({
    "negation", "joiner", "relation", "prep", "article", "unit", "copula", "trait", "filler", "subject", "pronoun",
    "all", "plural", "verb", "except", "asks",
})  # fmt: skip
_TWO_SIDED = frozenset({"flavour", "surface", "trait", "modifier", "one"})  # with these, they need a look even so
_MOST_OPTION_OWNERS = 20


def with_options(parts: list[Part], index: HomeIndex, topical: Devices) -> list[Part]:
    """Marks the options of the selects and fans that the sentence mentions."""
    if not index.with_choices:
        return parts
    mentioned = union([index.described(part) for part in parts if part.any(("name", "thing", "word"))])
    owners = index.listed((mentioned or topical) & index.with_choices)[:_MOST_OPTION_OWNERS]
    options = {
        "".join(tokens(choice))
        for device in owners
        for trait in (Trait.VALUE, Trait.PRESET)
        if (ability := device.abilities.get(trait))
        for choice in ability.choices
    }
    result, start = [], 0
    while options and start < len(parts):
        for end in range(min(start + 6, len(parts)), start, -1):
            words = tuple(word for part in parts[start:end] for word in part.words)
            if "".join(words) in options and not any("name" in part for part in parts[start:end]):
                kept = parts[start].only(EFFECTS | {"level", "number", "verb"}).tags if end == start + 1 else {}
                result.append(Part(words, {**kept, "option": "".join(words)}))
                break
        else:
            result.append(parts[start])
        start = end
    return result or parts


def with_names(parts: list[Part], index: HomeIndex) -> list[Part]:
    parts = list(parts)
    has_verb = False
    for position, part in enumerate(parts):
        if part.any(_NOUNS):
            parts[position] = _noun_or_not(parts, position, has_verb)
        has_verb = "joiner" not in part and (has_verb or "verb" in parts[position])
    for position in reversed(range(len(parts))):  # backwards, as each word leans on the noun after it
        if not parts[position].any(_NOUNS):
            parts[position] = _describing_or_not(parts, position, index)
    return parts


def _noun_or_not(parts: list[Part], position: int, has_verb: bool) -> Part:
    if parts[position] <= _OF_A_NOUN:
        return parts[position]
    part, before, after = parts[position], beside(parts, position, -1), at(parts, position + 1)
    if "name" in part and "thing" not in part and _stands_as_a_name(parts, position):
        return part.only(_OF_A_NOUN)
    if "namesake" in part and _addresses_the_assistant(parts, position):
        return part.retagged(address=True)
    if "flavour" in part and _leads_to_a_drink(parts, position):
        return part.retagged(filler=True)
    if "color" in after and "shade" in part:
        return part.retagged(filler=True)
    if "mode" in part and ("relation" in before or after.get("trait") == "mode" or _is_by_a_target(parts, position)):
        return part.only(["mode"])
    if "unit" in part and "number" in before:
        return part.only(["unit"])
    if "verb" in part and _is_verb(parts, position, has_verb):
        if "completes" in after:
            parts[position + 1] = after.retagged(filler=True)
        return part.without(*_OF_A_NOUN)
    if "thing" not in part and (part.any(("negation", "joiner")) or part.get("action") in ("on", "off")):
        return part.without(*_OF_A_NOUN)
    if (
        "thing" not in part
        and part.any(EFFECTS | {"level"})
        and any(other.any(HEADS) for other in parts[max(position - 5, 0) : position])
    ):
        return part.without(*_OF_A_NOUN)  # a scene called "Bright" does not take the word from "make the lamp bright"
    return part.only(_OF_A_NOUN)


def _stands_as_a_name(parts: list[Part], position: int) -> bool:
    """A scene called "Wake Up" is that scene on its own and in "start wake up", but not in "wake up the PC"."""
    others = [part for part in around(parts, position) if not is_idle(part)]
    return len(parts[position].words) > 1 and all(
        part.any(("article", "request")) or part.get("action") in ("on", "start") or part.get("thing") == "scene"
        for part in others
    )


def _is_verb(parts: list[Part], position: int, has_verb: bool) -> bool:
    part, before, after = parts[position], beside(parts, position, -1), at(parts, position + 1)
    if is_han(part.text):
        return not has(around(parts, position), "action")
    if ("pronoun" in after and "article" not in after) or ("relation" in before and "article" in after):
        return True
    if part.get("action") == "clean" and (
        "article" in after or before.any(("relation", "intends"))
    ):  # "have Dusty vacuum the hall"
        return True
    if has_verb or (
        before.any(NOMINAL | {"article", "inverted", "asks", "all", "more", "level", "step", "action", "color"})
        and "article" not in after
    ):
        return False
    if "product" in part:
        return after.any(("article", "completes"))
    return not ("number" in after or ("action" in part and after.any(("action", "copula", "verb"))))


def _addresses_the_assistant(parts: list[Part], position: int) -> bool:
    """ "Computer, lights off" leaves the computer on."""
    before, after = (beside(parts, position, direction, IDLE) for direction in (-1, 1))
    if not has(around(parts, position), *HEADS, "trait", "implied"):
        return False
    if not before.tags:
        return after.any(HEADS | {"verb", "request", "wish", "subject", "asks", "inverted"})
    belongs = before.any(PLACES | {"article", "joiner", "except", "corrects", "prep", "all", "modifier"})
    return not after.tags and not belongs


def _leads_to_a_drink(parts: list[Part], position: int) -> bool:
    return beside(parts, position, 1, ("flavour", "filler")).get("thing") in ("coffee", "kettle")


def _describing_or_not(parts: list[Part], position: int, index: HomeIndex) -> Part:
    if parts[position].any(_STRUCTURAL) and parts[position].isdisjoint(_TWO_SIDED):
        return parts[position]
    part, before, after = parts[position], at(parts, position - 1), beside(parts, position, 1, ("filler",))
    if "flavour" in part and _leads_to_a_drink(parts, position):
        return part.retagged(filler=True)
    if "surface" in part and not after.any(NOMINAL):  # the floor, and not the floor lamp
        return part.retagged(**part.only(["feel", "hint"]).tags, filler=True, implied="vacuum")
    if part.get("trait") == "mode" and _names_a_scene(before, index):
        return part.retagged(thing="scene")
    if part.any(NOMINAL) and part.tags.keys() <= {"word", "modifier", "flavour"}:
        return part.only(["word", "modifier"])
    is_counted = before.any(HEADS | {"relation", "step"}) or after.any(("unit", "fraction", "number", "amount"))
    if "one" in part and not ("number" in part and is_counted):
        return part.only(["one", "plural"])
    if _describes(parts, position, index):
        label = {"ordinal": part.get("number")} if "number" in part else part.only(["modifier", "ordinal"]).tags
        return part.retagged(**label, word=True)
    return part.without("modifier", "one")


def _is_by_a_target(parts: list[Part], position: int) -> bool:
    """In "set it to 22 heat" and "thermostat heat 22", "heat" is a mode and not the heating."""
    before, after = at(parts, position - 1), at(parts, position + 1)
    if before.any(HEADS) and "number" in after:
        return True
    number = beside(parts, position, -1, ("unit", "joiner")).get("number") or 0
    return number >= _LOWEST_TARGET and all(map(is_idle, parts[position + 1 :]))


def _describes(parts: list[Part], position: int, index: HomeIndex) -> bool:
    part, after = parts[position], at(parts, position + 1)
    if "modifier" in part and "step" not in part:
        locates = "article" in at(parts, position - 1) and "prep" in at(parts, position - 2)  # "on the left"
        has_a_de = is_han(part.text) and beside(parts, position, 1, ("filler", "article")).any(HEADS)  # 左边的灯
        if locates or has_a_de or after.any(NOMINAL | {"one"}):
            return True
    if (part.any(_STRUCTURAL) and "modifier" not in part) or part.get("action") in ("on", "off") or "unit" in after:
        return False
    fitting = index.spelling(part) | index.having("modifier", part.get("modifier") or "")
    if "topic" in part and "article" in at(parts, position - 1) and index.known_by(fitting, set(part.words)):
        return True  # "the speaker" may be the Speaker Plug
    following, preceding = (beside(parts, position, direction, ("filler",)) for direction in (1, -1))
    if fitting and ("one" in following or (following.any(NOMINAL) and fitting & index.described(following))):
        return True
    may_trail = fitting and preceding.any(NOMINAL) and not part.any(("color", "step", "level", "action"))
    return bool(may_trail and fitting & index.described(preceding))


def _names_a_scene(part: Part, index: HomeIndex) -> bool:
    return "option" not in part and bool(index.described(part.without(*PLACES)) & index.being("scene"))
