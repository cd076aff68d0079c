"""Questions about devices, as calls of `get_state`."""

from itertools import pairwise
from typing import Any

from housecall.calls.call import WHOLE_HOME, Call
from housecall.understanding import misses
from housecall.understanding.addressing import address_of, room_of
from housecall.understanding.index import Devices, HomeIndex
from housecall.understanding.meaning import Act
from housecall.understanding.mentions import Mention, mention_of, mentions
from housecall.understanding.parts import EFFECTS, NOMINAL, POINTING, Part, implicit
from housecall.understanding.targets import candidates
from housecall.understanding.verdict import Scene, Verdict
from housecall_devices.device import Kind

_EXPLAINED = EFFECTS | POINTING | {
    "asks", "inverted", "copula", "subject", "enquiring", "particle", "mark", "filler", "polite", "address",
    "article", "prep", "relation", "request", "wish", "joiner", "or", "told", "negation", "also", "unit", "keeps",
    "sets", "today", "modal", "verb", "past",
}  # fmt: skip
_STATES = {"on": "on", "off": "off", "open": "open", "close": "closed", "lock": "locked", "unlock": "unlocked"}
_ABOUT = {
    trait: trait
    for trait in (
        "brightness",
        "color",
        "kelvin",
        "speed",
        "position",
        "tilt",
        "target",
        "temperature",
        "mode",
        "angle",
    )
} | {"warmth": "temperature"}
_THINGS = {
    "brightness": "light",
    "color": "light",
    "kelvin": "light",
    "speed": "fan",
    "target": "thermostat",
    "temperature": "thermometer",
    "angle": "mount",
}
_BY_STATE = {
    "on": (Kind.LIGHT, Kind.SWITCH, Kind.FAN, Kind.CLIMATE),
    "open": (Kind.COVER, Kind.BINARY_SENSOR, Kind.VALVE),
    "locked": (Kind.LOCK,),
}
_PAIRED = {"off": "on", "closed": "open", "unlocked": "locked"}
_OPPOSITE = _PAIRED | {one: other for other, one in _PAIRED.items()}
_MOST_ASKED_ONE_BY_ONE = 12


def question(parts: list[Part], scene: Scene, topical: Devices) -> Verdict | None:
    """None if it is not about this home's devices."""
    groups: list[list[Part]] = [[]]
    for part in parts:
        groups.append([]) if part.any(("joiner", "or")) else groups[-1].append(part)
    found = [mention for group in groups for mention in mentions(group, scene.index, listed=False)]
    named = {id(part) for mention in found if mention.head for part in mention.parts}
    if any(not part.any(_EXPLAINED) and id(part) not in named for part in parts):
        return None
    about, state = _asked(parts)
    if len(found) > 1:
        found = [mention.like(found[-1], scene.index) for mention in found if mention.has(*NOMINAL)] or found[:1]
    calls, devices = [], 0
    for mention in found or [Mention()]:
        if not (reading := _reading(mention, about, state, parts, scene, topical)):
            return None
        mention, these = reading
        if not these:
            is_meant = ((state or about) and mention.head and mention.head.words) or (
                mention.places and about and not mention.has("unknown")
            )
            return misses.miss(mention, scene) if is_meant else None
        calls += _calls(these, mention, about, _in_their_terms(state, these, scene.index), scene)
        devices |= these
    return Verdict(Act(tuple(calls)), "a question about devices", devices, veto="a question")


def again_about(parts: list[Part], scene: Scene, topical: Devices) -> Verdict | None:
    """ "And the bedroom?" asks the last question again."""
    last = scene.context.calls[-1].arguments
    hints = [implicit(trait=last["about"])] if last.get("about") else []
    hints += [implicit(action=action) for action, state in _STATES.items() if state == last.get("state")]
    if (
        topical
        and not last.get("about")
        and not any(part.any(("name", "thing")) for part in parts)
        and (word := scene.index.word_for(topical))
    ):
        hints.append(implicit(thing=word))
    return question([*parts, *hints], scene, topical)


