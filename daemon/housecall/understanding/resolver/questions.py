"""Questions about devices, as calls of `get_state`."""

from dataclasses import dataclass, replace
from typing import Any, get_args

from housecall.calls.call import WHOLE_HOME, Call
from housecall.functions.kinds import KINDS, kinds_that
from housecall.functions.questions import About, Form
from housecall.understanding.home.terms import Devices, Term
from housecall.understanding.home.things import IMPLIED_BY
from housecall.understanding.resolver import misses
from housecall.understanding.resolver.addressing import address_of, room_of
from housecall.understanding.resolver.resolution import ParseContext, Resolved, Unresolved, talk
from housecall.understanding.resolver.targets import candidates
from housecall.understanding.slots.command import Command
from housecall.understanding.slots.mentions import Mention, mention_of
from housecall_devices.device import Kind

STATES = {"on": "on", "off": "off", "open": "open", "close": "closed", "lock": "locked", "unlock": "unlocked"}
_ABOUT = {trait: trait for trait in get_args(About) if trait != "volume"} | {"warmth": "temperature"}
_THINGS = {
    **dict.fromkeys(("brightness", "color", "kelvin"), "light"),
    "speed": "fan",
    "target": "thermostat",
    "temperature": "thermometer",
    "angle": "mount",
}
_BY_STATE = {
    state: tuple(kind for kind in Kind if state in KINDS[kind].states) for state in ("on", "open", "locked", "running")
}
_PAIRED = {"off": "on", "closed": "open", "unlocked": "locked"}
_OPPOSITE = _PAIRED | {one: other for other, one in _PAIRED.items()}
_HEATING = frozenset({"thermostat", "heating", "heater", "cooler"})
_MOST_ASKED_ONE_BY_ONE = 12


def resolve_question(command: Command, where: ParseContext, referent: Devices) -> Resolved:
    """Raises `Unresolved`."""
    asked, result = _Asked(command, _about(command), _state(command), where), Resolved()
    for number, said in enumerate(command.mentions or [Mention()]):
        if said.head and command.cues.has("meters"):
            mention, these = _meter(said, min(command.cues.of("meters")), where)
        else:
            mention = asked.with_a_noun(said, referent)
            these = asked.candidates(mention)
            if not these and command.mentions_apart[number : number + 1]:
                these = asked.candidates(asked.with_a_noun(command.mentions_apart[number], referent))
            these = asked.nearest(these, mention)
        if not these:
            is_ours = mention.head is not None and (asked.state or asked.about or said.head)
            raise Unresolved(misses.miss(mention, where) if is_ours else talk("question"))
        result.calls += asked.calls(these, mention)
        result.devices |= these
    return result


def _about(command: Command) -> str | None:
    cues = command.cues
    about = next((_ABOUT[trait] for trait in _ABOUT if cues.has("trait", trait)), None)
    if not about and (cues.has("feel", "hot", "cold") or cues.has("unit", "celsius", "fahrenheit")):
        about = "temperature"
    is_of_heating = about == "temperature" or (not about and any(one.thing in _HEATING for one in command.mentions))
    return "target" if is_of_heating and (cues.has("target") or cues.has("trait", "target")) else about


def _state(command: Command) -> str | None:
    cues = command.cues
    actions = cues.of("action")
    if cues.has("running") and actions <= {"on", "start"}:
        return "running"
    states = {STATES[action] for action in actions if action in STATES}
    states -= {"on"} if len(states) > 1 and cues.has("prep") and not cues.has("or") else set()  # "on the landing"
    states = states & {"locked", "unlocked"} or states
    if len(states) != 1:
        return None
    if cues.has("switching") and any(one.thing == "everything" for one in command.mentions):  # 东西都关了吗
        states = {{"open": "on", "closed": "off"}.get(state, state) for state in states}
    return _OPPOSITE[states.pop()] if cues.has("denied") else states.pop()


def _meter(device: Mention, device_class: str, where: ParseContext) -> tuple[Mention, Devices]:
    """A plug's sensors bear its name, with a word added."""
    index, terms = where.index, list[Term]()
    for term in device.terms:
        is_a_name = term.name and not (term.is_place or term.thing)
        terms += index.pieces(list(term.words)) if is_a_name else [replace(term, name=0)]
    found = candidates(Mention((*terms, Term(thing="power_use"))), where)
    return Mention((*device.places, Term(thing="power_use")), among=0), found & index.having(
        "class", device_class
    ) or found


