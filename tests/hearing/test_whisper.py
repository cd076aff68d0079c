import json
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from housecall.hearing.log_mel import log_mel
from housecall.hearing.whisper import WhisperRecogniser
from housecall.hearing.whisper_tokens import Tokens
from tests.support.speech import JOHN, LINDA, plain, spoken, whisper_model


@pytest.fixture(scope="module")
def tokens():
    return Tokens(whisper_model())


class Scripted:
    """In CTranslate2's place, to force what the model seldom does."""

    n_mels = 80

    def __init__(self, tokens, *texts):
        self._results = iter([SimpleNamespace(sequences=[tokens.encode(text)], scores=[-0.2]) for text in texts])
        self.calls = []

    def generate(self, features, prompts, **_):
        self.calls.append((features.shape[-1], prompts[0]))
        return [next(self._results)]


def test_the_homes_names_decide_a_spelling(whisper):
    sound = spoken(0.2, "Turn on the Wemo plug.", 0.2)
    assert "wemo" not in plain(whisper.transcribe(sound, []))
    assert plain(whisper.transcribe(sound, ["kitchen", "Wemo plug"])) == "turn on the wemo plug"


@pytest.mark.parametrize(("voice", "answer"), [(JOHN, "Yes."), (JOHN, "No."), (LINDA, "Yes.")])
def test_a_one_word_answer_survives_the_prompt(whisper, voice, answer):
    names = ["Hey Jarvis", "Living Room", "Kitchen", "Office", "Desk Lamp", "Coffee Maker", "Back Door"]
    assert plain(whisper.transcribe(spoken(0.3, answer, 0.2, voice=voice), names)) == plain(answer)


def test_speech_longer_than_the_short_window_is_heard_to_its_end(whisper):
    sound = spoken("Turn off the lights.", 15, "Open the door.", 0.2)
    assert plain(whisper.transcribe(sound, [])) == "turn off the lights open the door"


@pytest.mark.parametrize("runaway", [" Lights off." * 3, " one two three four five six seven eight nine ten" * 2])
@pytest.mark.parametrize("again", [False, True])
def test_a_runaway_is_tried_once_more_in_the_full_window(whisper, tokens, monkeypatch, runaway, again):
    monkeypatch.setattr(whisper, "_model", model := Scripted(tokens, runaway, runaway if again else " Lights off."))
    assert whisper.transcribe(np.ones(16000, np.float32), ["lamp"]) == ("" if again else "Lights off.")
    assert [steps for steps, _ in model.calls] == [1500, 3000]


@pytest.mark.parametrize(
    ("first", "is_recited"),
    [(" Hey Jarvis, living room, kitchen.", True), (" Hey Jarvis, living room fan off.", False)],
)
def test_a_recital_of_the_prompt_is_decoded_again_without_it(whisper, tokens, monkeypatch, first, is_recited):
    monkeypatch.setattr(whisper, "_model", model := Scripted(tokens, first, " Thank you."))
    text = whisper.transcribe(np.ones(32000, np.float32), ["Hey Jarvis", "Living Room", "Kitchen", "fan"])
    assert text == ("Thank you." if is_recited else first.strip())
    assert ("<|startofprev|>" in model.calls[-1][1]) != is_recited


@pytest.mark.parametrize(
    ("rival", "score", "is_taken"),
    [(" Turn the fan on", -0.3, False), (" Turn the fan on", -0.9, True), (" Turn the van off", -0.2, True)],
)
def test_a_sentence_that_may_as_well_be_its_opposite_is_dropped(whisper, tokens, monkeypatch, rival, score, is_taken):
    both = SimpleNamespace(sequences=[tokens.encode(" Turn the fan off."), tokens.encode(rival)], scores=[-0.2, score])
    monkeypatch.setattr(whisper, "_model", SimpleNamespace(n_mels=80, generate=lambda *_, **__: [both]))
    assert whisper.transcribe(np.ones(32000, np.float32), []) == ("Turn the fan off." if is_taken else "")


def test_notes_about_sounds_are_no_words(whisper, tokens, monkeypatch):
    monkeypatch.setattr(whisper, "_model", Scripted(tokens, " [BLANK_AUDIO] (door opens)"))
    assert whisper.transcribe(np.ones(32000, np.float32), []) == ""


def test_the_prompt_stays_small_in_a_large_home(whisper, tokens, monkeypatch):
    monkeypatch.setattr(whisper, "_model", model := Scripted(tokens, " Yes."))
    whisper.transcribe(np.ones(32000, np.float32), [f"Lamp {number}" for number in range(1000)])
    prompt = model.calls[0][1]
    assert len(prompt) < 100
    assert tokens.decode(prompt).startswith(" Lamp 0, lamp 1 lamp 2")


def test_chinese_is_decoded_as_chinese_and_simplified(tokens):
    chinese = WhisperRecogniser(whisper_model(), "zh")
    assert isinstance(chinese.transcribe(spoken("Nee how."), ["客厅灯"]), str)  # the real model takes the prompt
    chinese._model = model = Scripted(tokens, "關閉客廳燈")
    assert chinese.transcribe(np.ones(32000, np.float32), []) == "关闭客厅灯"
    assert "<|zh|>" in model.calls[0][1]


@given(st.text())
def test_any_text_reads_back_and_stays_text(tokens, text):
    encoded = tokens.encode(f"{text}<|translate|>")
    assert "<|translate|>" not in encoded
    assert tokens.decode(encoded) == f"{text}<|translate|>"


def test_common_words_are_one_token_each_in_either_form_of_vocabulary(tokens, tmp_path):
    listed = json.loads((whisper_model() / "vocabulary.json").read_bytes())
    (tmp_path / "vocabulary.txt").write_text("\n".join(listed), encoding="utf-8")
    for one in (tokens, Tokens(tmp_path)):
        assert one.encode(" living room, kitchen") == ["Ġliving", "Ġroom", ",", "Ġkitchen"]


def test_a_tone_lands_in_its_mel_band_and_the_padding_is_the_floor():
    levels = log_mel(np.sin(2 * np.pi * 1000 * np.arange(16000) / 16000).astype(np.float32), 80, 1500)
    assert levels.shape == (80, 1500)
    assert levels[:, 50].argmax() == 26  # 1 kHz is 15 mel, and the bands are 45.2 / 81 mel apart
    assert levels[:, 200:] == pytest.approx(levels.max() - 2)
