"""Questions about devices, as calls of `get_state`."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, get_args

from housecall.calls.call import WHOLE_HOME, Call
from housecall.functions.questions import About, Form
from housecall.languages.text import is_han
from housecall.understanding.meaning import Act
from housecall.understanding.rules.declining import misses
from housecall.understanding.rules.frames.mentions import Mention, mention_of, mentions
from housecall.understanding.rules.home.index import Devices, HomeIndex
from housecall.understanding.rules.planning.sensing import sensed
from housecall.understanding.rules.targeting.addressing import address_of, room_of
from housecall.understanding.rules.targeting.targets import candidates
from housecall.understanding.rules.verdict import Scene, Verdict
from housecall.understanding.rules.words.parts import EFFECTS, NOMINAL, POINTING, Part, has, implicit, values
from housecall_devices.device import Kind

_EXPLAINED = EFFECTS | POINTING | {
    "asks", "inverted", "copula", "subject", "enquiring", "particle", "mark", "filler", "polite", "address",
    "article", "prep", "relation", "request", "wish", "joiner", "or", "told", "negation", "also", "unit", "keeps",
    "sets", "today", "modal", "verb", "past", "meters", "runs",
}  # fmt: skip
_STATES = {"on": "on", "off": "off", "open": "open", "close": "closed", "lock": "locked", "unlock": "unlocked"}
_ABOUT = {trait: trait for trait in get_args(About)} | {"warmth": "temperature"}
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
    "running": (Kind.LIGHT, Kind.SWITCH, Kind.FAN, Kind.CLIMATE, Kind.VACUUM, Kind.VALVE),
}
_PAIRED = {"off": "on", "closed": "open", "unlocked": "locked"}
_OPPOSITE = _PAIRED | {one: other for other, one in _PAIRED.items()}
_HEATING = frozenset({"thermostat", "heating", "heater", "cooler"})
_MOST_ASKED_ONE_BY_ONE = 12


@dataclass(frozen=True, slots=True)
class _Asked:
    parts: list[Part]
    about: str | None
    state: str | None
    scene: Scene

    @property
    def suited(self) -> Devices:
        """The devices that can be in the state asked about."""
        state = self.state or ""
        return self.scene.index.of_kinds(_BY_STATE.get(_PAIRED.get(state, state), ()))

    def able(self, devices: Devices) -> Devices:
        return devices & self.suited or devices & ~self.scene.index.of_kinds((Kind.SCENE, Kind.BUTTON))


def question(parts: list[Part], scene: Scene, topical: Devices) -> Verdict | None:
    """None if it is not about this home's devices."""
    found = _mentions(parts, scene.index)
    in_a_name = {id(part) for mention in found if mention.head for part in mention.parts}
    if any(not part.any(_EXPLAINED) and id(part) not in in_a_name for part in parts):
        return None
    asked = _Asked(parts, _about(parts), _state(parts), scene)
    if reading := sensed(parts, scene):
        sensor, these = reading
        return _reading(_calls(these, sensor, asked), these) if these else _no_such_sensor(sensor, scene)
    calls, devices = [], 0
    for said in found or [Mention()]:
        if (mention := _with_a_noun(said, asked, topical)) is None:
            return None
        if not (these := _nearest(_candidates(mention, asked), mention, asked)):
            is_meant = (asked.state or asked.about) if said.head else asked.about and said.places
            return misses.miss(mention, scene) if is_meant else None
        calls += _calls(these, mention, asked)
        devices |= these
    return _reading(calls, devices)


def _reading(calls: list[Call], devices: Devices) -> Verdict:
    return Verdict(Act(tuple(calls)), "about_devices", devices, veto="question")


def _no_such_sensor(sensor: Mention, scene: Scene) -> Verdict:
    return misses.miss(replace(sensor, among=0), scene)


def again_about(parts: list[Part], scene: Scene, topical: Devices) -> Verdict | None:
    """ "And the bedroom?" asks the last question again."""
    last = scene.context.calls[-1].arguments
    hints = [implicit(action=action) for action, state in _STATES.items() if state == last.get("state")]
    if about := last.get("about"):
        hints.append(implicit(trait=about))
    elif topical and not has(parts, "name", "thing") and (word := scene.index.word_for(topical)):
        hints.append(implicit(thing=word))
    return question([*parts, *hints], scene, topical)


def is_of_the_weather(parts: list[Part]) -> bool:
    is_elsewhere = "outside" in values(parts, "room") or has(parts, "today", "later")
    return is_elsewhere and (_about(parts) == "temperature" or "humidity" in values(parts, "thing"))


def _mentions(parts: list[Part], index: HomeIndex) -> list[Mention]:
    groups: list[list[Part]] = [[]]
    for part in parts:
        if part.any(("joiner", "or")):
            groups.append([])
        groups[-1].append(part)
    found = [mention for group in groups for mention in mentions(group, index, listed=False)]
    return [mention.like(found[-1], index) for mention in found if mention.has(*NOMINAL)] or found[:1]


def _about(parts: list[Part]) -> str | None:
    about = next((_ABOUT[trait] for trait in values(parts, "trait") if trait in _ABOUT), None)
    about = about or (_unit(parts) and "temperature")
    if not about and {*values(parts, "complaint"), *values(parts, "feel")} & {"hot", "cold"}:
        about = "temperature"
    is_of_heating = about == "temperature" or (not about and not _HEATING.isdisjoint(values(parts, "thing")))
    return "target" if is_of_heating and has(parts, "sets") else about


