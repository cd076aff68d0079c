"""Good announcements with parts swapped for anything at all: only a ValueError may ever come of them."""

import copy
import json
import subprocess
import sys
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from housecall_devices.device import Trait
from housecall_devices.driver import Driver
from housecall_devices.payload import Payload
from housecall_devices.protocols.homeassistant import HomeAssistant, abbreviations
from housecall_devices.protocols.homeassistant.platforms import PLATFORMS
from housecall_devices.protocols.protocol import announcements
from housecall_devices.protocols.tasmota import Tasmota
from housecall_devices.protocols.zigbee2mqtt import Zigbee2Mqtt
from housecall_devices.topics import check_filter, check_topic
from tests.support.switchboard import entity, feature, on_off, tasmota_board, zigbee_group, zigbee_light, zigbee_node

ODD = [None, True, 0, -1, 1e308, 10**400, float("nan"), "", "#", "a/+", "\x00", "\ud800", "1,2", "{{ x", "ON", [], {}]


def or_nested(inner):
    keys = st.sampled_from([*"rgbxyhs", "Position"])
    return inner | st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=3)


JUNK = or_nested(or_nested(st.sampled_from(ODD) | st.integers() | st.text(max_size=5)))  # st.recursive is slow to draw
VALUES = {Trait.COLOR: (255, 0, 0), Trait.POWER: True, Trait.LOCKED: True, Trait.OSCILLATION: True, Trait.KELVIN: 3000}
STATE_KEYS = [
    *("state", "brightness", "color", "color_mode", "color_temp", "position", "lock_state", "fan_mode", "system_mode"),
    *("occupied_heating_setpoint", "POWER", "Dimmer", "CT", "HSBColor", "Shutter1", "FanSpeed", "StatusSNS", "ENERGY"),
]
STATES = JUNK | st.dictionaries(st.sampled_from(STATE_KEYS), JUNK, min_size=1, max_size=5)

EVERY_KEY = dict.fromkeys(abbreviations.GENERAL.values()) | {"min": 0, "max": 9, "step": 1, "modes": ["off"]}
EVERY_KEY = {key: "t" if key.endswith("topic") else value for key, value in EVERY_KEY.items() if "device" not in key}
EVERY_KEY |= {"options": ["a"], "preset_modes": ["a"], "supported_color_modes": ["xy", "color_temp"]}
EVERY_KEY |= {"command_on_template": "1", "command_off_template": "0", "availability": [{"t": "a"}]}
HOME_ASSISTANT = [[entity(platform, "x", "Thing", **EVERY_KEY)] for platform in PLATFORMS]
HOME_ASSISTANT += [[entity("light", "x", "Thing", **EVERY_KEY, schema=schema)] for schema in ("json", "template")]
HOME_ASSISTANT += [[entity("device", "x", "Thing", cmps={"a": {"p": "lock", "uniq_id": "a"}}, cdevs=[{"cmps": {}}])]]

LIMITS = {"value_min": 1, "value_max": 9, "value_step": 1}
EXPOSES = [
    zigbee_light(),
    {"type": "fan", "features": [on_off(), feature("enum", "mode", "fan_mode", values=["low", "auto"])]},
    {"type": "cover", "features": [feature("enum", "state", values=["OPEN"]), feature("numeric", "position")]},
    {"type": "lock", "features": [on_off(), feature("enum", "lock_state")]},
    {"type": "climate", "features": [feature("numeric", "occupied_heating_setpoint", **LIMITS)]},
    feature("enum", "pilot_wire_mode", values=["eco"]),
    feature("numeric", "temperature", unit="°C"),
]
ZIGBEE = [
    [
        ("z/bridge/devices", [zigbee_node("0x1", "a", expose, endpoints={"1": {"scenes": [{"id": 1}]}})]),
        ("z/bridge/groups", [zigbee_group(1, "g", "0x1")]),
    ]
    for expose in EXPOSES
]
SENSORS = ("tasmota/discovery/A1B2C3D4E5F6/sensors", {"sn": {"ENERGY": {"Power": [1, 2], "Total": 3}}})
TASMOTA = [
    [tasmota_board("Thing", **config), SENSORS]
    for config in ({"rl": [2, 2], "lt_st": 5, "lk": 0}, {"rl": [3, 3], "sho": [1], "sht": [[0, 9, 1]]}, {"if": 1})
]


