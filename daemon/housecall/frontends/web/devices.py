"""Devices as the page shows them."""

from typing import Any

from housecall.conversation.replies.playback import what_plays
from housecall.conversation.replies.wording import level
from housecall.frontends.web.controls import controls
from housecall.functions.states import ACTIVE, condition
from housecall.languages.language import Language, phrase
from housecall_devices.device import Device, State, Trait
from housecall_devices.home import Home

_PERCENTS = (Trait.BRIGHTNESS, Trait.SPEED, Trait.POSITION, Trait.HUMIDITY)
_PASSING = (Trait.TURN, Trait.URL, Trait.TRIGGER)


def _has_a_state(device: Device) -> bool:
    return any(ability.reported and trait not in _PASSING for trait, ability in device.abilities.items())


class DeviceChanges:
    def __init__(self, home: Home, language: Language) -> None:
        self._home, self._language = home, language
        self._shown: dict[str, tuple[Device, State, bool]] | None = None

    def since_last(self) -> dict[str, Any] | None:
        """The first time, all of them, with `whole` set."""
        home, before = self._home, self._shown
        now = self._shown = {
            device.id: (device, home.state(device), home.is_available(device)) for device in home.devices
        }
        changed = [self._described(*shown) for key, shown in now.items() if not before or before.get(key) != shown]
        gone = [key for key in before or () if key not in now]
        return (
            {"whole": before is None, "changed": changed, "gone": gone} if before is None or changed or gone else None
        )

    def _described(self, device: Device, state: State, is_available: bool) -> dict[str, Any]:
        word = condition(device, state)
        return {
            "id": device.id,
            "name": device.name,
            "room": device.room,
            "aliases": device.aliases,
            "kind": device.kind,
            "class": device.device_class,
            "available": is_available,
            "lit": is_available and word in ACTIVE,
            "summary": self._summary(device, state, word) if is_available else self._say("page.offline"),
            "state": state,
            "controls": controls(device, self._language),
        }

    def _summary(self, device: Device, state: State, word: str | None) -> str:
        told = [self._say(f"state.{word}")] if word else []
        if word == "on" and Trait.MODE in state:
            told = [self._language.say(level(device, Trait.MODE, state[Trait.MODE]))]
        if word in ("on", "open"):
            told += [f"{value:.0f}%" for trait in _PERCENTS if isinstance(value := state.get(trait), int | float)]
        if word in ("playing", "paused") and (what := what_plays(state)):
            told.append(self._language.say(what))
        for trait in (Trait.TEMPERATURE, Trait.ANGLE, Trait.VALUE):
            if trait in state and not isinstance(state[trait], bool):
                unit = device.abilities[trait].unit if trait in device.abilities else None
                told.append(f"{self._language.say(state[trait]):.100} {unit or ''}".strip())
        if not told:
            return self._say("page.unknown") if _has_a_state(device) else ""
        return " · ".join([self._language.join(told[:1]) if word else told[0], *told[1:]])

    def _say(self, key: str) -> str:
        return self._language.say_all([phrase(key)])
