"""Settles which words name a device or one of its options: "light", "left" and "two" can each be something else."""

from housecall.languages.text import is_han, tokens
from housecall.understanding.index import Devices, HomeIndex, union
from housecall.understanding.parts import EFFECTS, HEADS, IDLE, NOMINAL, PLACES, Part, around, at, beside, has
from housecall_devices.device import Kind, Trait

_OF_A_NOUN = NOMINAL | {"plural", "product"}
# Words that hold a sentence together, and so are never read as a stray piece of a name.
_STRUCTURAL = frozenset({
    "negation", "joiner", "relation", "prep", "article", "unit", "copula", "trait", "filler", "subject", "pronoun",
    "all", "plural", "verb", "except", "asks",
})  # fmt: skip
_MOST_OPTION_OWNERS = 20


def with_options(parts: list[Part], index: HomeIndex, topical: Devices) -> list[Part]:
    """Marks the options of the selects and fans that the sentence mentions."""
    mentioned = union(index.described(part) for part in parts if part.any(HEADS | {"word"}))
    owners = index.listed((mentioned or topical) & index.of_kinds((Kind.SELECT, Kind.FAN)))[:_MOST_OPTION_OWNERS]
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
        if part.any(HEADS | PLACES):
            parts[position] = _noun_or_not(parts, position, has_verb)
        has_verb = "joiner" not in part and (has_verb or "verb" in parts[position])
    for position in reversed(range(len(parts))):  # backwards, as each word leans on the noun after it
        if not parts[position].any(HEADS | PLACES):
            parts[position] = _describing_or_not(parts, position, index)
    return parts


def _noun_or_not(parts: list[Part], position: int, has_verb: bool) -> Part:
    part, before, after = parts[position], beside(parts, position, -1), at(parts, position + 1)
    if "namesake" in part and _addresses_the_assistant(parts, position):
        return part.retagged(address=True)
    if "flavour" in part and _leads_to_coffee(parts, position):
        return part.retagged(filler=True)
    if "color" in after and "shade" in part:
        return part.retagged(filler=True)
    if "mode" in part and ("relation" in before or after.get("trait") == "mode"):
        return part.only(["mode"])
    if "unit" in part and "number" in before:
        return part.only(["unit"])
    if "verb" in part and _is_verb(parts, position, has_verb):
        if "completes" in after:
            parts[position + 1] = after.retagged(filler=True)
        return part.without(*_OF_A_NOUN)
    if "thing" not in part and (part.any(("negation", "joiner")) or part.get("action") in ("on", "off")):
        return part.without(*_OF_A_NOUN) if len(parts) > 1 else part.only(_OF_A_NOUN)
    if (
        "thing" not in part
        and part.any(EFFECTS | {"level"})
        and any(other.any(HEADS) for other in parts[max(position - 5, 0) : position])
    ):
        return part.without(*_OF_A_NOUN)  # a scene called "Bright" does not take the word from "make the lamp bright"
    return part.only(_OF_A_NOUN)


def _is_verb(parts: list[Part], position: int, has_verb: bool) -> bool:
    part, before, after = parts[position], beside(parts, position, -1), at(parts, position + 1)
    if is_han(part.text):
        return not has(around(parts, position), "action")
    if ("pronoun" in after and "article" not in after) or ("relation" in before and "article" in after):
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


def _leads_to_coffee(parts: list[Part], position: int) -> bool:
    return beside(parts, position, 1, ("flavour", "joiner")).get("thing") in ("coffee", "kettle") or (
        "flavour" in at(parts, position + 1) and at(parts, position + 2).get("thing") == "coffee"
    )


def _describing_or_not(parts: list[Part], position: int, index: HomeIndex) -> Part:
    part, before, after = parts[position], at(parts, position - 1), beside(parts, position, 1, ("filler",))
    if (
        "flavour" in part
        and "product" in (noun := beside(parts, position, 1, ("filler", "flavour")))
        and noun.get("thing") != "light"
    ):
        return part.retagged(filler=True)
    if "surface" in part and not after.any(NOMINAL):
        return Part(part.words, {**part.only(["feel", "hint"]).tags, "filler": True, "implied": "vacuum"})
    if part.get("trait") == "mode" and _names_a_scene(before, index):
        return part.retagged(thing="scene")
    if part.tags.keys() <= {"word", "modifier", "flavour"} and part.any(NOMINAL):
        return part.only(["word", "modifier"])
    if (
        "number" in part
        and "one" in part
        and not before.any(HEADS | {"relation", "step"})
        and not after.any(("unit", "fraction"))
    ):
        return part.only(["one"])
    if _describes(parts, position, index):
        return (
            Part(part.words, {**part.only(["modifier", "number", "ordinal"]).tags, "word": True})
            if "number" not in part
            else part.retagged(word=True, ordinal=part.get("number"))
        )
    return part.without("modifier", "one" if "number" in part else "")


def _describes(parts: list[Part], position: int, index: HomeIndex) -> bool:
    part, after = parts[position], at(parts, position + 1)
    if "modifier" in part and "step" not in part:
        beside_it = "article" in at(parts, position - 1) and "prep" in at(parts, position - 2)
        leads = after.any(NOMINAL | {"one"}) or (
            is_han(part.text) and beside(parts, position, 1, ("filler", "article")).any(HEADS)
        )
        if leads or beside_it:
            return True
    if (part.any(_STRUCTURAL) and "modifier" not in part) or part.get("action") in ("on", "off") or "unit" in after:
        return False
    fitting = index.spelling(part) | index.having("modifier", part.get("modifier") or "")
    if not fitting:
        return False
    leading, trailing = beside(parts, position, 1, ("filler",)), beside(parts, position, -1, ("filler",))
    if (leading.any(NOMINAL) and fitting & index.described(leading)) or "one" in leading:
        return True
    return (
        trailing.any(NOMINAL)
        and not part.any(("color", "step", "level", "action"))
        and bool(fitting & index.described(trailing))
    )


def _names_a_scene(part: Part, index: HomeIndex) -> bool:
    return "option" not in part and bool(
        (part.get("name") or index.described(part.without(*PLACES))) & index.having("kind", Kind.SCENE)
    )
