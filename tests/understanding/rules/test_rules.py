"""What the rules offer the rest of the daemon: evidence for the model, and help for the recogniser."""

import pytest

from housecall.functions.own import OwnFunction
from housecall.languages.lexicon import entries
from housecall.understanding.meaning import Unsure
from housecall.understanding.names import home_words
from tests.corpus import generated
from tests.corpus.bench import OWN
from tests.understanding.bare_rules import RULES, BareRules, rules_for

EN, ZH = RULES["en"], RULES["zh"]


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
def test_a_restraint_makes_no_own_function_plausible(said):
    talk = BareRules("en", OWN)
    assert not talk.read(said).evidence.plausible


def test_the_model_sees_own_functions_that_a_sentence_could_mean():
    talk = BareRules("en", OWN)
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
    talk = BareRules("en", (OwnFunction("feed_fish", "Drop food into the tank.", [], {}, print),))
    assert talk.read(said).evidence.stated == ({"feed_fish"} if is_stated else set())


def test_a_step_that_was_not_said_is_no_evidence():
    assert EN.read("brighter").evidence.values == frozenset()


def test_evidence_of_a_hint_and_of_an_unknown_target():
    hint, unknown = EN.read("I can barely read").evidence, EN.read("turn on the cellar light").evidence
    assert (hint.stated, hint.plausible) == (frozenset(), {"turn_on_light", "adjust_brightness"})
    assert names(hint) == {"Lounge Spots", "Reading Lamp"}
    assert unknown.veto
    assert not unknown.devices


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
        ("set the reading lamp to", False),
        ("关灯", True),
        ("关灯然后", False),
    ],
)
def test_is_complete(said, is_complete):
    talk = rules_for(said)
    assert talk.rules.is_complete(said, talk.area) is is_complete


def test_fold():
    assert EN.rules.fold("Um, good  morning, please!") == EN.rules.fold("good morning")
    assert ZH.rules.fold("我 回來啦！") == ZH.rules.fold("我回来了")
    assert EN.rules.fold("no good night") != EN.rules.fold("good night")


def test_vocabulary_has_rooms_first_and_sensors_last():
    vocabulary = EN.rules.vocabulary()
    assert (vocabulary[0], vocabulary[-1]) == ("Attic", "Guest Room Temperature")
    assert "kitchen wall switch left" in vocabulary


def test_help_offers_only_the_tools_that_are_there():
    talk = BareRules("en")
    assert "timers" not in talk.reply("what can you do")
    talk.rules.catalog["set_timer"] = OWN[0]
    assert "set timers" in talk.reply("what can you do")
    assert "weather" not in talk.reply("what can you do")


def test_home_words():
    rooms, classes = home_words()
    assert (rooms["living room"], rooms["厨房"]) == ("Living Room", "厨房")
    assert (classes["garage door"], classes["窗帘"]) == ("garage", "curtain")


def test_no_sound_alike_stands_for_two_words():
    heard = [" ".join(words) for words, role, _ in entries("en", "sounds") if role == "meant"]
    assert len(heard) == len(set(heard))


def test_every_restraint_is_a_veto():
    for case in generated.restraints():
        said = case.said.partition(" → ")[0]
        assert rules_for(said).read(said).evidence.veto, said


@pytest.mark.parametrize(
    "said", ["why do kettles whistle", "I had a lovely day", "my fan was a present", "灯泡为什么会发光"]
)
def test_talk_makes_nothing_plausible(said):
    assert not rules_for(said).read(said).evidence.plausible
