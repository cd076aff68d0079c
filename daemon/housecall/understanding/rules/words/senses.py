"""Settles which of its senses each word has here, from its neighbours."""

from housecall.languages.text import is_han
from housecall.understanding.rules.home.index import Devices, HomeIndex
from housecall.understanding.rules.words.amounts import with_amounts
from housecall.understanding.rules.words.naming import with_names, with_options
from housecall.understanding.rules.words.parts import (
    EFFECTS,
    HEADS,
    IDLE,
    NOMINAL,
    PLACES,
    POINTING,
    Part,
    around,
    at,
    beside,
    has,
    is_idle,
    roles_of,
    values,
)

_VALUES = ("amount", "color", "white", "mode", "side", "option")


def settled(parts: list[Part], index: HomeIndex, topical: Devices) -> list[Part]:
    """`topical` are the devices of the last turn, whose options may be named on their own."""
    parts = with_amounts(with_names(with_options(_with_sites(_with_hurry(parts)), index, topical), index))
    roles = present = roles_of(parts)
    if "flavour" in roles and _is_about_coffee(parts):
        parts = [part.retagged(filler=True) if "flavour" in part and not part.any(NOMINAL) else part for part in parts]
        present = roles_of(parts)
    for rule, concerns in _RULES.items():
        if not present.isdisjoint(concerns):
            parts = [part if part.isdisjoint(concerns) else rule(parts, n, roles) for n, part in enumerate(parts)]
            present = roles_of(parts)
    return _without_vocative(parts) if "unknown" in present else parts


def _is_about_coffee(parts: list[Part]) -> bool:
    things = values(parts, "thing")
    return "coffee" in things + values(parts, "implied") and "light" not in things


def _with_hurry(parts: list[Part]) -> list[Part]:
    """Before a whole order, 快一点 is "hurry" and not "faster"."""
    if not has(parts, "hurries"):
        return parts
    first = next((position for position, part in enumerate(parts) if "again" in part or not is_idle(part)), 0)
    if "hurries" not in at(parts, first) or at(parts, first + 1).get("size") != "small":
        return parts
    rest = parts[first + 2 :]
    if has(rest[:1], "joiner") or not (has(rest, "action") or (has(rest, "verb") and has(rest, *NOMINAL))):
        return parts
    hurry = Part(parts[first].words + parts[first + 1].words, {"filler": True, "urges": True})
    return [*parts[:first], hurry, *rest]


def _with_sites(parts: list[Part]) -> list[Part]:
    if not has(parts, "site"):
        return parts
    opens = any(part.get("action") in ("open", "browse") or part.get("thing") == "screen" for part in parts)
    return [
        part if "site" not in part else part.only(["site"]) if opens and "name" not in part else part.without("site")
        for part in parts
    ]


def _figure(parts: list[Part], position: int, roles: frozenset[str]) -> Part:
    """Words that are about a device only if something shows it: "cool it", "I need to warm up", "get me a rose"."""
    part, after, third = parts[position], at(parts, position + 1), at(parts, position + 2)
    if "indefinite" in part and after.any(("step", "color")) and "thing" in third and "product" not in third:
        return part.retagged(unknown=True)  # "a brighter lamp" is one to buy
    if "indefinite" in part and "color" in after and third.any(PLACES) and not at(parts, position + 3).any(HEADS):
        return part.retagged(unknown=True)  # "a blue bedroom" is one to paint
    is_determined = "article" in (before := at(parts, position - 1)) and not before.any(("subject", "pronoun"))
    if "nounlike" in part and is_determined and not after.any(NOMINAL | {"color", "white"}):
        return part.retagged(unknown=True)
    has_an_object = (
        "verb" in after and has(parts[position + 2 : position + 4], "article") and third.any(("article", "step"))
    )
    if {"thing", "plural"} <= part and has_an_object and all(map(is_idle, parts[:position])):
        return part.retagged(subject=True, binds=True)  # "thermostats lower the temperature"
    if not roles.isdisjoint(NOMINAL | {"here", "home", "amount"}):
        return part.without("figurative") if "figurative" in part else part
    if "figurative" in part:
        return (
            part.without("figurative") if has(around(parts, position), "size", "step") else part.retagged(hearsay=True)
        )
    if "intends" in part and roles.isdisjoint(POINTING | {"implied", "size", "color", "white", "site", "side"}):
        names_a_job = any(
            p.get("action") == "clean" or ("trait" in p and "step" not in p) for p in around(parts, position)
        )
        return part if names_a_job else part.retagged(subject=True, binds=True)
    if (
        "stuff" in part
        and not roles.isdisjoint(("article", "wish"))
        and roles.isdisjoint(("pronoun", "trait", "relation"))
    ):
        return part.retagged(unknown=True)
    return part