def _asked(parts: list[Part]) -> tuple[str | None, str | None]:
    traits = [_ABOUT.get(part.get("trait")) for part in parts] + [
        "temperature" for part in parts if {part.get("complaint"), part.get("feel")} & {"hot", "cold"}
    ]
    about = next(filter(None, traits), None)
    is_of_heating = about == "temperature" or any(
        part.get("thing") in ("thermostat", "heating", "heater", "cooler") for part in parts
    )
    if is_of_heating and about in (None, "temperature") and any("sets" in part for part in parts):
        about = "target"
    states = {_STATES[action] for part in parts if (action := part.get("action")) in _STATES}
    if len(states) == 1 and any("negation" in part and "action" in after for part, after in pairwise(parts)):
        states = {_OPPOSITE[states.pop()]}  # 哪些灯没关
    if len(states) == 2 and "locked" in states and any("switching" in part for part in parts):
        states = {"locked"}
    return about, states.pop() if len(states) == 1 else None


def _reading(
    mention: Mention, about: str | None, state: str | None, parts: list[Part], scene: Scene, topical: Devices
) -> tuple[Mention, Devices] | None:
    index = scene.index
    askable = index.everything & ~index.of_kinds((Kind.SCENE, Kind.BUTTON))
    suited = index.of_kinds(_BY_STATE.get(_PAIRED.get(state or "", state or ""), ()))

    def able(devices: Devices) -> Devices:
        return devices & suited or devices & askable

    word = _THINGS.get(about or "") or (
        "vacuum" if any(part.get("action") in ("clean", "dock") for part in parts) else None
    )
    if (
        about == "temperature"
        and mention.head
        and (sensors := candidates(mention.plus(implicit(thing="thermometer")), scene, able))
    ):
        return mention, sensors
    if not mention.head:
        if (
            not mention.has(*NOMINAL, "here", "home", "all", "unknown")
            and topical
            and about != "temperature"
            and (mention.has("pronoun") or about or any("subject" in p for p in parts))
        ):
            mention = mention_of(topical)
        elif word:
            mention = mention.plus(implicit(thing=word))
        elif (
            state
            and not mention.descriptions
            and (
                (mention.parts and not mention.has("pronoun"))
                or any(part.any(("inverted", "asks")) and "copula" not in part for part in parts)
            )
        ):
            return mention.plus(implicit(thing="everything")), candidates(
                mention.plus(implicit(thing="everything")), scene, lambda d: d & suited
            )
        elif not mention.descriptions:
            return None
    found = candidates(mention, scene, able)
    if suited and not found & suited and mention.head and "name" in mention.head:  # "Front Door" and "Front Door Lock"
        words = tuple(Part((word,), {"word": True}) for word in mention.head.words)
        found = (
            candidates(Mention((*words, implicit(thing="everything"))), scene, lambda devices: devices & suited)
            or found
        )
    is_wide = (
        mention.has("all", "home", "recalled")
        or mention.places
        or (any(part.any(("asks", "enquiring")) for part in parts) and mention.has("plural") and not about)
    )
    is_wide = is_wide or (mention.thing in ("door", "lock", "window") and mention.has("plural"))
    return mention, found & scene.here if mention.has(
        "here"
    ) and found & scene.here else found if is_wide else found & scene.here or found


def _in_their_terms(state: str | None, devices: Devices, index: HomeIndex) -> str | None:
    """One word may mean "on", "open" or "unlocked", by the device."""
    if state in ("open", "closed") and not devices & index.of_kinds(_BY_STATE["open"]):
        if devices & index.having("kind", Kind.LOCK):
            return "unlocked" if state == "open" else "locked"
        return "on" if state == "open" else "off"
    return state


def _calls(devices: Devices, mention: Mention, about: str | None, state: str | None, scene: Scene) -> list[Call]:
    index = scene.index
    asked: dict[str, Any] = {name: value for name, value in (("about", about), ("state", state)) if value}
    if state and (mention.has("all") or (mention.has("plural") and mention.has("every"))):
        asked["every"] = True
    listed = index.listed(devices)
    if len(listed) > 1:
        kinds = (
            {"temperature"}
            if mention.thing == "thermometer"
            else {listed[0].device_class or listed[0].kind.value, listed[0].kind.value}
        )
        for kind in sorted(kinds):
            of_kind = (
                index.being("thermometer")
                if kind == "temperature"
                else index.having("kind", kind) | index.having("class", kind)
            )
            if room := room_of(devices, of_kind, mention, scene):
                return [Call("get_state", {"kind": kind, **asked, "room": room})]
        if mention.thing == "everything":
            room = next(
                (place for part in mention.places for place in index.places(part)),
                scene.area if mention.has("here") else None,
            )
            return [Call("get_state", {**asked, "room": room or WHOLE_HOME})]
    return [
        Call("get_state", address_of(device, index.everything, index) | asked)
        for device in listed[:_MOST_ASKED_ONE_BY_ONE]
    ]
