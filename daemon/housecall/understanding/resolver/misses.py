"""What to say where a mention fits no device, or several."""

from collections.abc import Sequence
from dataclasses import replace

from housecall.functions.kinds import KINDS
from housecall.guard.targets import MOST_CHOICES_READ_OUT, distinct_name
from housecall.languages.language import AnyOf, phrase
from housecall.languages.text import spelled
from housecall.understanding.home.index import union
from housecall.understanding.home.terms import Devices
from housecall.understanding.meaning import Decline
from housecall.understanding.resolver.resolution import ParseContext, Question, Resolution, declined
from housecall.understanding.resolver.targets import candidates
from housecall.understanding.slots.command import Command
from housecall.understanding.slots.mentions import Mention

_MOST_SUGGESTIONS = 3
_NAMED_IN_REPLIES = (
    "coffee",
    "kettle",
    "heating",
    "thermometer",
    "tv",
    "sprinkler",
    "rice_cooker",
    "motion",
    "power_use",
)
_WORDS_FOR_IMPLIED_THINGS: dict[str | None, str] = {
    **{described.word: f"kind.{kind}" for kind, described in KINDS.items() if described.word},
    **{word: f"thing.{word}" for word in _NAMED_IN_REPLIES},
    **dict.fromkeys(("curtain", "blind"), "kind.cover"),
    "music": "kind.player",
}


def names(devices: Devices, where: ParseContext) -> list[object]:
    """A few names, those in this room first."""
    listed = [*where.index.listed(devices & where.here), *where.index.listed(devices & ~where.here)][:_MOST_SUGGESTIONS]
    return [distinct_name(device, listed) for device in listed]


def ids(devices: Devices, where: ParseContext) -> tuple[str, ...]:
    return tuple(device.id for device in where.index.listed(devices))


def which(choices: Devices, where: ParseContext) -> Question:
    listed = where.index.listed(choices)
    if len(listed) > MOST_CHOICES_READ_OUT:
        return Question(phrase("refusal.which_of_many"), "target", ids(choices, where))
    question = phrase("refusal.which", choices=AnyOf(distinct_name(device, listed) for device in listed))
    return Question(question, "target", ids(choices, where))


def with_a_hint_about_locks(missed: Resolution, commands: Sequence[Command], where: ParseContext) -> Resolution:
    """Home Assistant leaves its locks out by default, which nobody would guess."""
    is_for_a_lock = any(
        command.intent in ("lock", "unlock")
        or command.cues.has("action", "lock", "unlock")
        or any(mention.thing == "lock" for mention in command.mentions)
        for command in commands
    )
    is_a_miss = missed.why in ("unknown_target", "unable") and isinstance(missed.meaning, Decline)
    if not (is_for_a_lock and is_a_miss and where.index.home.layout.withholds_locks):
        return missed
    return replace(missed, meaning=Decline(phrase("miss.locks_withheld")))


def miss(mention: Mention, where: ParseContext) -> Resolution:
    """Names what was not found, and what is nearby."""
    index = where.index
    if (unable := candidates(mention, where)) and (not mention.has("here") or unable & where.here):
        return replace(declined("miss.unable", "unable", devices=names(unable, where)), unfit=unable)
    said = spelled([word for term in mention.terms if term not in mention.places for word in term.words][:12])
    place = spelled([word for term in mention.places for word in term.words])
    if mention.places and not said and not any(map(index.described, mention.places)) and index.home.rooms:
        return declined("miss.room", "unknown_room", room=place, rooms=index.home.rooms[:_MOST_SUGGESTIONS])
    noun = said or phrase(_WORDS_FOR_IMPLIED_THINGS.get(mention.thing, "kind.such"))
    room = place or (where.area if mention.has("here") and not mention.is_unknown else None)
    what = phrase("miss.in_room", what=noun, room=room) if room else noun
    alike = (mention.thing and index.being(mention.thing)) or union(map(index.described, mention.terms))
    if nearby := (alike or (where.here if said else 0)) & ~index.groups:
        return replace(
            declined("miss.device_but", "unknown_target", what=what, nearby=names(nearby, where)), unfit=nearby
        )
    return declined("miss.device", "unknown_target", what=what)
