"""From the arguments of `add_automation` to an automation that has passed the guard."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from housecall.automations.triggers import can_tell
from housecall.automations.wording import AutomationWording
from housecall.calls.call import Call
from housecall.calls.evidence import Evidence
from housecall.calls.function import Function
from housecall.calls.refusal import Refusal
from housecall.calls.when import When
from housecall.conversation.replies.reports import describe_calls
from housecall.functions.described import DescribedTool
from housecall.functions.plugs import parts_of, power_sensor
from housecall.functions.readings import converted, is_a_meter, name_of_the_measured
from housecall.functions.states import LOCKING, active_word
from housecall.functions.user_functions import UserFunction
from housecall.guard.guard import Cleared, Guard, Refused
from housecall.guard.targets import Targets
from housecall.languages.language import Language, Phrase, in_every_language, phrase
from housecall.languages.lexicon import nouns
from housecall.languages.text import tokens
from housecall.schedules.clock import Clock
from housecall.schedules.steps import step_of
from housecall.schedules.wording import Wording, length
from housecall.settings.alerts import AutomationSettings
from housecall.store.automations import COMPARISONS, Automation, DelayedStep, Event, Trigger
from housecall_devices.device import SENSORS, Device, Kind, Trait
from housecall_devices.home import Home

LONGEST_S = 7 * 86400
_DONE_AT_ONCE = {"kettle", "coffee", "toaster", "microwave"}
_AT_ONCE_S = 15
# One word may mean "on", "open" or "unlocked", by the device.
_STARTS: tuple[Event, ...] = ("open", "on", "unlocked", "detected", "running")
_ENDS: tuple[Event, ...] = ("closed", "off", "locked", "clear", "done")


class DraftStep(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)

    name: str = Field(description="Of a function")
    arguments: dict[str, Any] = {}
    delay: int = Field(0, ge=0, le=LONGEST_S, description="Seconds to wait first")
    until: str | None = Field(None, description='When to put the devices back: "in 300s" or "07:00"')


@dataclass(frozen=True, slots=True)
class Draft:
    automation: Automation
    remark: Phrase | None  # where it watches for less than was asked


@dataclass(frozen=True, slots=True)
class Drafter:
    home: Home
    guard: Guard
    targets: Targets
    clock: Clock
    wording: AutomationWording
    language: Language
    settings: AutomationSettings

    def draft(self, asked: Mapping[str, Any], here: str | None) -> Draft:
        """Raises `Refusal`."""
        room = asked["room"] or here
        trigger, remark = self._trigger(asked, room)
        cleared = self._cleared(asked["calls"], room)
        locked = {order.device.id for one in cleared for order in one.orders if order.change.get(Trait.LOCKED)}
        if trigger.event == "locked" and locked == trigger.devices.keys():  # "when it closes", of a door's lock
            raise Refusal("cannot_watch", device=next(iter(trigger.devices.values())))
        label = self._label(cleared, asked["calls"])
        automation = Automation(
            id=0,
            title="",
            trigger=trigger,
            steps=tuple(
                DelayedStep(**dict(step_of(one)), delay=step.delay)
                for one, step in zip(cleared, asked["calls"], strict=True)
            ),
            label=self.language.say(label),
            labels=in_every_language(label) if label else {},
            room=room,
            tells=asked["tell"] or bool(asked["text"]) or not cleared,
            text=asked["text"],
            area=here,
            is_for_everyone=asked["everyone"],
            language=self.language.current.code,
            once=asked["once"],
            asked_for=(asked["event"], *asked["devices"]),
            made=self.clock.now(),
            ends=self.clock.next(self._time(asked["until"]), self.clock.now()) if asked["until"] else None,
        )
        return Draft(automation.but(title=self.wording.title(automation)), remark)

    def _trigger(self, asked: Mapping[str, Any], room: str | None) -> tuple[Trigger, Phrase | None]:
        named = [
            self.targets.find(lambda _: True, phrase("kind.such"), name, None, room)[0] for name in asked["devices"]
        ]
        sources = {device: found for device in named if (found := self._source(device, asked["event"]))}
        if not sources:
            raise Refusal("cannot_watch", device=named[0].spoken_name)
        events = [event for _, event in sources.values()]
        event = asked["event"] if asked["event"] in events else events[0]
        watched = {source: device for device, (source, own) in sources.items() if own == event}
        first = next(iter(watched))
        if (asked["value"] is None) == (event in COMPARISONS):
            raise Refusal("missing_value" if asked["value"] is None else "bad_value")
        rest_s = self._rest_s(watched[first]) if event == "done" and any(map(is_a_meter, watched)) else 0
        has_hours = asked["after"] or asked["before"]
        trigger = Trigger(
            devices={source.id: self._name(device, event) for source, device in watched.items()},
            event=event,
            value=converted(asked["value"] or 0, asked["unit"], first),
            seconds=asked["seconds"] or rest_s,
            hours=(self._hour(asked["after"]), self._hour(asked["before"])) if has_hours else None,
        )
        is_unmetered = asked["event"] == "done" and event == "off" and first.kind is Kind.SWITCH
        return trigger, phrase("automation.no_meter", device=first.spoken_name) if is_unmetered else None

    def _source(self, device: Device, event: Event) -> tuple[Device, Event] | None:
        """The device that tells of it, and the event in that device's terms."""
        if event in ("running", "done", "low") and not can_tell(device, event):
            parts = [*parts_of(device, self.home), *filter(None, [power_sensor(device, self.home)])]
            if part := min((one for one in parts if can_tell(one, event)), key=is_a_meter, default=None):
                return part, event
        if can_tell(device, event):
            return device, event
        alike = next((events for events in (_STARTS, _ENDS) if event in events and event not in LOCKING), ())
        is_a_state = active_word(device) or Trait.ACTIVITY in device.abilities
        return next(((device, other) for other in alike if is_a_state and can_tell(device, other)), None)

    def _name(self, device: Device, event: Event) -> str:
        is_its_sensor = event in ("running", "done") and device.kind in SENSORS
        return name_of_the_measured(device, self.home) if is_its_sensor else device.spoken_name

    def _rest_s(self, device: Device) -> int:
        """A washer soaks, but a kettle that has stopped is done. In doubt it waits."""
        things = {tags["thing"] for _, tags in nouns().cut(tokens(device.name)) if "thing" in tags}
        is_quick = things & _DONE_AT_ONCE
        return min(_AT_ONCE_S, self.settings.done_after_seconds) if is_quick else self.settings.done_after_seconds

    def _cleared(self, asked: Sequence[DraftStep], room: str | None) -> list[Cleared]:
        """As calls for later: that a lamp is off now is no reason not to dim it then."""
        calls = [
            Call(step.name, step.arguments, start=When(step.delay), end=self._time(step.until) if step.until else None)
            for step in asked
        ]
        cleared = []
        for verdict in self.guard.check(calls, room, Evidence()):
            if isinstance(verdict, Refused):
                raise Refusal("not_available", why=verdict.reason)
            if verdict.sensitive:
                raise Refusal("needs_a_person", what=describe_calls([verdict]))
            if not _may_be_a_step(verdict.function):
                raise Refusal("no_step", what=describe_calls([verdict]))
            if verdict.call.end and not verdict.orders:
                raise Refusal("not_for_a_while")
            cleared.append(verdict)
        return cleared

    def _label(self, cleared: Sequence[Cleared], asked: Sequence[DraftStep]) -> object:
        label: object = ""
        for one, step in reversed([*zip(cleared, asked, strict=True)]):
            what = describe_calls([one if one.orders else replace(one, call=replace(one.call, start=None))])
            end = Wording(self.clock, self.language).lasting(one.call.end)
            own = phrase(
                "automation.later" if step.delay else "when.what_now", what=what, end=end, length=length(step.delay)
            )
            label = phrase("turn.also", first=own, rest=label) if label else own
        return label

    def _hour(self, written: str | None) -> str:
        when = self._time(written or "00:00")
        if when != When(minute=when.minute, sun=when.sun):
            raise Refusal("no_time")
        return str(when)

    def _time(self, written: str) -> When:
        try:
            when = When.parse(written)
        except ValueError:
            raise Refusal("no_time") from None
        if when.repeats or self.clock.next(when, self.clock.now()) <= self.clock.now():
            raise Refusal("no_time" if when.repeats else "in_the_past")
        return when


def _may_be_a_step(function: Function | None) -> bool:
    """Not what changes plans, which might be another person's by then, nor an MCP server's tool."""
    is_of_mcp = isinstance(function, DescribedTool) and not isinstance(function, UserFunction)
    return function is not None and not is_of_mcp and not function.name.endswith(("_automation", "_schedule"))
