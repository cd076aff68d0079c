"""Smoke, gas, leaks and cries for help. Each rings in every room until someone says stop."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

from housecall.functions.readings import roles_in
from housecall.languages.language import Language, phrase
from housecall.schedules.ringer import Ringer
from housecall.schedules.schedules import Schedules
from housecall.store.schedules import Entry
from housecall_devices.device import Device, Kind, Trait
from housecall_devices.home import Home

HELP = "help"
_HAZARDS = {"smoke": "smoke", "gas": "gas", "carbon_monoxide": "carbon_monoxide", "moisture": "leak"}


@dataclass(frozen=True, slots=True)
class Alert:
    id: int
    kind: str  # a hazard, or `HELP`
    state: Literal["raised", "cleared", "stopped"]
    text: str
    room: str | None
    device: str | None = None
    is_relayed: bool = False  # another daemon raised it


class Alerts:
    def __init__(self, home: Home, ringer: Ringer, schedules: Schedules, language: Language) -> None:
        self.watchers: list[Callable[[Alert], None]] = []
        self.ringing: dict[int, Alert] = {}
        self._home, self._ringer, self._schedules, self._language = home, ringer, schedules, language
        self._detecting: dict[str, Alert] = {}  # by device, whether it still rings or not
        ringer.watchers.append(self._note_silence)

    def note(self, device: Device, is_news: bool = False) -> None:
        """Smoke is smoke, even if it was reported before the start."""
        if device.kind is not Kind.BINARY_SENSOR or not (hazard := _HAZARDS.get(device.device_class or "")):
            return
        is_detected = self._home.state(device).get(Trait.VALUE)
        if is_detected is False and (alert := self._detecting.pop(device.id, None)):
            self._clear(alert, self._words(f"cleared.{hazard}", device))
        elif is_detected and device.id not in self._detecting and self._is_believed(device, hazard):
            words = self._words(f"detected.{hazard}", device)
            earlier = (one.id for one in self.ringing.values() if (one.device, one.room) == (device.name, device.room))
            key = next(earlier, None) or self._schedules.new_id()
            self._detecting[device.id] = self._raise(Alert(key, hazard, "raised", words, device.room, device.name))

    def call_for_help(self, room: str | None, is_relayed: bool = False) -> Alert:
        words = self._language.say(phrase("alert.help_in" if room else "alert.help", room=room))
        same = (one.id for one in self.ringing.values() if (one.kind, one.room) == (HELP, room))
        return self._raise(
            Alert(next(same, None) or self._schedules.new_id(), HELP, "raised", words, room, None, is_relayed)
        )

    def silence(self) -> None:
        """Somebody has said stop to another daemon."""
        if self.ringing:
            self.ringing.clear()
            self._ringer.stop()

    def _is_believed(self, device: Device, hazard: str) -> bool:
        """Rain and soil are meant to be wet."""
        is_outdoors = hazard == "leak" and "outdoors" in roles_in(device.name, "sensor")
        return self._home.is_available(device) and not is_outdoors

    def _words(self, key: str, device: Device) -> str:
        where = phrase("alert.in", room=device.room) if device.room else phrase("alert.at", device=device.spoken_name)
        return self._language.say_all([phrase(key, where=where)])

    def _raise(self, alert: Alert) -> Alert:
        self.ringing[alert.id] = alert
        self._ringer.start_first(self._entry(alert), is_endless=True)
        self._tell(alert)
        return alert

    def _clear(self, alert: Alert, words: str) -> None:
        """Whoever slept through it must still hear of it, so it rings on for as long as an alarm would."""
        alert = replace(alert, state="cleared", text=words)
        if alert.id in self.ringing:
            self.ringing[alert.id] = alert
            self._ringer.start_first(self._entry(alert), is_endless=False)
        self._tell(alert)

    def _note_silence(self) -> None:
        for key in self.ringing.keys() - {entry.id for entry in self._ringer.ringing}:
            self._tell(replace(self.ringing.pop(key), state="stopped"))

    def _entry(self, alert: Alert) -> Entry:
        now = self._schedules.clock.now()
        return Entry(id=alert.id, kind="alert", label=alert.text, rule="in 0s", due=now, area=alert.room)

    def _tell(self, alert: Alert) -> None:
        for watcher in self.watchers:
            watcher(alert)
