"""From frames to calls. If any frame of a sentence is not understood, none is acted on."""

from dataclasses import dataclass, field, replace
from functools import partial
from itertools import pairwise
from typing import Any, Literal

from housecall.calls.call import WHOLE_HOME, Call
from housecall.functions.device_function import Subject
from housecall.functions.power import in_everything
from housecall.languages.language import Phrase, phrase
from housecall.languages.numbers import tidy
from housecall.understanding.meaning import Act, Ask, Pending
from housecall.understanding.rules.declining import misses
from housecall.understanding.rules.frames.frame import Frame
from housecall.understanding.rules.frames.mentions import Mention, mention_of
from housecall.understanding.rules.home.index import Devices, union
from housecall.understanding.rules.planning.effects import Effects, Incomplete, Intent
from housecall.understanding.rules.planning.plans import plan
from housecall.understanding.rules.targeting.addressing import Address, addresses, room_of
from housecall.understanding.rules.targeting.implication import implied_things, readings_of
from housecall.understanding.rules.targeting.targets import Ambiguous, candidates, chosen, here_or_there
from housecall.understanding.rules.verdict import Halt, Scene, Verdict, Why, declined, not_understood
from housecall.understanding.rules.words.parts import NOMINAL, PLACES, implicit, values
from housecall_devices.device import Kind

_OPPOSITES = (("turn_on", "turn_off"), ("open_", "close_"), ("lock_", "unlock_"), ("start_", "stop_"))
_UNCLEAR: dict[str, Why] = {"target": "unclear_target", "effect": "unclear_effect", "yes": "guess"}


@dataclass(frozen=True, slots=True)
class _Step:
    name: str
    arguments: dict[str, Any]
    devices: Devices
    addresses: list[Address]