def _complaint(parts: list[Part], position: int, roles: frozenset[str]) -> Part:
    part, before, after = parts[position], at(parts, position - 1), at(parts, position + 1)
    if "shade" in part and "color" in after:
        return part.retagged(filler=True)
    if "feel" in part:
        opener = beside(parts, position, -1, ("filler", "article", "size"))
        is_stated = opener.any(("subject", "copula")) and not (roles & {"inverted", "asks"}) - opener.tags.keys()
        if "excess" in part or "excess" in before or "excess_after" in after or is_stated or not part.any(EFFECTS):
            excess = {"excess": True} if "excess" in part or "excess_after" in after else {}
            return part.retagged(complaint=part.get("feel"), **excess)
        return part
    is_a_bit = "size" in part and before.any(("article", "subject")) and "subject" in roles  # "it's a bit cold"
    return part.retagged(filler=True, excess=True) if "feel" in after and ("excess" in part or is_a_bit) else part


def _pointer(parts: list[Part], position: int, roles: frozenset[str]) -> Part:
    part, after = parts[position], at(parts, position + 1)
    if "doers" in part and "verb" not in (before := at(parts, position - 1)) and "inverted" not in before:
        has_an_object = has(parts[position + 1 : position + 7], *HEADS, "pronoun", "implied")
        if has_an_object and "copula" not in after:
            return part.retagged(subject=True, third_person=True)
    if part.any(("pronoun", "one")) and "modal" in after and _is_said_to_do_it(parts, position):
        return part.retagged(subject=True)  # "it can dim the lights"
    if "article" in part and "subject" in part:  # "its" and "it's"
        possesses = after.any(("trait", "amount")) and "step" not in after
        return part.only(["article"]) if possesses else part.without("article")
    if "article" in part and "pronoun" in part:
        determines = beside(parts, position, 1).any(NOMINAL | {"unknown", "one"})
        return part.without("pronoun" if determines else "article")
    return part


def _is_said_to_do_it(parts: list[Part], position: int) -> bool:
    """But "it can go off now" and "it would be nice to" ask for something."""
    is_first = all(is_idle(part) or "article" in part for part in parts[:position])
    is_active = "verb" in at(parts, position + 2) and has(parts[position + 3 :], *HEADS)
    return is_first and is_active and not is_han(parts[position].text)


def _opening(parts: list[Part], position: int, roles: frozenset[str]) -> Part:
    """Words that mean something else at the start of a sentence."""
    part, after = parts[position], at(parts, position + 1)
    if "hurries" in part and "verb" in after:  # 快开灯
        return part.retagged(filler=True, closes=True)
    if not _opens(parts, position):
        return part
    if "verges" in part and (after.any(("verb", "purpose")) and not at(parts, position + 2).any(_VALUES)):
        return part.retagged(subject=True, binds=True)
    if "accompanies" in part and "article" in after and roles.isdisjoint(("verb", "polite")):
        return part.retagged(subject=True)
    if "praises" in part and "purpose" in after and "verb" in at(parts, position + 2):
        return part.retagged(subject=True)
    if "offers" in part and "article" in after and "product" in parts[-1] and roles.isdisjoint(("polite", "action")):
        return part.retagged(subject=True)
    if "clears_throat" in part and after.any(("subject", "verb", "request", "wish", "all", "polite")):
        return part if is_han(part.text) else part.retagged(filler=True)
    if "oclock" in part and "verb" in after:  # 一点开灯
        return part.retagged(later=True)
    return part.retagged(wish=True) if "able" in part and "passive" in roles else part


def _opens(parts: list[Part], position: int) -> bool:
    return not beside(parts, position, -1, IDLE).tags