def _unit(parts: list[Part]) -> str | None:
    return next((unit for unit in values(parts, "unit") if unit in ("celsius", "fahrenheit")), None)


def _form(parts: list[Part]) -> Form | None:
    said = {*values(parts, "survey"), *["any"] * has(parts, "or")}
    return next((form for form in reversed(get_args(Form)) if form in said), None)


def _state(parts: list[Part]) -> str | None:
    if has(parts, "runs") and {*values(parts, "action")} <= {"on", "start"}:
        return "running"
    states = {_STATES[action] for action in values(parts, "action") if action in _STATES}
    if len(states) != 1:
        return None
    if "everything" in values(parts, "thing") and has(parts, "switching"):  # 东西都关了吗 is not about windows
        states = {{"open": "on", "closed": "off"}.get(state, state) for state in states}
    is_negated = any("negation" in part and "action" in after for part, after in pairwise(parts))  # 哪些灯没关
    return _OPPOSITE[states.pop()] if is_negated else states.pop()


def _with_a_noun(mention: Mention, asked: _Asked, topical: Devices) -> Mention | None:
    if mention.head:
        return mention
    is_unplaced = not mention.has(*NOMINAL, "here", "home", "all", "unknown")
    points_back = mention.has("pronoun") or asked.about or has(asked.parts, "subject")
    if topical and is_unplaced and points_back and asked.about != "temperature":
        return mention_of(topical)
    if word := _THINGS.get(asked.about or ""):
        return mention.plus(implicit(thing=word))
    if {"clean", "dock"} & set(values(asked.parts, "action")):
        return mention.plus(implicit(thing="vacuum"))
    if mention.descriptions:
        return mention
    asks_which = any(part.any(("inverted", "asks")) and "copula" not in part for part in asked.parts)
    is_of_any = asks_which or (mention.parts and not mention.has("pronoun"))
    return mention.plus(implicit(thing="everything")) if asked.state and is_of_any else None


def _candidates(mention: Mention, asked: _Asked) -> Devices:
    scene = asked.scene
    if asked.about == "temperature" and (sensors := candidates(mention.plus(implicit(thing="thermometer")), scene)):
        return sensors  # the freezer's thermometer, and not its plug
    found = candidates(mention, scene, asked.able)
    if asked.suited and not found & asked.suited and mention.head and "name" in mention.head:
        # Whether "Front Door" is locked is for "Front Door Lock" to say.
        words = tuple(Part((word,), {"word": True}) for word in mention.head.words)
        return candidates(Mention((*words, implicit(thing="everything"))), scene) & asked.suited or found
    return found


def _nearest(found: Devices, mention: Mention, asked: _Asked) -> Devices:
    """Those in this room, unless the question is plainly wider. Reading more than was meant does no harm."""
    asks_which = has(asked.parts, "asks", "enquiring") and not asked.about
    is_of_several = mention.has("plural") or bool(_form(asked.parts))
    is_a_way_in = mention.thing in ("door", "lock", "window")
    has_no_plural = any(is_han(part.text) for part in asked.parts)
    is_survey = (is_of_several and (asks_which or is_a_way_in)) or (has_no_plural and is_a_way_in)
    is_survey |= "all" in values(asked.parts, "survey")
    is_wide = is_survey or mention.places or mention.has("all", "home", "recalled") or mention.thing == "everything"
    return found if is_wide and not mention.has("here") else found & asked.scene.here or found


def _in_their_terms(state: str | None, devices: Devices, index: HomeIndex) -> str | None:
    """One word may mean "on", "open" or "unlocked", by the device."""
    if state in ("open", "closed") and not devices & index.of_kinds(_BY_STATE["open"]):
        if devices & index.having("kind", Kind.LOCK):
            return "unlocked" if state == "open" else "locked"
        return "on" if state == "open" else "off"
    return state


def _calls(devices: Devices, mention: Mention, asked: _Asked) -> list[Call]:
    scene, index = asked.scene, asked.scene.index
    state = _in_their_terms(asked.state, devices, index)
    form = _form(asked.parts) if state else None
    says_all = mention.has("all", "every", "entirety", "both") or "all" in values(asked.parts, "survey")
    every = bool(state) and not form and (says_all or has(asked.parts, "joiner"))
    given = {"about": asked.about, "state": state, "every": every, "ask": form, "unit": _unit(asked.parts)}
    what: dict[str, Any] = {name: value for name, value in given.items() if value}
    listed = index.listed(devices)
    if len(listed) > 1:
        first = listed[0]
        kinds = ["temperature"] if mention.thing == "thermometer" else [first.kind.value, first.device_class or ""]
        for kind in kinds:
            of_kind = index.having("kind", kind) | index.having("class", kind)
            if room := room_of(
                devices, index.being("thermometer") if kind == "temperature" else of_kind, mention, scene
            ):
                return [Call("get_state", {"kind": kind, **what, "room": room})]
        if mention.thing == "everything" or len(listed) > _MOST_ASKED_ONE_BY_ONE:
            places = [place for part in mention.places for place in index.places(part)]
            room = places[0] if len(places) == 1 else scene.area if mention.has("here") else None
            wider = {"kind": kinds[0]} if all(device.kind is first.kind for device in listed) else {}
            return [Call("get_state", {**wider, **what, "room": room or WHOLE_HOME})]
    return [Call("get_state", address_of(device, index.everything, index) | what) for device in listed]
