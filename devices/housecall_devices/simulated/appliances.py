"""Simulated devices. Each keeps its state in one JSON object, and obeys commands on topics below its own."""

import json
from dataclasses import dataclass, field
from typing import Any

from housecall_devices import units
from housecall_devices.driver import json_message
from housecall_devices.orders import Message

Table = dict[str, Any]

_AT_REST: dict[str, Table] = {
    "light": {"state": "OFF", "brightness": 80, "color_mode": "color_temp", "color_temp": 3000},
    "switch": {"state": "OFF"},
    "fan": {"state": "OFF", "speed": 1, "preset": "normal", "oscillation": "oscillate_off"},
    "cover": {"position": 0},
    "valve": {"state": "closed"},
    "lock": {"state": "LOCKED"},
    "climate": {"mode": "heat", "target": 20, "temperature": 19.5},
    "vacuum": {"state": "docked"},
    "mount": {"angle": 0},
}
_RESULTS: dict[str, dict[str, Table]] = {
    "cover": {"OPEN": {"position": 100}, "CLOSE": {"position": 0}, "STOP": {}},
    "valve": {"OPEN": {"state": "open"}, "CLOSE": {"state": "closed"}},
    "lock": {"LOCK": {"state": "LOCKED"}, "UNLOCK": {"state": "UNLOCKED"}},
    "vacuum": {
        "start": {"state": "cleaning"},
        "pause": {"state": "paused"},
        "stop": {"state": "idle"},
        "return_to_base": {"state": "docked"},
    },
    "scene": {"ON": {"state": "activated"}},
    "button": {"PRESS": {"state": "pressed"}},
}
_UNITS = {"brightness": "%", "position": "% open", "color_temp": " K", "target": " °C", "angle": "°"}


def _reads(key: str, topic: str, template: str) -> Table:
    return {topic: "~", template: f"{{{{ value_json.{key} }}}}"}


def _channel(key: str, name: str, template: str = "value") -> Table:
    return {f"{name}_command_topic": f"~/set/{key}"} | _reads(key, f"{name}_state_topic", f"{name}_{template}_template")


_COMMAND = {"command_topic": "~/set/state"}
_STATE = _reads("state", "state_topic", "value_template")
_CONFIGS: dict[str, Table] = {
    "light": {"schema": "json", "command_topic": "~/set", "state_topic": "~", "brightness_scale": 100}
    | {"supported_color_modes": ["color_temp", "rgb"], "color_temp_kelvin": True},
    "fan": _COMMAND
    | _reads("state", "state_topic", "state_value_template")
    | {"speed_range_max": 3, "preset_modes": ["normal", "sleep", "breeze"]}
    | _channel("speed", "percentage")
    | _channel("preset", "preset_mode")
    | _channel("oscillation", "oscillation"),
    "cover": _COMMAND
    | {"set_position_topic": "~/set/position"}
    | _reads("position", "position_topic", "position_template"),
    "climate": {"modes": ["off", "heat", "cool", "auto"], "temperature_unit": "C", "temp_step": 0.5}
    | _channel("mode", "mode", "state")
    | _channel("target", "temperature", "state")
    | _reads("temperature", "current_temperature_topic", "current_temperature_template"),
    "vacuum": _COMMAND | {"state_topic": "~", "supported_features": ["start", "pause", "stop", "return_home"]},
    "scene": _COMMAND | {"payload_on": "ON"},
    "button": _COMMAND,
    "sensor": _STATE,
    "binary_sensor": _STATE,
}


@dataclass(slots=True)
class Appliance:
    slug: str
    kind: str
    name: str
    room: str
    config: Table = field(default_factory=dict)
    state: Table = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.state = _AT_REST.get(self.kind, {}) | self.state

    @property
    def topic(self) -> str:
        return f"demo/{self.slug}"

    def announcement(self) -> Message:
        device = {"identifiers": [self.slug], "name": self.name, "suggested_area": self.room}
        config = {"~": self.topic, "name": None, "unique_id": self.slug, "device": device}
        config |= _CONFIGS.get(self.kind, _COMMAND | _STATE) | self.config
        return json_message(f"homeassistant/{self.kind}/{self.slug}/config", config)

    def report(self) -> Message:
        return json_message(self.topic, self.state)

    def obey(self, key: str, payload: str) -> str:
        """Takes a command to `<topic>/set/<key>`, and says what is now so. Raises for one that it would not know."""
        if not key:
            change = dict(json.loads(payload))
        elif key == "turn":
            self.state["turned"] = units.neat(payload)
            change = {"angle": units.neat((self.state["angle"] + self.state["turned"] + 180) % 360 - 180)}
        elif key == "state" and self.kind in _RESULTS:
            change = _RESULTS[self.kind][payload]
        else:
            change = {key: units.neat(payload) if isinstance(self.state[key], int | float) else payload}
        words = ", ".join(_describe(key, value) for key, value in change.items()) or "stopped"
        self.state |= change
        if "color" in change or "color_temp" in change:
            self.state["color_mode"] = "rgb" if "color" in change else "color_temp"
        return words


def _describe(key: str, value: Any) -> str:
    if key == "color":
        return f"#{bytes(value[part] for part in 'rgb').hex()}"
    if key == "speed":
        return f"speed {value}"
    text = f"{value}{_UNITS.get(key, '')}".replace("oscillate_", "oscillation ")
    return text.lower() if key == "state" else text
