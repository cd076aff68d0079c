from dataclasses import replace

import pytest

from housecall.calls.call import Call
from housecall.calls.evidence import Evidence
from housecall.functions.catalog import make_catalog
from housecall.guard.guard import Guard, Refused
from tests.support.sample_home import sample_home

CATALOG = make_catalog()
ON, OFF = {"power": True}, {"power": False}


def check(name, arguments, here="Den", home=None, **options):
    return Guard(home or sample_home(), CATALOG, **options).check([Call(name, arguments)], here, Evidence())[0]


def changes(verdict):
    return {order.device.id: order.change for order in verdict.orders}


@pytest.mark.parametrize(
    ("name", "arguments", "expected"),
    [
        ("turn_off_light", {}, {"d.bulb": OFF, "d.lamp": OFF}),
        ("turn_off_light", {"device": "lamp"}, {"d.lamp": OFF}),
        ("turn_off_light", {"device": "LAMP", "room": "loft"}, {"l.lamp": OFF}),
        ("turn_off_light", {"device": "Big-Light"}, {"d.bulb": OFF}),
        ("turn_off_light", {"room": "Upstairs"}, {"l.lamp": OFF}),
        ("turn_off_light", {"room": "all"}, {"d.bulb": OFF, "d.lamp": OFF, "l.lamp": OFF}),
        ("turn_on_light", {"brightness": 60}, {"d.bulb": ON | {"brightness": 60}}),
        ("turn_on_light", {"brightness": 0, "device": "Bulb"}, {"d.bulb": OFF}),
        ("turn_on_light", {"color": "red"}, {"d.bulb": ON | {"color": (255, 0, 0)}}),
        ("turn_on_light", {"kelvin": 2700}, {"d.bulb": ON | {"kelvin": 3000}}),
        ("adjust_brightness", {"by": -80}, {"d.bulb": ON | {"brightness": 1}}),
        ("adjust_brightness", {"by": 20}, {"d.bulb": ON | {"brightness": 70}, "d.lamp": ON}),
        ("adjust_color_temperature", {"by": 700}, {"d.bulb": ON | {"kelvin": 4200}}),
        ("adjust_fan_speed", {"by": 10}, {"l.fan": ON | {"speed": 66}}),
        ("open_cover", {"room": "Shed"}, {"s.blind": {"motion": "open"}}),
        ("adjust_cover", {"device": "Blind", "by": -15}, {"s.blind": {"position": 25}}),
        ("close_valve", {}, {"s.gas": {"position": 0}}),
        ("set_thermostat", {"temperature": 72, "unit": "fahrenheit"}, {"d.heat": {"target": 22}}),
        ("set_thermostat", {"temperature": 20, "unit": "celsius", "room": "Loft"}, {"l.cool": {"target": 68}}),
        ("adjust_temperature", {"by": -1.5}, {"d.heat": {"target": 18.5}}),
        ("turn_on_thermostat", {"device": "Cooler"}, {"l.cool": {"mode": "cool"}}),
        ("turn_left", {"angle": 22.5}, {"d.servo": {"angle": 67.5}}),
        ("turn_off_everything", {}, {"d.bulb": OFF, "d.lamp": OFF, "d.radio": OFF}),
        ("turn_off_everything", {"room": "Loft"}, {"l.lamp": OFF, "l.fan": OFF}),
        ("turn_off_everything", {"device": "Fan"}, {"l.fan": OFF}),
    ],
)
def test_a_call_comes_to_these_changes(name, arguments, expected):
    assert changes(check(name, arguments)) == expected


@pytest.mark.parametrize(
    ("name", "arguments", "here", "reason"),
    [
        ("launch_rocket", {}, "Den", "unknown_function"),
        ("turn_off_light", {"device": "Chandelier"}, "Den", "unknown_device"),
        ("turn_off_light", {"room": "Cellar"}, "Den", "unknown_room"),
        ("turn_off_light", {"room": "Shed"}, "Den", "none_there"),
        ("turn_off_light", {"device": "Bulb", "room": "Loft"}, "Den", "none_there"),
        ("turn_off_light", {"device": "Lamp"}, "Shed", "which"),
        ("turn_off_light", {}, None, "which"),
        ("turn_off_light", {"device": "PC"}, "Den", "wrong_kind"),
        ("turn_off_switch", {"device": "Den door"}, "Den", "wrong_kind"),
        ("turn_off_switch", {}, "Den", "which"),
        ("start_vacuum", {}, "Den", "none"),
        ("turn_on_light", {"device": "Lamp", "brightness": 30}, "Den", "unable"),
        ("adjust_brightness", {"by": -20}, "Loft", "unknown_level"),
        ("set_thermostat", {"temperature": 200}, "Den", "beyond_limits"),
        ("set_thermostat", {"mode": "dry"}, "Den", "no_such_mode"),
        ("turn_right", {"angle": 91}, "Den", "too_far"),
    ],
)
def test_a_call_is_refused(name, arguments, here, reason):
    assert check(name, arguments, here).reason.key == f"refusal.{reason}"


@pytest.mark.parametrize(
    ("name", "arguments", "needs_yes"),
    [
        ("unlock_door", {}, True),
        ("lock_door", {}, False),
        ("open_cover", {"device": "Roller"}, True),
        ("open_cover", {"device": "Roller", "position": 60}, True),
        ("open_cover", {"device": "Roller", "position": 40}, True),
        ("adjust_cover", {"device": "Roller", "by": 10}, True),
        ("close_cover", {"device": "Roller"}, False),
        ("stop_cover", {"device": "Roller"}, False),
        ("open_cover", {"device": "Blind"}, False),
        ("open_valve", {}, True),
        ("close_valve", {}, False),
    ],
)
def test_what_lets_people_or_gas_in_needs_a_yes(name, arguments, needs_yes):
    assert check(name, arguments).sensitive is needs_yes


def test_users_widen_and_narrow_what_needs_a_yes():
    assert not check("unlock_door", {}, confirm=["switch"]).sensitive
    assert check("turn_on_switch", {"device": "PC"}, confirm=["switch"]).sensitive
    home = sample_home()
    home.put(replace(home.get("d.lock"), confirm=False))
    assert not check("unlock_door", {}, home=home).sensitive


def test_a_later_call_starts_from_where_the_earlier_one_ends():
    calls = [Call("turn_right", {"angle": 60}), Call("turn_right", {"angle": 60}), Call("turn_left", {"angle": 10})]
    first, second, third = Guard(sample_home(), CATALOG).check(calls, "Den", Evidence())
    assert (changes(first), changes(third)) == ({"d.servo": {"angle": 150}}, {"d.servo": {"angle": 140}})
    assert isinstance(second, Refused)


def test_orders_for_a_device_that_has_gone_are_refused():
    home = sample_home()
    held = check("unlock_door", {}, home=home)
    home.remove("d.lock")
    assert isinstance(Guard(home, CATALOG).check_again(held), Refused)


def test_a_group_needs_a_yes_if_one_of_its_members_does():
    home = sample_home()
    home.put(replace(home.get("s.blind"), id="g", name="Front", members=("s.blind", "s.door")))
    assert check("open_cover", {"device": "Front"}, home=home).sensitive


def test_devices_that_cannot_comply_are_excused_by_name():
    (reason,) = check("turn_on_light", {"brightness": 60}).skip_reasons
    assert (reason.key, reason.values["device"]) == ("refusal.unable", "Lamp")
