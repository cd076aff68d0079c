"""What is spoken of a name that holds a serial number or a node's name."""

from itertools import permutations

import pytest

from housecall_devices.device import Device, Kind
from housecall_devices.home import Home
from housecall_devices.switchboard.short_names import ShortNames


def device(name, room=None):
    return Device(name, name, Kind.COVER, {}, room)


def spoken(*devices, gone=()):
    short_names = ShortNames(home := Home())
    for each in devices:
        short_names.put(each)
    for name in gone:
        short_names.remove(name)
    return {each.name: each.spoken_name for each in home.devices}


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("ratgdo-3f2a1c Door", "Door"),
        ("ratgdov25i 9b77e0 Light", "Light"),
        ("athom-smart-plug-v2-0a1b2c Power", "Power"),
        ("esp32-hall Ceiling lamp", "Ceiling lamp"),
        ("Porch lamp (A4:C1:38:0F:22:9D)", "Porch lamp"),
        ("0x00158d0001a2b3c4 temperature", "temperature"),
        ("客厅灯a1b2c3", "客厅灯"),
        ("tasmota A1B2C3", "tasmota B2C3"),
        ("0x00158d0001a2b3c4", "b3c4"),
        ("0x00158d0001a2b3c4 2", "b3c4 2"),
    ],
)
def test_numbers_and_nodes_are_left_out(name, said):
    assert spoken(device(name)) == {name: said}


@pytest.mark.parametrize(
    "name", ["Shelly's lamp", "Walk-in closet", "Facade light", "Power strip 4", "Espresso-bar light"]
)
def test_an_ordinary_name_is_whole(name):
    assert spoken(device(name)) == {name: name}


@pytest.mark.parametrize(
    "expected",
    [
        {("ratgdo-3f2a1c Door", "Garage"): "Garage Door", ("ratgdo-77be01 Door", "Barn"): "Barn Door"},
        {("ratgdo-3f2a1c Door", "Garage"): "Door 2a1c", ("ratgdo-77be01 Door", "Garage"): "Door be01"},
        {("ratgdo-3f2a1c Door", None): "Door 2a1c", ("door", None): "door", ("esp32-shed Door", None): "Door shed"},
        {("a-3f2a1c Door", None): "a-3f2a1c Door", ("a-992a1c Door", None): "a-992a1c Door"},
    ],
)
def test_devices_stay_distinguishable_in_whatever_order_they_come(expected):
    for order in permutations(expected):
        assert spoken(*(device(*each) for each in order)) == {name: said for (name, _), said in expected.items()}


def test_the_plain_name_is_back_when_its_rival_has_gone():
    devices = device("ratgdo-3f2a1c Door"), device("ratgdo-77be01 Door")
    assert spoken(*devices, devices[0], gone=["ratgdo-77be01 Door"]) == {"ratgdo-3f2a1c Door": "Door"}