@dataclass(frozen=True, slots=True)
class _Asked:
    command: Command
    about: str | None
    state: str | None
    where: ParseContext

    @property
    def form(self) -> Form | None:
        said = self.command.cues.of("form") | ({"any"} if self.command.cues.has("or") else set())
        said -= {"count"} if self.command.cues.has("meters") else set()  # "how many watts"
        return next((form for form in reversed(get_args(Form)) if form in said), None)

    @property
    def suited(self) -> Devices:
        """The devices that can be in the state asked about."""
        state = self.state or ""
        return self.where.index.of_kinds(_BY_STATE.get(_PAIRED.get(state, state), ()))

    def with_a_noun(self, mention: Mention, referent: Devices) -> Mention:
        if mention.head:
            return mention
        is_unplaced = not (mention.terms or mention.has("here", "home", "all"))
        if referent and is_unplaced and (mention.has("pronoun") or self.about) and self.about != "temperature":
            return mention_of(referent)
        cues = self.command.cues
        if word := "power_use" if cues.has("meters") else _THINGS.get(self.about or ""):
            return mention.plus(Term(thing=word))
        if cues.has("action", "clean", "dock"):
            return mention.plus(Term(thing=IMPLIED_BY["clean"]))
        is_of_any = self.state and not mention.descriptions and not mention.has("pronoun")
        return mention.plus(Term(thing="everything")) if is_of_any else mention

    def candidates(self, mention: Mention) -> Devices:
        where, index = self.where, self.where.index
        if self.about == "temperature" and (sensors := candidates(mention.plus(Term(thing="thermometer")), where)):
            return sensors  # the freezer's thermometer, and not its plug
        has_a_state = ~index.of_kinds(kinds_that(lambda kind: kind.is_momentary))
        if mention.thing == "motion":
            mention = replace(mention, among=index.having("kind", Kind.BINARY_SENSOR))
        found = candidates(mention, where, lambda devices: devices & self.suited or devices & has_a_state)
        if self.suited and not found & self.suited and mention.head and mention.head.name:
            # Whether "Front Door" is locked is for "Front Door Lock" to say.
            words = (Term((word,)) for word in mention.head.words)
            return candidates(Mention((*words, Term(thing="everything"))), where) & self.suited or found
        return found

    def nearest(self, found: Devices, mention: Mention) -> Devices:
        """Those in this room, unless the question is plainly wider. Reading more than was meant does no harm."""
        is_of_several = mention.has("plural") or bool(self.form) or bool(mention.head and mention.head.numberless)
        asks_which = self.form in ("which", "count", "any") and not self.about
        is_survey = is_of_several and (asks_which or mention.thing in ("door", "lock", "window"))
        is_wide = is_survey or mention.places or mention.has("all", "every", "home", "recalled")
        if (is_wide or mention.thing == "everything") and not mention.has("here"):
            return found
        return found & self.where.here or (0 if mention.thing == "motion" and mention.has("here") else found)

    def calls(self, devices: Devices, mention: Mention) -> list[Call]:
        where, index, command = self.where, self.where.index, self.command
        state = self._in_their_terms(devices) if mention.thing != "motion" else None
        form = self.form if state or self.form == "count" else None
        says_all = (
            mention.has("all", "every", "both", "entirety") or command.cues.has("all") or len(command.mentions) > 1
        )
        unit = next((unit for unit in ("celsius", "fahrenheit") if command.cues.has("unit", unit)), None)
        given = {
            "about": self.about,
            "state": state,
            "every": state and not form and says_all,
            "ask": form,
            "unit": unit,
        }
        what: dict[str, Any] = {name: value for name, value in given.items() if value}
        listed = index.listed(devices)
        if len(listed) > 1:
            first = listed[0]
            kinds = ["temperature"] if mention.thing == "thermometer" else [first.kind.value, first.device_class or ""]
            for kind in kinds:
                of_kind = index.having("kind", kind) | index.having("class", kind)
                if room := room_of(
                    devices, index.being("thermometer") if kind == "temperature" else of_kind, mention, where
                ):
                    return [Call("get_state", {"kind": kind, **what, "room": room})]
            if mention.thing == "everything" or len(listed) > _MOST_ASKED_ONE_BY_ONE:
                places = [place for term in mention.places for place in index.places(term)]
                room = places[0] if len(places) == 1 else where.area if mention.has("here") else None
                wider = {"kind": kinds[0]} if all(device.kind is first.kind for device in listed) else {}
                return [Call("get_state", {**wider, **what, "room": room or WHOLE_HOME})]
        return [Call("get_state", address_of(device, index.everything, index) | what) for device in listed]

    def _in_their_terms(self, devices: Devices) -> str | None:
        """One word may mean "on", "open" or "unlocked", by the device."""
        index = self.where.index
        if self.state in ("open", "closed") and not devices & index.of_kinds(_BY_STATE["open"]):
            if devices & index.having("kind", Kind.LOCK):
                return "unlocked" if self.state == "open" else "locked"
            return "on" if self.state == "open" else "off"
        return self.state