@dataclass(slots=True)
class Commands:
    frames: tuple[Frame, ...]
    scene: Scene
    topical: Devices  # what "it" means, which moves along with the frames
    _steps: list[_Step] = field(default_factory=list)
    _plans: dict[tuple[int, Devices, str | None], list[Intent]] = field(default_factory=dict)
    _position: int = 0
    _mention: int = 0

    def verdict(self) -> Verdict:
        """Raises `Halt` where there is something to ask, or nothing to do."""
        for position, frame in enumerate(self.frames):
            found = 0
            for number, mention in enumerate(frame.mentions or self._borrowed(position)):
                self._position, self._mention = position, number
                found |= self._serve(frame, mention)
            self.topical = found
        if self._tints_twice() or (len(self._steps) > 1 and (self._steps_both_ways() or self._undoes_itself())):
            return replace(not_understood("opposites"), veto="opposites")
        calls = tuple(Call(step.name, step.arguments | address) for step in self._steps for address in step.addresses)
        if not calls:
            return declined("miss.nothing_left", "nothing_left")
        return Verdict(Act(calls), "whole", self._touched_by(""))

    def offer(self, devices: Devices) -> Verdict:
        """The command runs after a yes."""
        return self._asking(phrase("ask.change", devices=misses.names(devices, self.scene)), "yes", devices).verdict

    def _undoes_itself(self) -> bool:
        return any(self._touched_by(one) & self._touched_by(other) for one, other in _OPPOSITES)

    def _tints_twice(self) -> bool:
        """A light shows a colour or a shade of white, so one of the two would be lost."""
        coloured = union(step.devices for step in self._steps if step.arguments.get("color", "white") != "white")
        return any(
            step.devices & coloured and ("kelvin" in step.arguments or step.name == "adjust_color_temperature")
            for step in self._steps
            if "color" in step.arguments or "by" in step.arguments
        )

    def _steps_both_ways(self) -> bool:
        return any(
            one.name == other.name
            and one.devices & other.devices
            and one.arguments.get("by", 0) * other.arguments.get("by", 0) < 0
            for one, other in pairwise(self._steps)
        )

    def _touched_by(self, prefix: str) -> Devices:
        return union(step.devices for step in self._steps if step.name.startswith(prefix))

    def _borrowed(self, position: int) -> tuple[Mention, ...]:
        """The first frame of "turn on and dim the lights" takes the target of the next."""
        is_open = position == 0 and len(self.frames) > 1 and not implied_things(self.frames[0], Mention())
        return (is_open and self.frames[1].mentions) or (Mention(),)

    def _serve(self, frame: Frame, mention: Mention) -> Devices:
        mention, found = self._find(frame, mention)
        if mention.thing == "everything":
            return self._serve_everything(frame, mention, found)
        found = self._choose(frame, mention, found)
        for kind, devices in self.scene.index.by_kind(found):
            self._add(self._intents(kind, devices, frame, mention), devices, kind, mention)
        return found

    def _find(self, frame: Frame, mention: Mention) -> tuple[Mention, Devices]:
        """The first reading of a mention that fits a device, and the devices."""
        readings = list(readings_of(frame, mention, self.scene, self.topical, follows=self._position > 0))
        for reading in readings:
            if found := candidates(reading, self.scene, partial(self._able, frame=frame, mention=reading)):
                return reading, found
        if readings and not (readings[-1].has("recalled") and not mention.parts):
            self._offer_the_only_thermostat(frame, readings[0])
            raise Halt(
                misses.miss(
                    readings[0] if len(readings) == 1 or not readings[0].has("recalled") else readings[1], self.scene
                )
            )
        if frame.is_decisive and (frame.has("verb") or mention.parts) and frame.has("action", "step", "amount"):
            raise self._asking(phrase("ask.device"), "target")
        raise Halt(not_understood("no_target"))

    def _able(self, devices: Devices, frame: Frame, mention: Mention) -> Devices:
        """Those that the words fit outright, or failing any, those for which a value could be asked."""
        index, fitting, incomplete = self.scene.index, 0, 0
        if mention.thing == "everything":
            return devices if plan(None, Effects(frame, index.listed(devices), index.home)) else 0
        for kind, of_kind in index.by_kind(devices):
            try:
                fitting |= of_kind if self._plan(kind, of_kind, frame, mention.thing) else 0
            except Incomplete:
                incomplete |= of_kind
        covers = fitting & index.having("kind", Kind.COVER)
        if not (covers and mention.has("name")) or mention.has("recalled"):
            return fitting or incomplete
        is_switched = not {"on", "off"}.isdisjoint(values(frame.effects, "action"))
        return (is_switched and fitting & ~covers) or covers

    def _choose(self, frame: Frame, mention: Mention, found: Devices) -> Devices:
        left_out = self._left_out(frame, mention)
        try:
            nearby = chosen(mention, found, self.scene)
        except Ambiguous as doubt:
            rest = doubt.choices & ~left_out
            if rest and (not rest & (rest - 1) or (left_out and mention.has("plural"))):
                return rest
            raise self._asking(
                misses.which(rest or doubt.choices, self.scene), "target", rest or doubt.choices
            ) from None
        if not nearby:
            raise Halt(misses.miss(mention, self.scene))
        names_a_room = any(exception.places for exception in frame.exceptions)
        is_about_the_home = (
            left_out & found
            and (names_a_room or not (left_out & nearby and nearby & ~left_out))
            and mention.has("plural")
            and not mention.has("here", *PLACES)
        )
        return (found if is_about_the_home else nearby) & ~left_out

    def _left_out(self, frame: Frame, target: Mention) -> Devices:
        left_out = 0
        for exception in frame.exceptions:
            if exception.head is None and not exception.has("unknown"):
                exception = exception.plus(implicit(thing="everything")) if exception.has(*NOMINAL) else exception
            found = candidates(exception, self.scene)
            if exception.has("here") and not exception.has(*NOMINAL):
                found = self.scene.here
            if not found:
                raise Halt(misses.miss(exception, self.scene))
            left_out |= self.scene.index.with_members(found)
        return left_out

    def _serve_everything(self, frame: Frame, mention: Mention, found: Devices) -> Devices:
        index = self.scene.index
        found &= self.scene.here if mention.has("here") and not mention.places else found
        left_out = self._left_out(frame, mention)
        [(name, _)] = plan(None, Effects(frame, index.listed(found), index.home)) or [("", {})]
        included = index.of(
            device for device in index.listed(found) if in_everything(Subject(device, index.home.state(device)))
        )
        if rivals := here_or_there(mention, included & ~left_out, self.scene):
            raise self._asking(misses.which(rivals, self.scene), "target", rivals)
        is_whole = found == index.everything & ~index.groups and not mention.places and not mention.has("here")
        room = WHOLE_HOME if is_whole else found and room_of(found, index.everything, mention, self.scene)
        if room and not left_out:
            self._steps.append(_Step(name, {}, included, [{"room": room}]))
            return included
        for kind in (Kind.LIGHT, Kind.FAN, Kind.CLIMATE, Kind.SWITCH):
            if devices := included & ~left_out & index.having("kind", kind):
                self._add(self._intents(kind, devices, frame, mention), devices, kind, mention)
        return included & ~left_out

    def _intents(self, kind: Kind, devices: Devices, frame: Frame, mention: Mention) -> list[Intent]:
        index = self.scene.index
        # The word tells heating from cooling only where the device is not called by it.
        word = None if mention.thing in ("cooler", "heater") and devices & index.being(mention.thing) else mention.thing
        try:
            return self._plan(kind, devices, frame, word)
        except Incomplete as lack:
            frames = list(self.frames)
            if not frame.mentions or mention.has("recalled"):
                frames[self._position] = replace(frame, mentions=(mention_of(devices),))
            self.frames = tuple(frames)
            raise self._asking(
                phrase(f"ask.{lack.key}", devices=misses.names(devices, self.scene)), "effect", devices
            ) from None

    def _plan(self, kind: Kind, devices: Devices, frame: Frame, word: str | None) -> list[Intent]:
        """A plan is first made to see whether it fits, and is then wanted again."""
        if (key := (self._position, devices, word)) not in self._plans:
            index = self.scene.index
            self._plans[key] = plan(kind, Effects(frame, index.listed(devices), index.home, word))
        return self._plans[key]

    def _add(self, intents: list[Intent], devices: Devices, kind: Kind, mention: Mention) -> None:
        for name, arguments in intents:
            arguments = {key: tidy(value) if isinstance(value, float) else value for key, value in arguments.items()}
            previous = self._steps[-1] if self._steps else None
            is_absolute = not arguments.keys() & {"by", "angle"}
            if previous and (previous.name, previous.devices) == (name, devices) and is_absolute:
                clashes = any(previous.arguments.get(key, value) != value for key, value in arguments.items())
                if clashes and not self.frames[self._position].has("corrects", "instead"):  # "red and blue"
                    raise Halt(replace(not_understood("opposites"), veto="opposites"))
                previous.arguments.update(arguments)  # "turn it on and make it red"
            else:
                self._steps.append(_Step(name, arguments, devices, addresses(devices, kind, mention, self.scene)))

    def _offer_the_only_thermostat(self, frame: Frame, mention: Mention) -> None:
        """A thermostat in the hall may well heat the bedroom, but that is for its owner to say."""
        index = self.scene.index
        only = index.having("kind", Kind.CLIMATE)
        is_elsewhere = (
            mention.thing in ("thermostat", "heating") and mention.places and all(map(index.places, mention.places))
        )
        if is_elsewhere and only and not only & (only - 1) and self._able(only, frame, mention):
            raise self._asking(phrase("ask.meant", devices=misses.names(only, self.scene)), "yes", only)

    def _asking(self, question: Phrase, wants: Literal["target", "effect", "yes"], choices: Devices = 0) -> Halt:
        index = self.scene.index
        ids = tuple(device.id for device in index.listed(choices))
        pending = Pending(self.frames, self._position, wants, ids, self._mention, index.revision)
        return Halt(Verdict(Ask(question), _UNCLEAR[wants], choices, _UNCLEAR[wants], pending=pending))
