"""Questions about batteries, about what is offline, about the last change and about the power in use."""

from dataclasses import replace

from housecall.calls.call import Call
from housecall.functions.states import RESTING, active_word
from housecall.languages.text import tokens
from housecall.schedules.phrasing.expression import TimeExpression
from housecall.understanding.home.terms import Devices
from housecall.understanding.resolver import misses
from housecall.understanding.resolver.events import ACTIONS, name_of
from housecall.understanding.resolver.questions import resolve_question
from housecall.understanding.resolver.resolution import ParseContext, Resolved, Unresolved
from housecall.understanding.slots.command import Command
from housecall.understanding.slots.cues import Cues, event_cues, implied
from housecall.understanding.slots.events import words_outside
from housecall.understanding.slots.mentions import Mention
from housecall_devices.device import Device, Trait

_OF_ANYTHING = (None, "everything", "sensor")
_MOST_TOLD = 4


def resolve_house_question(command: Command, where: ParseContext, referent: Devices) -> Resolved | None:
    """None for any other question about devices. Raises `Question` or `Unresolved`."""
    if "get_last_change" not in where.catalog:
        return None
    cues, mentions = event_cues(*words_outside(command)), command.mentions
    whole = event_cues(tokens(command.said))
    things = {mention.thing for mention in mentions}
    is_general = not any(mention.is_named or len(mention.descriptions) > 1 for mention in mentions)
    is_of_batteries = "battery" in things or whole.has("hint", "list_low_batteries")
    if is_of_batteries and is_general and things <= {*_OF_ANYTHING, "battery"} and not _is_one_battery(command, whole):
        return Resolved([Call("list_low_batteries", _room(mentions, where))])
    if whole.has("event", "offline", "online") and is_general and _is_of_several(command):
        kinds = {device.kind for one in mentions if one.thing not in _OF_ANYTHING for device in _all(one, where)}
        kind = {"kind": kinds.pop().value} if len(kinds) == 1 else {}
        return Resolved([Call("list_offline_devices", _room(mentions, where) | kind)])
    is_of_power = command.cues.has("meters") or "power_use" in things or whole.has("hint", "get_power_use")
    is_of_now = command.time == TimeExpression()
    if is_of_power and is_of_now and is_general and things <= {*_OF_ANYTHING, "power_use", "plug"}:
        return (
            Resolved([Call("get_power_use", _room(mentions, where))]) if where.index.having("class", "power") else None
        )
    if whole.has("when"):
        return _last_change(command, cues.of("event"), where, referent)
    if cues.of("event") == {"done"} and mentions and not command.cues.has("action"):  # told with no yes or no
        return resolve_question(replace(command, cues=implied(("running", True), ("form", "which"))), where, referent)
    return None


def _is_one_battery(command: Command, said: Cues) -> bool:
    """ "What's the battery level?" asks for a reading."""
    return not (said.has("event", "low") or said.has("replace") or any(one.has("plural") for one in command.mentions))


def _is_of_several(command: Command) -> bool:
    return command.cues.has("form") or all(
        one.thing in _OF_ANYTHING or one.has("plural", "all", "every") for one in command.mentions
    )


def _all(mention: Mention, where: ParseContext) -> list[Device]:
    return where.index.listed(where.index.being(mention.thing or ""))


def _room(mentions: tuple[Mention, ...], where: ParseContext) -> dict[str, str]:
    """Raises `Unresolved` for one that is not known."""
    for mention in mentions:
        if places := [place for term in mention.places for place in where.index.places(term)]:
            return {"room": places[0]} if len(places) == 1 else {}
        if mention.places:
            raise Unresolved(misses.miss(Mention(tuple(mention.places)), where))
        if mention.has("here") and where.area:
            return {"room": where.area}
    return {}


def _last_change(command: Command, events: set[str], where: ParseContext, referent: Devices) -> Resolved | None:
    said = next((event for event in ACTIONS if event in events and event != "on"), "on" if "on" in events else None)
    mentions = tuple(one for one in command.mentions if one.thing != "motion" or not said) or command.mentions
    asked = Command("state", mentions, cues=implied(("action", ACTIONS[said])) if said else Cues())
    devices = resolve_question(asked, where, referent).devices
    listed = [one for one in where.index.listed(devices) if active_word(one) or Trait.ACTIVITY in one.abilities]
    if len(listed) > _MOST_TOLD:
        raise misses.which(where.index.of(listed), where)
    calls = [Call("get_last_change", {"device": name_of(one, where), "state": _state(one, said)}) for one in listed]
    return Resolved(calls, devices) if calls else None


def _state(device: Device, said: str | None) -> str:
    """In the device's own terms. To be used is to be opened, or switched on."""
    if (active := active_word(device)) is None:
        return "cleaning"
    return RESTING[active] if said in RESTING.values() else active