def _preposition(parts: list[Part], position: int, roles: frozenset[str]) -> Part:
    part, before = parts[position], at(parts, position - 1)
    if "as_in" in part and _joins_a_thing_to_its_room(parts, position):
        return part.retagged(prep=True)
    if "prep" not in part:
        return part
    after = beside(parts, position, 1, ("filler", "article"))
    if not after.tags and "article" in at(parts, position + 1) and "action" not in part:
        return part.retagged(unknown=True)  # "dim the lights in the" has lost its room
    if "relation" in part:
        return part.without("prep" if after.any(_VALUES) else "relation")
    if "action" not in part:
        return part
    # "The light on the porch"
    is_spare = "verb" not in roles or has(around(parts, position), "action", "step", "amount", "color", "asks")
    is_spare |= before.any(HEADS) and "article" in at(parts, position + 1)  # "set the lamp on the desk"
    follows_a_target = before.any(POINTING) or ("trait" in before and "step" not in before)
    follows_a_target |= "action" in before and "verb" not in before
    return part.only(["prep"]) if is_spare and follows_a_target and after.any(NOMINAL) else part.without("prep")


def _joins_a_thing_to_its_room(parts: list[Part], position: int) -> bool:
    """Nobody says "dim the lights and the hall"."""
    thing, rest = at(parts, position - 1), [p for p in parts[position + 1 : position + 6] if "article" not in p]
    if (
        "thing" not in thing
        or "name" in thing
        or at(parts, position - 2).any(NOMINAL)
        or not at(rest, 0).any(PLACES | {"here"})
    ):
        return False
    has_its_effect = has(parts[max(position - 6, 0) : position], *EFFECTS)
    return not has(rest[1:], *NOMINAL, "also", "joiner", *(EFFECTS if has_its_effect else ()))


def _split_verb(parts: list[Part], position: int, roles: frozenset[str]) -> Part:
    """Verbs whose sense hangs on a small word further on."""
    part = parts[position]
    if ("chooses" in part and "step" in roles) or ("discards" in part and "outward" in roles):
        return part.retagged(unknown=True)
    if "summons" in part and "homeward" in roles and not roles.isdisjoint(HEADS):
        return part.retagged(verb=True)
    if "draws" in part and has(parts[position + 2 : position + 6], "aside"):  # "draw the curtains back"
        return part.retagged(verb=True, action="open")
    return part


def _beside_an_amount(parts: list[Part], position: int, roles: frozenset[str]) -> Part:
    part = parts[position]
    if "plus" in part:
        return part.retagged(verb=True, step="up") if "amount" in at(parts, position + 1) else part.without("plus")
    if part.get("action") == "off" and "amount" in at(parts, position - 1) and "minus" in at(parts, position - 2):
        return part.retagged(step="down")
    return part.without("size") if "verb" in part and "size" in part and "amount" in roles else part


def _no_time(parts: list[Part], position: int, roles: frozenset[str]) -> Part:
    """Words of time that set none: "turn it off already", "pause it for a sec"."""
    part = parts[position]
    if "impatient" in part and position == len(parts) - 1:
        first = next((other for other in parts if not is_idle(other)), part)
        return part.retagged(filler=True) if "verb" in first and "timeless" not in first else part
    if "briefly" in part and any(other.get("action") == "pause" for other in around(parts, position)):
        return part.retagged(filler=True)
    return part


def _small_word(parts: list[Part], position: int, roles: frozenset[str]) -> Part:
    """Small words whose sense hangs on what came before them."""
    part, before, after = parts[position], at(parts, position - 1), at(parts, position + 1)
    earlier = parts[max(position - 8, 0) : position]
    if "forestalls" in part and has(parts[position + 1 : position + 7], "mishap"):  # "before the cat gets out"
        return part.retagged(reason=True)
    if "awaits" in part and before.text.endswith("了") and not has(earlier, *EFFECTS):  # 睡着了再关灯
        return part.retagged(condition=True)
    if "is_set" in part and before.any(HEADS) and "excess" in after and not has(earlier, "fronts", "request"):
        return part.retagged(copula=True)
    if "is_well" in part and before.any(PLACES) and not has(earlier, *EFFECTS, "verb"):  # 阳台没问题了
        return part.retagged(copula=True, predicate=True, closes=True)
    if "on_behalf" in part and "subject" in after and "filler" not in part and "request" not in part:
        return part.retagged(filler=True)
    if "subject" in part and "on_behalf" in before and not has(earlier, "subject"):  # 给爷爷开灯
        return part.retagged(filler=True)
    if "unknown" in part and is_han(part.text) and part.text == after.text and has(earlier, "action"):
        return part.retagged(reason=True)  # 开窗晾晾衣服
    if "all" in part and is_han(part.text) and before.get("thing") in ("curtain", "blind"):
        return part.retagged(plural=True)  # 窗帘全部打开 is "all the way", and not "in every room"
    if "all" in part and _belongs_to_no_target(parts, position):
        return part.retagged(unknown=True)
    if {"forgot", "deputes"} <= roles and part.any(("forgot", "deputes")):  # "I forgot to lock up, can you do it"
        return part.retagged(**{"wish" if "forgot" in part else "polite": True})
    if "bare_no" in part and has(earlier, *EFFECTS) and after.any(HEADS | PLACES | {"amount", "color", "rights"}):
        return part.retagged(corrects=True)
    return part


