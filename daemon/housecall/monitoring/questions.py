"""Which batteries are low, what is offline, when a device last changed, and how much power is being used."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, get_args

from housecall.calls.call import WHOLE_HOME
from housecall.calls.method_tool import Method, MethodTool
from housecall.calls.tool import Asker, Result
from housecall.conversation.replies.reports import outage
from housecall.conversation.replies.surveys import are, not_known
from housecall.conversation.replies.wording import counted, names
from housecall.functions.readings import drawn, is_a_meter, is_low, name_of_the_measured, number, roles_in
from housecall.functions.states import ACTIVE
from housecall.guard.targets import Targets
from housecall.languages.language import Language, Phrase, and_more, phrase
from housecall.languages.lexicon import lexicon
from housecall.languages.text import tokens
from housecall.monitoring.changes import ChangeLog, state_of
from housecall.schedules.clock import Clock
from housecall.schedules.wording import Wording, length
from housecall_devices.device import Device, Kind
from housecall_devices.switchboard import Switchboard

_MOST_TOLD = 6
Reached = Literal["on", "off", "open", "closed", "locked", "unlocked", "detected", "clear", "cleaning"]


@dataclass(frozen=True, slots=True)
class HouseQuestions:
    """Each public method is a tool, which its docstring describes."""

    switchboard: Switchboard
    targets: Targets
    changes: ChangeLog
    clock: Clock
    wording: Wording
    language: Language

    async def list_low_batteries(self, room: str = "") -> Result:
        """Tell which batteries are low.

        Args:
            room: Leave it out for the whole home.
        """
        home = self.switchboard.home
        batteries = self._in(room, lambda device: device.device_class == "battery", "house.battery")
        verdicts = {device: is_low(device, home.state(device)) for device in batteries}
        levels = {device: number(device, home.state(device)) for device, verdict in verdicts.items() if verdict}
        told = [
            phrase("house.low" if level is None else "house.low_at", device=names([device]), level=round(level or 0))
            for device, level in sorted(levels.items(), key=lambda one: one[1] or 0)
        ]
        unknown = [device for device, verdict in verdicts.items() if verdict is None]
        if not told and len(unknown) < len(batteries):
            told = [phrase("house.none_known_low" if unknown else "house.none_low")]
        return self._reply([*told[:_MOST_TOLD], *and_more("answer.more", told, _MOST_TOLD), *not_known(unknown, ())])

    async def list_offline_devices(self, room: str = "", kind: Kind | None = None) -> Result:
        """Tell which devices are offline.

        Args:
            room: Leave it out for the whole home.
            kind: Leave it out for all.
        """
        home = self.switchboard.home
        devices = self._in(room, lambda device: kind in (None, device.kind), f"kind.{kind or 'such'}")
        gone = {device.id: device for device in devices if not home.is_available(device)}
        outages = list(map(outage, self.switchboard.outages(devices)))
        if offline := [device for device in gone.values() if device.part_of not in gone]:
            return self._reply([counted("outcome.offline", offline), *outages])
        return self._reply(outages or [phrase("house.none_offline")])

    async def get_last_change(self, asker: Asker, device: str, state: Reached | None = None) -> Result:
        """Tell when a device last opened, closed, came on or otherwise changed.

        Args:
            device: Its name.
            state: What it changed to. Leave it out for its latest change.
        """
        [found] = self.targets.find(lambda _: True, phrase("kind.such"), device, None, asker.area)
        home, last = self.switchboard.home, self.changes.known.get(found.id)
        word = state or (last.state if last else None)
        now = state_of(found, home) if home.is_available(found) else None
        present = are({found: now}) if now and (now != word or now in ACTIVE) else []
        if not (last and word and (at := last.times.get(word))):
            return self._reply(
                [phrase("house.not_seen", device=found.spoken_name), *(are({found: now}) if now else [])]
            )
        ago = self.clock.now() - at
        recent = length(max(ago, 1) if ago < 60 else ago // 60 * 60)
        when = phrase("house.ago", length=recent, time=self.wording.time(self.clock.local(at)))
        key = f"last.{word if word in get_args(Reached) else 'other'}"
        what = phrase(key, device=found.spoken_name, when=when if ago < 6 * 3600 else self._day_of(at))
        return self._reply([what, *present])

    async def get_power_use(self, room: str = "") -> Result:
        """Tell how much power is being used now, and by what most.

        Args:
            room: Leave it out for the whole home.
        """
        home = self.switchboard.home
        meters = self._in(
            room, lambda one: is_a_meter(one) and "source" not in roles_in(one.name, "sensor"), "house.meter"
        )
        read = {
            one: watts
            for one in meters
            if home.is_available(one) and (watts := drawn(one, home.state(one))) is not None
        }
        mains = {one: watts for one, watts in read.items() if "mains" in roles_in(one.name, "sensor")}
        plugs = {one: watts for one, watts in read.items() if one not in mains}
        told = []
        if mains and not room:  # it already counts the others
            told.append(phrase("house.uses", watts=round(max(mains.values()))))
        elif len(plugs) > 1:
            told.append(phrase("house.meters_read", count=len(plugs), watts=round(sum(plugs.values()))))
        if plugs and (not told or max(plugs.values()) >= 1):
            most = max(plugs, key=plugs.__getitem__)
            name = name_of_the_measured(most, home)
            key = "house.uses_most" if len(plugs) > 1 else "house.only_meter"
            told.append(phrase(key, device=name, watts=round(plugs[most])))
        return self._reply(
            [*told, *not_known([one for one in meters if one not in read], ())] or [phrase("house.only_mains")]
        )

    def _reply(self, told: list[Phrase]) -> Result:
        return Result(self.language.say_all(told))

    def _in(self, room: str, fits: Callable[[Device], bool], what: str) -> list[Device]:
        return self.targets.find(fits, phrase(what), None, room or WHOLE_HOME, None)

    def _day_of(self, instant: float) -> Phrase:
        moment = self.clock.local(instant)
        days = (self.clock.local().date() - moment.date()).days
        key = {0: "when.today", 1: "house.yesterday"}.get(days, "when.weekday" if days < 7 else "when.date")
        time = phrase("when.at", time=self.wording.time(moment))
        return phrase("when.on", day=self.wording.dated(key, moment.date()), time=time)


class HouseQuestion(MethodTool):
    def could_serve(self, text: str) -> bool:
        if self.name == "get_last_change":
            said = {role for _, tags in lexicon("events").cut(tokens(text)) for role in tags}
            return {"last", "event"} <= said
        return self.name in roles_in(text, "hint")


def tools_for(questions: HouseQuestions) -> list[HouseQuestion]:
    bodies: tuple[Method, ...] = (
        questions.list_low_batteries,
        questions.list_offline_devices,
        questions.get_last_change,
        questions.get_power_use,
    )
    return [HouseQuestion(body, read_only=True) for body in bodies]