def places(tree):
    for key, value in list(tree.items() if isinstance(tree, dict) else enumerate(tree)):
        yield tree, key
        if isinstance(value, dict | list):
            yield from places(value)


def exercise(driver, state):
    for trait, ability in driver.device.abilities.items():
        if ability.settable:
            with suppress(ValueError):
                for message in driver.encode({trait: (*ability.choices, VALUES.get(trait, 50))[0]}, {}):
                    message.payload.encode()
                    assert is_valid(check_topic, message.topic)
    for source in (*driver.feeds, *driver.presence):
        assert is_valid(check_filter, source.topic)
        with suppress(ValueError):
            source.read(Payload(json.dumps(state).strip('"').encode()))


def is_valid(check, topic):
    with suppress(ValueError):
        return check(topic)


@pytest.mark.parametrize(
    ("protocol", "prefix", "seeds"),
    [(HomeAssistant, "homeassistant", HOME_ASSISTANT), (Zigbee2Mqtt, "z", ZIGBEE), (Tasmota, "tasmota", TASMOTA)],
    ids=["homeassistant", "zigbee2mqtt", "tasmota"],
)
@settings(max_examples=130)
@given(data=st.data())
def test_a_damaged_announcement_is_used_or_skipped(protocol, prefix, seeds, data):
    reader, seed = protocol(prefix), data.draw(st.sampled_from(seeds))
    payloads = copy.deepcopy([payload for _, payload in seed])
    spots = list(places(payloads))
    for index in data.draw(st.lists(st.integers(0, len(spots) - 1), max_size=3)):
        spots[index][0][spots[index][1]] = data.draw(JUNK)
    state = data.draw(STATES)
    for (topic, _), payload in zip(seed, payloads, strict=True):
        for announcement in announcements(reader, topic, json.dumps(payload).encode()):
            for item in announcement.items:
                if isinstance(item, Driver):
                    assert item.device.name.isprintable() and item.device.name
                    exercise(item, state)
                else:
                    assert item.reason.isprintable()


CAPPED = """
import json, resource
resource.setrlimit(resource.RLIMIT_AS, (600 * 2**20,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (40, 40))
from housecall_devices import limits
from housecall_devices.protocols.homeassistant import HomeAssistant
from housecall_devices.protocols.tasmota import Tasmota
from housecall_devices.protocols.zigbee2mqtt import Zigbee2Mqtt
from tests.support.switchboard import parse, zigbee_light, zigbee_node

size = limits.MESSAGE_BYTES - 9
for protocol in HomeAssistant("h"), Zigbee2Mqtt("z"), Tasmota("t"):
    for bomb in (
        b"[" * size,
        b"[" * 9999 + b"]" * 9999,
        b"[" + b"{}," * (size // 3) + b"0]",
        b"[[" + b"{}," * (limits.JSON_VALUES // 2 - 9) + b"0]]",
        b'["' + b"x" * size + b'"]',
        b"[" + b"9" * size + b"]",
        b"[" + b"0," * 50_000 + b"0]",
    ):
        drivers, skipped = parse(protocol, next(iter(protocol.filters)).replace("+", "x"), bomb)
        assert not drivers and len(skipped) == 1, (protocol, bomb[:9])
large = [zigbee_node(hex(number), f"Lamp {number}", zigbee_light(), notes="x" * 4000) for number in range(2000)]
print(len(parse(Zigbee2Mqtt("z"), "z/bridge/devices", large)[0]))
"""


def test_the_worst_that_fits_the_limits_runs_under_a_cap_on_memory_and_time(request):
    run = subprocess.run([sys.executable, "-c", CAPPED], capture_output=True, text=True, cwd=request.config.rootpath)
    assert run.stdout.strip() == "2000", run.stderr