def _belongs_to_no_target(parts: list[Part], position: int) -> bool:
    """A stray or misheard "all" ahead of the verb must not widen what follows it. Chinese does put it there."""
    if is_han(parts[position].text) or has(parts[:position], *POINTING, "verb"):
        return False
    verb = next((later for later in range(position + 1, len(parts)) if "verb" in parts[later]), len(parts))
    return not has(parts[position + 1 : verb], *POINTING) and has(parts[verb + 1 :], *HEADS)


def _connective(parts: list[Part], position: int, roles: frozenset[str]) -> Part:
    part, after = parts[position], beside(parts, position, 1, ("filler", "article", "prep", "polite"))
    if "except" in part and "contrast" in part:
        return part.only(["except"]) if after.any(POINTING) else part.retagged(joiner=True, contrast=True)
    if "relation" in part and "verb" in at(parts, position + 1) and not at(parts, position + 1).any(_VALUES):
        return part.retagged(filler=True, binds=True, purpose=True)  # the "to" of "tell it to stop"
    if "origin" in at(parts, position - 1) and part.any(_VALUES) and "relation" in at(parts, position + 1):
        return part.retagged(filler=True)  # "from red to blue"
    if "asks_at_the_end" in part and position and not beside(parts, position, 1, ("filler", "also")).tags:
        return (
            part.retagged(polite=True)
            if roles & {"modal", "request"} and "denies" not in part
            else part.retagged(asks=True)
        )
    if "corrects" in part and "negation" in part:
        rights = after.any(("fronts", "corrects", "request")) or "rights" in at(parts, position + 1)
        return part.without("negation" if rights else "corrects")
    if "talk" in part and len(part.tags) == 1:
        return Part(part.words, {**part.tags, "filler" if part.get("talk") == "yes" else "unknown": True})
    if "or" in part and "filler" in part:
        return part.without("filler" if at(parts, position - 1).any(POINTING | EFFECTS) else "or")
    return part


def _without_vocative(parts: list[Part]) -> list[Part]:
    """One strange word before a verb is what the assistant was called, or somebody else."""
    first = next((position for position, part in enumerate(parts) if not is_idle(part)), 0)
    name, after = at(parts, first), beside(parts, first, 1, ("filler",))
    if "unknown" not in name or "talk" in name or is_han(name.text) or not name.text.isascii():
        return parts
    is_inflected = name.text.endswith(("s", "ly", "ed", "ing", "nt")) and not name.text.endswith(("is", "us"))
    if is_inflected or after.any(HEADS):
        return parts
    if after.text.startswith(("needs", "wants", "has")):  # "Tom needs to" is about Tom
        return parts
    if after.any(("verb", "request", "wish", "polite", "subject")) and "binds" not in parts[first + 1].without("verb"):
        person = {"person": True} if "someone" in name else {}
        return [*parts[:first], name.retagged(address=True, **person), *parts[first + 1 :]]
    return parts


# In order, each with the roles of the parts that it may change. It is shown no other part.
_RULES = {
    _figure: {"indefinite", "nounlike", "plural", "figurative", "intends", "stuff"},
    _pointer: {"doers", "subject", "pronoun", "one"},
    _opening: {"oclock", "able", "hurries", "clears_throat", "verges", "accompanies", "offers", "praises"},
    _complaint: {"shade", "feel", "excess", "size"},
    _preposition: {"as_in", "prep"},
    _split_verb: {"chooses", "discards", "summons", "draws"},
    _beside_an_amount: {"plus", "action", "size"},
    _no_time: {"impatient", "briefly"},
    _small_word: {
        "forestalls", "awaits", "is_set", "is_well", "on_behalf", "subject", "unknown", "all", "forgot", "deputes",
        "bare_no",
    },
    _connective: {"except", "relation", "asks_at_the_end", "corrects", "talk", "or", *_VALUES},
}  # fmt: skip
