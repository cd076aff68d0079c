"""The kinds that config/devices has no example of."""

import pytest

from housecall_devices.protocols.declared import declared_driver
from housecall_devices.settings import DeclaredDevice
from tests.support.switchboard import commands, reading

OWN_STATE = {"state": "{{ value }}"}


@pytest.mark.parametrize(
    ("table", "change", "payload", "report", "state"),
    [
        ({"kind": "switch", "power": {"on": 1, "off": 0}}, {"power": True}, "1", "0", {"power": False}),
        ({"kind": "fan", "speed": {"scale": 3} | OWN_STATE}, {"speed": 50}, "2", "2", {"speed": 67}),
        ({"kind": "cover", "motion": {"open": "up"}}, {"motion": "open"}, "up", "Closed", {"motion": "closed"}),
        ({"kind": "cover", "position": {"reverse": True} | OWN_STATE}, {"position": 30}, "70", "70", {"position": 30}),
        ({"kind": "lock"}, {"locked": False}, "UNLOCK", "LOCKED", {"locked": True}),
        ({"kind": "climate", "mode": {"choices": ["Heat"]}}, {"mode": "heat"}, "Heat", "21.5", {"target": 21.5}),
        ({"kind": "vacuum"}, {"activity": "dock"}, "return_to_base", "docked", {"activity": "docked"}),
        ({"kind": "number", "value": {"payload": "{{ value * 2 }}"}}, {"value": 4.0}, "8", "3", {"value": 3}),
        ({"kind": "select", "value": {"choices": ["Eco"]}}, {"value": "Eco"}, "Eco", "eco", {"value": "Eco"}),
        ({"kind": "mount", "angle": {"reverse": True}}, {"angle": 30}, "150", "150", {"angle": 30}),
        ({"kind": "mount"}, {"turn": -22.5}, "-22.5", None, None),
        ({"kind": "mount", "turn": {"reverse": True} | OWN_STATE}, {"turn": 9}, "-9", "-9", {"turn": 9}),
        ({"kind": "scene", "trigger": {"payload": "movie"}}, {"trigger": True}, "movie", None, None),
        ({"kind": "sensor"}, {}, None, "7.5", {"value": 7.5}),
        ({"kind": "binary_sensor"}, {}, None, "open", {"value": True}),
    ],
)
def test_a_declared_device_commands_and_reads(table, change, payload, report, state):
    driver = declared_driver(DeclaredDevice.model_validate({"name": "x", "topic": "set", "state_topic": "now"} | table))
    assert commands(driver, **change) == ([("set", payload)] if change else [])
    assert (reading(driver, "now", report) if driver.feeds else None) == state
