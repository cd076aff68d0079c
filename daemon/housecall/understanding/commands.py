"""From frames to calls. If any frame of a sentence fails, none is acted on."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Literal

from housecall.calls.call import WHOLE_HOME, Call
from housecall.functions.device_function import Subject
from housecall.functions.power import in_everything
from housecall.languages.language import Phrase, phrase
from housecall.understanding import misses
from housecall.understanding.addressing import addresses, room_of
from housecall.understanding.effects import Effects, Incomplete, Intent
from housecall.understanding.frames import Frame
from housecall.understanding.implication import implied_things
from housecall.understanding.index import Devices, union
from housecall.understanding.meaning import Act, Ask, Pending
from housecall.understanding.mentions import Mention, mention_of
from housecall.understanding.parts import NOMINAL, PLACES, implicit
from housecall.understanding.plans import plan
from housecall.understanding.targets import Ambiguous, candidates, chosen
from housecall.understanding.verdict import Halt, Scene, Verdict, declined, not_understood
from housecall_devices.device import Kind

_OPPOSITES = (("turn_on", "turn_off"), ("open_", "close_"), ("lock_", "unlock_"), ("start_", "stop_"))


@dataclass(slots=True)
class Commands:
    frames: tuple[Frame, ...]
    scene: Scene
    topical: Devices  # what "it" means, which moves along with the frames
    calls: list[Call] = field(default_factory=list)
    _touched: dict[str, Devices] = field(default_factory=dict)
    _position: int = 0
    _mention: int = 0

    def verdict(self) -> Verdict:
        """Raises `Halt` where there is something to ask, or nothing to do."""
        for self._position, frame in enumerate(self.frames):
            found = 0
            for self._mention, mention in enumerate(frame.mentions or self._borrowed(frame)):
                found |= self._serve(frame, mention)
            self.topical = found
        for one, other in _OPPOSITES:
            if self._touched_by(one) & self._touched_by(other):
                return replace(not_understood("it asks for opposites"), veto="a contradiction")
        if not self.calls:
            return declined("miss.nothing_left", "every device was left out")
        return Verdict(Act(tuple(self.calls)), "every word is explained", union(self._touched.values()))

    def _touched_by(self, prefix: str) -> Devices:
        return union(devices for name, devices in self._touched.items() if name.startswith(prefix))

    def _borrowed(self, frame: Frame) -> tuple[Mention, ...]:
        """The first frame of "turn on and dim the lights" takes the target of the next."""
        following = self.frames[1].mentions if self._position == 0 and len(self.frames) > 1 else ()
        return following if following and not implied_things(frame, Mention())[:1] in (("vacuum",), ("lock",)) and not frame.has("implied", "trait") else (Mention(),)

    def _serve(self, frame: Frame, mention: Mention) -> Devices:
        index = self.scene.index
        mention, found = self._find(frame, mention)
        if mention.thing == "everything":
            return self._serve_everything(frame, mention, found)
        found = self._choose(frame, mention, found)
        for kind in Kind:
            if devices := found & index.having("kind", kind):
                self._add(self._intents(kind, devices, frame, mention), devices, kind, mention)
        return found

    def _find(self, frame: Frame, mention: Mention) -> tuple[Mention, Devices]:
        """The first reading of a mention that fits a device, and the devices."""
        readings = list(self._readings(frame, mention))
        for reading in readings:
            if found := candidates(reading, self.scene, lambda devices, m=reading: self._able(devices, frame, m)):  # type: ignore[misc]
                return reading, found
        if readings and not (readings[-1].has("recalled") and not mention.parts):
            self._offer_the_only_thermostat(frame, readings[0])
            raise Halt(misses.miss(readings[0] if len(readings) == 1 or not readings[0].has("recalled") else readings[1], self.scene))
        if frame.is_decisive and (frame.has("verb") or mention.parts) and frame.has("action", "step", "amount"):
            raise self._asking(phrase("ask.device"), "target")
        raise Halt(not_understood("no device is named or implied"))

    def _readings(self, frame: Frame, mention: Mention) -> Iterator[Mention]:
        index, topical = self.scene.index, self.topical
        if mention.has("other") and topical:
            yield self._the_other(mention)
            return
        if mention.head or mention.among is not None or mention.has("unknown"):
            roams = mention.thing == "vacuum" or frame.implied == "vacuum" or bool(mention.head and (mention.head.get("name") or 0) & index.being("vacuum"))
            yield mention
            if roams and mention.places and all(map(index.places, mention.places)):
                yield replace(mention, parts=tuple(part for part in mention.parts if part not in mention.places))
            return
        if mention.descriptions:
            yield mention
        is_unplaced = not mention.has(*NOMINAL, "here", "home", "all")
        if is_unplaced and topical and (mention.has("pronoun") or not frame.has("complaint", "implied") or self._position):
            yield mention_of(topical)
        for word in implied_things(frame, mention):
            noun = implicit(thing=word, **({"plural": True} if word == "lock" and not frame.has("pronoun") and _only_locks(frame) else {}))
            yield mention.plus(noun)
            if word in ("vacuum", "coffee") and all(map(index.places, mention.places)):  # it serves any room
                yield Mention((*(part for part in mention.parts if not part.any(PLACES | {"here", "home"})), noun))

    def _the_other(self, mention: Mention) -> Mention:
        index, topical = self.scene.index, self.topical
        if not mention.head:
            lamps = index.being("lamp")
            mention = mention.plus(implicit(thing="lamp")) if topical & lamps and not mention.has("plural") and lamps & ~topical else mention.like(mention_of(topical), index)
        room = index.listed(topical & -topical)[0].room
        among = index.everything & ~topical
        same_room = candidates(replace(mention, among=among & index.within(room)), self.scene, lambda devices: devices)
        return replace(mention, among=same_room if same_room and not mention.has("all", "home") else among)

    def _able(self, devices: Devices, frame: Frame, mention: Mention) -> Devices:
        """Those that the words fit outright, or failing any, those for which a value could be asked."""
        index, fitting, incomplete = self.scene.index, 0, 0
        if mention.thing == "everything":
            return devices if plan(None, Effects(frame, index.listed(devices), index.home)) else 0
        for kind in Kind:
            if of_kind := devices & index.having("kind", kind):
                try:
                    fitting |= of_kind if plan(kind, Effects(frame, index.listed(of_kind), index.home, mention.thing)) else 0
                except Incomplete:
                    incomplete |= of_kind
        covers = fitting & index.having("kind", Kind.COVER)
        return covers if covers and mention.has("name") and not mention.has("recalled") else fitting or incomplete

    def _choose(self, frame: Frame, mention: Mention, found: Devices) -> Devices:
        left_out = self._left_out(frame, mention)
        try:
            nearby = chosen(mention, found, self.scene)
        except Ambiguous as doubt:
            rest = doubt.choices & ~left_out
            if rest and (not rest & (rest - 1) or left_out and mention.has("plural")):
                return rest
            raise self._asking(misses.which(rest or doubt.choices, self.scene), "target", rest or doubt.choices) from None
        if not nearby:
            raise Halt(misses.miss(mention, self.scene))
        is_about_the_home = left_out & found and not left_out & nearby and mention.has("plural") and not mention.has("here", *PLACES)
        return (found if is_about_the_home else nearby) & ~left_out

    def _left_out(self, frame: Frame, target: Mention) -> Devices:
        left_out = 0
        for exception in frame.exceptions:
            if exception.head is None and not exception.has("unknown"):
                exception = exception.plus(implicit(thing="everything")) if exception.has(*NOMINAL) else exception
            found = candidates(exception, self.scene, lambda devices: devices)
            if exception.has("here") and not exception.has(*NOMINAL):
                found = self.scene.here
            if not found:
                raise Halt(misses.miss(exception, self.scene))
            left_out |= found
        return left_out

    def _serve_everything(self, frame: Frame, mention: Mention, found: Devices) -> Devices:
        index = self.scene.index
        found &= self.scene.here if mention.has("here") and not mention.places else found
        left_out = self._left_out(frame, mention)
        [(name, _)] = plan(None, Effects(frame, index.listed(found), index.home)) or [("", {})]
        included = index.of(device for device in index.listed(found) if in_everything(Subject(device, index.home.state(device))))
        is_whole = found == index.everything and not mention.places and not mention.has("here")
        room = WHOLE_HOME if is_whole else found and room_of(found, index.everything, mention, self.scene)
        if room and not left_out:
            self.calls.append(Call(name, {"room": room}))
            self._touched[name] = self._touched.get(name, 0) | included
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
            return plan(kind, Effects(frame, index.listed(devices), index.home, word))
        except Incomplete as lack:
            frames = list(self.frames)
            if not frame.mentions or mention.has("recalled"):
                frames[self._position] = replace(frame, mentions=(mention_of(devices),))
            self.frames = tuple(frames)
            raise self._asking(phrase(f"ask.{lack.key}", devices=misses.names(devices, self.scene)), "effect", devices) from None

    def _add(self, intents: list[Intent], devices: Devices, kind: Kind, mention: Mention) -> None:
        for address in addresses(devices, kind, mention, self.scene):
            for name, arguments in intents:
                call = Call(name, arguments | address)
                if self.calls and self.calls[-1].name == name and self._touched.get(name) == devices and not _target(self.calls[-1]).items() ^ address.items() and "by" not in arguments and "angle" not in arguments:
                    self.calls[-1] = Call(name, {**self.calls[-1].arguments, **call.arguments})  # "on, and at fifty"
                else:
                    self.calls.append(call)
        for name, _ in intents:
            self._touched[name] = self._touched.get(name, 0) | devices

    def _offer_the_only_thermostat(self, frame: Frame, mention: Mention) -> None:
        """A thermostat in the hall may well heat the bedroom, but that is for its owner to say."""
        index = self.scene.index
        only = index.having("kind", Kind.CLIMATE)
        is_elsewhere = mention.thing in ("thermostat", "heating") and mention.places and all(map(index.places, mention.places))
        if is_elsewhere and only and not only & (only - 1) and self._able(only, frame, mention):
            raise self._asking(phrase("ask.meant", devices=misses.names(only, self.scene)), "yes", only)

    def _asking(self, question: Phrase, wants: Literal["target", "effect", "yes"], choices: Devices = 0) -> Halt:
        index = self.scene.index
        ids = tuple(device.id for device in index.listed(choices))
        pending = Pending(self.frames, self._position, wants, ids, self._mention, index.revision)
        return Halt(Verdict(Ask(question), f"the {wants} is not clear" if wants != "yes" else "a guess", choices, f"an unclear {wants}", pending=pending))


def _only_locks(frame: Frame) -> bool:
    return all(part.get("action") == "lock" for part in frame.effects)


def _target(call: Call) -> dict[str, object]:
    return {name: value for name, value in call.arguments.items() if name in ("device", "room")}
