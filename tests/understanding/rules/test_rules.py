"""What the rules offer the rest of the daemon: evidence, users' own phrases, and help for the recogniser."""

from typing import Literal

import pytest

from housecall.functions.own import OwnFunction
from housecall.understanding.meaning import Unsure
from housecall.understanding.names import home_words
from tests.understanding.homes import TALKS, Talk, talk_in

EN, ZH = TALKS["en"], TALKS["zh"]
OWN = (
    OwnFunction(
        "drive",
        "Drive the car ahead.",
        ["forward {distance} centimetres", "forward", "前进{distance}厘米"],
        {"distance": (float, 20)},
        print,
    ),
    OwnFunction("honk", "Sound the horn.", ["honk {times} times", "鸣笛"], {"times": (int, 1)}, print),
    OwnFunction("brake", "Halt the car.", ["stop", "停"], {}, print),
    OwnFunction("feed", "Feed a pet.", ["feed the {pet} now"], {"pet": (Literal["cat", "Gold Fish"], ...)}, print),
    OwnFunction("announce", "Speak a text.", ["announce {text}", "{text} on the board"], {"text": (str, ...)}, print),
)


@pytest.mark.parametrize(
    ("code", "said", "result"),
    [
        ("en", "Forward!", "drive()"),
        ("en", "could you forward thirty five centimeters please", "drive(distance=35)"),
        ("en", "forward 12.5 cm", "drive(distance=12.5)"),
        ("en", "前进五十厘米", "drive(distance=50)"),
        ("zh", "请前进 两百 厘米吧", "drive(distance=200)"),
        ("en", "honk twice, please", "honk(times=2)"),
        ("en", "honk once", "honk(times=1)"),
        ("en", "please don't feed the cat", "decline"),
        ("zh", "别鸣笛了", "decline"),
        ("en", "stop", "brake()"),
        ("zh", "停", "brake()"),
        ("en", "stop the fan", "turn_off_fan()"),
        ("en", "please feed the goldfish", "feed(pet=Gold Fish)"),
        ("en", "announce dinner is ready", "announce(text=dinner is ready)"),
    ],
)
def test_own_phrases(code, said, result):
    assert Talk(code, OWN).result(said) == result


@pytest.mark.parametrize(
    "said",
    [
        "don't stop",
        "did you feed the cat",
        "feed the cat tomorrow",
        "announce lunch in ten minutes",
        "don't put it on the board",
    ],
)
def test_restraints_hold_for_own_functions(said):
    talk = Talk("en", OWN)
    assert "(" not in talk.result(said)
    assert not talk.read(said).evidence.plausible


def test_the_model_sees_own_functions_that_a_sentence_could_mean():
    talk = Talk("en", OWN)
    related, unexplained = talk.read("give my pet some supper"), talk.read("please wiggle")
    assert isinstance(related.meaning, Unsure)
    assert related.evidence.plausible == {"feed"}
    assert unexplained.evidence.plausible == {function.name for function in OWN}
    assert not talk.read("why is the sea salty").evidence.plausible


def names(evidence):
    return {EN.home.get(device).name for device in evidence.devices}


def test_evidence_of_a_plain_command():
    evidence = EN.read("take the den lights down by a quarter").evidence
    assert (evidence.veto, evidence.stated, evidence.values) == (None, {"adjust_brightness"}, {-25})
    assert evidence.directions == {("adjust_brightness", -1)}
    assert names(evidence) == {"Den Lamp", "Den Ceiling"}


@pytest.mark.parametrize("said", ["zonk the reading lamp", "the reading lamp is giving me a migraine"])
def test_a_known_device_makes_all_that_it_can_do_plausible(said):
    reading = EN.read(said)
    assert isinstance(reading.meaning, Unsure)
    assert (names(reading.evidence), reading.evidence.stated) == ({"Reading Lamp"}, frozenset())
    assert reading.evidence.plausible == {
        "turn_on_light",
        "turn_off_light",
        "adjust_brightness",
        "adjust_color_temperature",
    }


def test_a_command_with_strange_words_is_plausible_unless_vetoed():
    evidence = EN.read("switch the kettle on lickety split old bean yonder").evidence
    assert (names(evidence), evidence.stated, evidence.plausible) == ({"Kettle"}, frozenset(), {"turn_on_switch"})
    assert not EN.read("switch the kettle on but not now").evidence.plausible


@pytest.mark.parametrize(
    ("said", "is_stated"),
    [
        ("please feed the fish", True),
        ("feed the cat", False),
        ("don't feed the fish", False),
        ("feed the fish tonight", False),
        ("I feed the fish", False),
        ("fish feed is dear", False),
    ],
)
def test_an_own_function_is_stated_by_the_words_of_its_name(said, is_stated):
    talk = Talk("en", (OwnFunction("feed_fish", "Drop food into the tank.", [], {}, print),))
    assert talk.read(said).evidence.stated == ({"feed_fish"} if is_stated else set())


def test_a_step_that_was_not_said_is_no_evidence():
    assert EN.read("brighter").evidence.values == frozenset()


def test_evidence_of_a_hint_and_of_an_unknown_target():
    hint, unknown = EN.read("I can barely read").evidence, EN.read("turn on the cellar light").evidence
    assert (hint.stated, hint.plausible) == (frozenset(), {"turn_on_light", "adjust_brightness"})
    assert names(hint) == {"Lounge Spots", "Reading Lamp"}
    assert unknown.veto
    assert not unknown.devices


def test_what_cannot_be_done_after_a_command_is_remarked_on():
    meaning = EN.read("dim the lights and play a song").meaning
    assert ([call.name for call in meaning.calls], meaning.remark.key) == (["adjust_brightness"], "cannot.music")


@pytest.mark.parametrize(
    ("said", "is_complete"),
    [
        ("turn the lights on", True),
        ("turn off the den lamp", True),
        ("yes", True),
        ("turn off the", False),
        ("turn off the lights and", False),
        ("turn off the lights in the", False),
        ("turn off the lights except", False),
        ("dim the lights to", False),
        ("关灯", True),
        ("关灯然后", False),
    ],
)
def test_is_complete(said, is_complete):
    talk = talk_in(said)
    assert talk.rules.is_complete(said, talk.area) is is_complete


def test_fold():
    assert EN.rules.fold("Um, good  morning, please!") == EN.rules.fold("good morning")
    assert ZH.rules.fold("我 回來啦！") == ZH.rules.fold("我回来了")
    assert EN.rules.fold("no good night") != EN.rules.fold("good night")


def test_vocabulary_has_rooms_first_and_sensors_last():
    vocabulary = EN.rules.vocabulary()
    assert (vocabulary[0], vocabulary[-1]) == ("Attic", "Guest Room Temperature")
    assert "kitchen wall switch left" in vocabulary


def test_a_device_that_goes_is_no_longer_understood():
    talk = Talk("en")
    [kettle] = talk.read("kettle on").evidence.devices
    talk.home.remove(kettle)
    assert talk.result("kettle on") == "decline"


def test_help_offers_only_the_tools_that_are_there():
    talk = Talk("en")
    assert "timers" not in talk.reply("what can you do")
    talk.rules.catalog["set_timer"] = OWN[0]
    assert "set timers" in talk.reply("what can you do")
    assert "weather" not in talk.reply("what can you do")


def test_home_words():
    rooms, classes = home_words()
    assert (rooms["living room"], rooms["厨房"]) == ("Living Room", "厨房")
    assert (classes["garage door"], classes["窗帘"]) == ("garage", "curtain")
