"""Faults that users of other assistants report."""

from housecall_devices.device import Trait
from tests.understanding.homes import TALKS, Talk, add_device

ON, OFF = {Trait.POWER: True}, {Trait.POWER: False}
EN, ZH = TALKS["en"], TALKS["zh"]


def test_a_rooms_lights_are_only_its_lights():
    talk = Talk("en")
    add_device(talk.home, "light", "Study", "Study")
    assert talk.changes("turn off study lights") == {"Study": OFF, "Desk-Lamp 1": OFF, "Desk-Lamp 2": OFF}


def test_of_two_devices_with_one_name_it_is_the_one_here_or_a_question():
    talk = Talk("en")
    talk.area = "Attic"
    assert talk.result("lamp off") == "turn_off_light(device=Lamp, room=Attic)"
    talk.area = "Hall"
    assert talk.reply("lamp off") == "Which one: Lamp in Guest Room or Lamp in Attic?"
    assert talk.result("lamp off → in the guest room") == "turn_off_light(device=Lamp, room=Guest Room)"


def test_one_sentence_addresses_several_devices_and_a_name_with_and_stays_whole():
    assert EN.changes("hall and den lights off and start the fan") == {
        "Hall Light": OFF,
        "Den Lamp": OFF,
        "Den Ceiling": OFF,
        "Tower Fan": ON,
    }
    assert EN.changes("bed and bath off") == {"Bed and Bath": OFF}


def test_a_sound_alike_picks_the_one_close_name():
    assert EN.changes("turn on then lamp") == {"Den Lamp": ON}
    assert EN.changes("turn off the reeding lamp") == {"Reading Lamp": OFF}
    assert ZH.changes("打开洛地灯") == {"落地灯": ON}


def test_a_sound_alike_of_two_names_picks_neither():
    talk = Talk("en")
    add_device(talk.home, "switch", "Marlin", "Den")
    assert talk.changes("turn on marlon") == {"Marlin": ON}
    add_device(talk.home, "switch", "Merlon", "Den")
    assert talk.changes("turn on marlon") == {}


def test_digits_hyphens_and_spacing_in_names():
    for name in ("desk lamp two", "desklamp 2", "Desk-Lamp 2", "desk lamp number two", "the second desk lamp"):
        assert EN.changes(f"turn off {name}") == {"Desk-Lamp 2": OFF}, name


def test_an_outside_word_is_not_bent_into_a_known_one():
    assert EN.changes("turn on the charm") == {}  # there is a Chime


def test_numbers_that_are_spelt_out():
    assert EN.changes("rotate the stand to one hundred and thirty five degrees") == {"Stand": {Trait.ANGLE: 135}}
    assert ZH.result("落地灯亮度百分之三十五") == "turn_on_light(brightness=35, device=落地灯)"


def test_a_recording_that_ends_before_the_number():
    assert not EN.rules.is_complete("set the reading lamp to", "Lounge")
    assert EN.result("set the reading lamp to") == "ask"
    assert EN.result("set the reading lamp to → forty") == "turn_on_light(brightness=40, device=Reading Lamp)"


def test_spaces_in_chinese():
    assert ZH.changes("关掉 卧室 的 台 灯") == {"卧室台灯": OFF}


def test_traditional_characters():
    assert ZH.changes("關掉陽台燈") == {"阳台灯": OFF}
