"""Commands about the assistant's own volume, or a device's."""

from dataclasses import replace

from housecall.calls.call import Call
from housecall.languages.language import phrase
from housecall.languages.lexicon import lexicon
from housecall.languages.numbers import tidy
from housecall.languages.text import tokens
from housecall.understanding.home.terms import Term
from housecall.understanding.parser.intents import VOLUME
from housecall.understanding.resolver.backing import BACKED, is_backed
from housecall.understanding.resolver.resolution import ParseContext, Question, Resolved, Unresolved, Why, declined
from housecall.understanding.slots.command import Command
from housecall.understanding.slots.cues import cues_in, resolver_cues
from housecall.understanding.slots.mentions import Mention
from housecall_devices.device import Kind

SET_VOLUME = "set_volume"
_AS_VOLUME = {"up": "louder", "down": "quieter", "set": "set_volume", "state": "get_volume"}
FOR_A_DEVICE = {volume: intent for intent, volume in _AS_VOLUME.items()}
_SIGNS = {"louder": 1, "quieter": -1}
_LEVELS = {1: 0, 25: 30}  # "lowest" and "low"


def redirected(command: Command, where: ParseContext) -> Command:
    """A setting that is called "Chime Volume" is a device, and any other volume is not."""
    index, words = where.index, tokens(command.said)
    if command.intent not in VOLUME and not cues_in(words).has("trait", "volume"):
        return _following_up(command, where)
    named = (tags.get("name", 0) for start in range(len(words)) for _, tags in index.names_at(words, start))
    if setting := next((name for name in named if name & index.having("kind", Kind.NUMBER)), 0):
        intent = FOR_A_DEVICE.get(command.intent, command.intent)
        return replace(command, intent=intent, mentions=(Mention((Term(name=setting),)),))
    return replace(command, intent=_AS_VOLUME.get(command.intent, command.intent))


def _following_up(command: Command, where: ParseContext) -> Command:
    calls = where.context.calls
    if not calls or calls[-1].name != SET_VOLUME or command.names_a_target:
        return command
    by = calls[-1].arguments.get("by", 0)
    if command.intent in ("more", "less") and by:
        intent = "louder" if (by > 0) == (command.intent == "more") else "quieter"
        return replace(command, intent=intent, cues=command.cues | BACKED)
    is_a_level = command.intent == "fragment" and command.values
    return replace(command, intent=SET_VOLUME if is_a_level else _AS_VOLUME.get(command.intent, command.intent))


def resolve_volume(command: Command, where: ParseContext) -> Resolved:
    """Raises `Question` or `Unresolved`."""
    cues = command.cues | cues_in(*(term.words for mention in command.mentions for term in mention.terms))
    is_named = any(mention.terms for mention in command.mentions) and not cues.has("speaker")
    is_anothers = is_named or any(
        "sounds" in tags and "speaker" not in tags for _, tags in lexicon("words").cut(tokens(command.said))
    )
    if is_anothers or (_was_about_a_device(where) and not cues.has("own")):
        raise Unresolved(declined("music.other_volume", "beyond"))
    if command.time.is_later or command.time.lasts or command.time.unclear:
        raise Unresolved(declined("cannot.later", "later"))
    if command.intent == "get_volume":
        return Resolved([Call(SET_VOLUME)])
    sign = _SIGNS.get(command.intent, 0)
    if (value := next((one for one in command.values if one.number is not None), None)) is None or value.number is None:
        if not sign:
            raise Question(phrase("volume.which_way"), "value")
        step = 10 if cues.has("size", "small") else 40 if cues.has("size", "large") else 20
        doubt: Why | None = None if is_backed(command.intent, cues) and _is_of_sound(command, where) else "unbacked"
        return Resolved([Call(SET_VOLUME, {"by": sign * step})], doubt=doubt)
    if value.unit in ("full", "level"):
        level = 0 if value.unit == "full" and sign < 0 else _LEVELS.get(int(value.number), value.number)
        return Resolved([Call(SET_VOLUME, {"percent": level})])
    amount = tidy(value.number * 10 if value.number < 10 and value.unit != "percent" else value.number)  # out of ten
    is_a_step = sign and value.relation != "to"
    return Resolved([Call(SET_VOLUME, {"by": sign * amount} if is_a_step else {"percent": amount})])


def _is_of_sound(command: Command, where: ParseContext) -> bool:
    """A bare "softer" may as well be for the light."""
    follows_up = where.is_sounding or any(call.name == SET_VOLUME for call in where.context.calls)
    is_named = command.cues.has("own") or command.cues.has("trait", "volume")
    return follows_up or is_named or not resolver_cues(tokens(command.said)).has("not_only_sound")


def _was_about_a_device(where: ParseContext) -> bool:
    """Just after the television was switched on, "louder" is meant for it."""
    return any(
        call.name == "set_number" or cues_in(tokens(str(call.arguments.get("device") or ""))).has("sounds")
        for call in where.context.calls
    )
