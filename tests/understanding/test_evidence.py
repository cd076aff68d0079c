"""What the interpreter offers the rest of the daemon: evidence for the model, and help for the recogniser."""

import pytest

from housecall.functions.user_functions import UserFunction
from housecall.languages.lexicon import entries
from housecall.understanding.courtesy import phrase_key
from housecall.understanding.meaning import Unsure
from housecall.understanding.model.offer import Offers
from housecall.understanding.names import home_words
from housecall_devices.device import Ability, Device, Kind, Trait
from tests.corpus import generated
from tests.corpus.bench import OWN
from tests.schedules.household import household, language_of
from tests.understanding.reader import Reader, read, shared_reader

OF_A_LIGHT = {"turn_on_light", "turn_off_light", "adjust_brightness", "adjust_color_temperature"}


@pytest.mark.parametrize(
    "said",
    [
        "don't stop",
        "did you feed the cat",
        "feed the cat tomorrow",
        "don't put it on the board",
    ],
)
def test_a_restraint_makes_no_own_function_plausible(said):
    reader = Reader("en", OWN)
    assert not reader.read(said).evidence.plausible


def test_an_own_phrase_with_a_time_is_kept_for_later():
    reading = Reader("en", OWN).read("announce lunch in ten minutes")
    assert (reading.evidence.veto, [bool(call.start) for call in reading.meaning.calls]) == ("later", [True])


def test_the_model_sees_own_functions_that_a_sentence_could_mean():
    reader = Reader("en", OWN)
    related, unexplained = reader.read("give my pet some supper"), reader.read("please water the cactus")
    assert isinstance(related.meaning, Unsure)
    assert related.evidence.plausible == {"feed"}
    assert unexplained.evidence.plausible == {function.name for function in OWN}
    assert not reader.read("why is the sea salty").evidence.plausible


def names(evidence):
    return shared_reader("en").names(evidence)


def test_evidence_of_a_plain_command():
    evidence = read("take the den lights down by a quarter").evidence
    assert (evidence.veto, evidence.stated, evidence.values) == (None, {"adjust_brightness"}, {-25})
    assert evidence.directions == {("adjust_brightness", -1)}
    assert names(evidence) == {"Den Lamp", "Den Ceiling"}


@pytest.mark.parametrize("said", ["zonk the reading lamp", "the reading lamp is giving me a migraine"])
def test_a_known_device_makes_all_that_it_can_do_plausible(said):
    reading = read(said)
    assert isinstance(reading.meaning, Unsure)
    assert (names(reading.evidence), reading.evidence.stated) == ({"Reading Lamp"}, frozenset())
    assert reading.evidence.plausible == OF_A_LIGHT


def test_a_command_with_strange_words_is_plausible_unless_vetoed():
    evidence = read("switch the kettle sideways on").evidence
    assert (names(evidence), evidence.stated, evidence.plausible) == ({"Kettle"}, frozenset(), {"turn_on_switch"})
    assert not read("switch the kettle on but not now").evidence.plausible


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
    reader = Reader("en", (UserFunction("feed_fish", "Drop food into the tank.", [], {}, print),))
    assert reader.read(said).evidence.stated == ({"feed_fish"} if is_stated else set())


def test_a_step_that_was_not_said_is_no_evidence():
    assert read("brighter").evidence.values == frozenset()


def test_evidence_of_a_hint_and_of_an_unknown_target():
    hint, unknown = read("I can barely read").evidence, read("turn on the cellar light").evidence
    assert (hint.stated, "adjust_brightness" in hint.plausible) == (frozenset(), True)
    assert hint.plausible <= OF_A_LIGHT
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
async def test_is_complete(broker, said, is_complete):
    async with household(broker, language_of(said)) as family:
        assert family.assistant.is_complete(said) is is_complete


def test_two_sayings_of_a_phrase_have_one_key():
    assert phrase_key("Um, good  morning, please!") == phrase_key("good morning")
    assert phrase_key("我 回來啦！") == phrase_key("我回来了")
    assert phrase_key("no good night") != phrase_key("good night")


def test_vocabulary_has_rooms_first_and_sensors_last():
    vocabulary = shared_reader("en").interpreter.vocabulary()
    assert (vocabulary[0], vocabulary[-1]) == ("Attic", "Guest Room Temperature")
    assert "kitchen wall switch left" in vocabulary


def test_help_offers_only_the_tools_that_are_there():
    reader = Reader("en")
    assert "timers" not in reader.reply("what can you do")
    reader.catalog["set_timer"] = OWN[0]
    assert "set timers" in reader.reply("what can you do")
    assert "weather" not in reader.reply("what can you do")


def test_home_words():
    rooms, classes = home_words()
    assert (rooms["living room"], rooms["厨房"]) == ("Living Room", "厨房")
    assert (classes["garage door"], classes["窗帘"]) == ("garage", "curtain")


def test_no_sound_alike_stands_for_two_words():
    heard = [" ".join(words) for words, role, _ in entries("en", "sounds") if role == "meant"]
    assert len(heard) == len(set(heard))


def test_every_restraint_is_a_veto():
    sentences = [case.said.partition(" → ")[0] for case in generated.restraints()]
    assert [said for said in sentences if not read(said).evidence.veto] == []


@pytest.mark.parametrize(
    "said", ["why do kettles whistle", "I had a lovely day", "my fan was a present", "灯泡为什么会发光"]
)
def test_talk_makes_nothing_plausible(said):
    assert not read(said).evidence.plausible


def test_a_model_is_offered_the_fan_of_an_air_conditioner_that_has_one():
    reader = Reader("en")
    reader.home.put(Device("ac", "Aircon", Kind.CLIMATE, {Trait.MODE: Ability(), Trait.SPEED: Ability()}, "Den"))

    def targets(said):
        offer = Offers(reader.home, reader.catalog).for_sentence(said, reader.area, reader.read(said).evidence)
        return {one.function.name: one.target for one in offer}

    assert targets("zonk the aircon")["adjust_fan_speed"] == {"device": "Aircon"}
    assert "set_thermostat" in (of_a_radiator := targets("zonk the study radiator"))
    assert "adjust_fan_speed" not in of_a_radiator
