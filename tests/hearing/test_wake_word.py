import json
import shutil
from pathlib import Path

import pymicro_wakeword
import pytest
from pydantic import ValidationError

from housecall.errors import HousecallError
from housecall.hearing.wake_word import load_wake_word
from housecall.settings.audio import WakeSettings
from housecall.sound.samples import FRAME
from tests.support.speech import spoken

BUILT_IN = Path(pymicro_wakeword.__file__).parent / "models"


def times_heard(wake, *parts):
    samples = spoken(0.5, *parts, 1)
    return sum(wake.spotter.hears_it(samples[at : at + FRAME]) for at in range(0, len(samples), FRAME))


@pytest.mark.parametrize(
    ("word", "language", "phrase", "is_spotted"),
    [
        (None, "en", "Hey Jarvis", True),
        (None, "zh", "你好管家", False),
        (" HEY,  jarvis ", "zh", "Hey Jarvis", True),
        ("hey_mycroft", "en", "Hey Mycroft", True),
        ("OK Nabu", "en", "Okay Nabu", True),
        ("Hello house", "en", "Hello house", False),
        ("NONE", "en", None, False),
    ],
)
def test_the_setting_picks_the_kind_of_wake_word(word, language, phrase, is_spotted):
    wake = load_wake_word(WakeSettings(word=word), language)
    assert (wake.phrase, wake.spotter is not None) == (phrase, is_spotted)


@pytest.mark.parametrize("word", ["", " ", "?!"])
def test_a_word_that_cannot_be_said_is_refused(word):
    with pytest.raises(ValidationError, match='or "none"'):
        WakeSettings(word=word)


def test_each_saying_is_heard_once():
    assert times_heard(load_wake_word(WakeSettings(), "en"), "Hey Jarvis.", 1, "Hey Jarvis.") == 2


def test_the_threshold_is_the_models_cutoff():
    assert times_heard(load_wake_word(WakeSettings(threshold=0.9999), "en"), "Hey Jarvis.") == 0


@pytest.fixture
def own_model(tmp_path):
    described = json.loads((BUILT_IN / "alexa.json").read_text()) | {"model": "mine.tflite", "wake_word": "Mine"}
    (tmp_path / "mine.json").write_text(json.dumps(described))
    shutil.copy(BUILT_IN / "alexa.tflite", tmp_path / "mine.tflite")
    return tmp_path / "mine.json"


@pytest.mark.parametrize("suffix", [".json", ".tflite"])
def test_a_model_of_ones_own(own_model, suffix):
    wake = load_wake_word(WakeSettings(model=own_model.with_suffix(suffix)), "en")
    assert (wake.phrase, times_heard(wake, "Alexa.")) == ("Mine", 1)


@pytest.mark.parametrize(
    ("file", "content"),
    [
        ("mine.json", None),
        ("mine.json", b"{"),
        ("mine.json", b"[]"),
        ("mine.tflite", None),
        ("mine.tflite", b"<html>Not found</html>"),
        ("mine.tflite", (BUILT_IN / "alexa.tflite").read_bytes()[:2000]),
    ],
    ids=["no json", "broken json", "other json", "no model", "not a model", "half a model"],
)
def test_a_bad_model_file_is_explained(own_model, file, content):
    spoilt = own_model.with_name(file)
    spoilt.unlink() if content is None else spoilt.write_bytes(content)
    with pytest.raises(HousecallError, match=r"mine\.json cannot be used"):
        load_wake_word(WakeSettings(model=own_model), "en")
