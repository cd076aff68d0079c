import json
from types import SimpleNamespace

import numpy as np
import pytest
from ctranslate2 import StorageView
from hypothesis import given
from hypothesis import strategies as st

from housecall.hearing.recognisers import Confidence, Transcript
from housecall.hearing.whisper.log_mel import log_mel
from housecall.hearing.whisper.recogniser import WhisperRecogniser
from housecall.hearing.whisper.scorer import SentenceScorer
from housecall.hearing.whisper.tokens import Tokens
from housecall.hearing.whisper.weights import Weights
from tests.support.speech import JOHN, LINDA, About, plain, spoken, transcribed, whisper_model


@pytest.fixture(scope="module")
def tokens():
    return Tokens(whisper_model())


SOUND = np.ones(32000, np.float32)


class Scripted:
    """In CTranslate2's place, to force what the model seldom does. Each decoding is a text, or texts with scores."""

    n_mels = 80

    def __init__(self, tokens, decodings):
        self._tokens, self._decodings = tokens, iter(decodings)
        self.windows_s, self.prompts = [], []

    def encode(self, features):
        self._window_s = features.shape[-1] / 100
        return StorageView.from_array(np.zeros((1, features.shape[-1] // 2, 512), np.float32))

    def generate(self, encoded, prompts, **_):
        self.windows_s.append(self._window_s)
        self.prompts.append(prompts[0])
        scores = decoding if isinstance(decoding := next(self._decodings), dict) else {decoding: -0.2}
        return [SimpleNamespace(sequences=list(map(self._tokens.encode, scores)), scores=list(scores.values()))]


@pytest.fixture
def script(whisper, tokens, monkeypatch):
    assert whisper.windows._silence.any()  # made by the real model, which later tests share

    def force(*decodings):
        monkeypatch.setattr(whisper, "_model", model := Scripted(tokens, decodings))
        monkeypatch.setattr(whisper.windows, "_model", model)
        return model

    return force


def test_the_homes_names_decide_a_spelling(whisper):
    names = ["Wemo plug", "Govee strip", "Tuya lamp", "Kasa switch"]
    sound = spoken(0.2, "Turn on the Wemo plug, the Govee strip, the Tuya lamp and the Kasa switch.", 0.2)
    unaided, aided = (plain(transcribed(whisper, sound, vocabulary)) for vocabulary in ([], names))
    assert sum(plain(name) in aided for name in names) > sum(plain(name) in unaided for name in names)


@pytest.mark.parametrize(("voice", "answer"), [(JOHN, "Yes."), (JOHN, "No."), (LINDA, "Yes.")])
def test_a_one_word_answer_survives_the_prompt(whisper, voice, answer):
    names = ["Hey Jarvis", "Living Room", "Kitchen", "Office", "Desk Lamp", "Coffee Maker", "Back Door"]
    assert transcribed(whisper, spoken(0.3, answer, 0.2, voice=voice), names) == About(answer)


def test_speech_longer_than_the_short_window_is_heard_to_its_end(whisper):
    sound = spoken("Turn off the lights.", 15, "Open the door.", 0.2)
    assert transcribed(whisper, sound, []) == About("turn off the lights open the door")


def test_a_clear_command_after_the_wake_word_takes_one_pass_over_little_more_than_its_sound(whisper, script):
    model = script(" Lights off.")
    assert (transcribed(whisper, SOUND, opening="Hey"), model.windows_s) == ("Lights off.", [3])


@pytest.mark.parametrize(
    ("glance", "closely"),
    [(" Lights off. Lights off.", False), (" Lights of.", True)],
    ids=["said twice", "time to spare"],
)
def test_a_doubtful_glance_is_followed_by_a_longer_window(whisper, script, glance, closely):
    model = script(glance, " Night mode.")
    assert (transcribed(whisper, SOUND, [], "Hey", closely), model.windows_s) == ("Night mode.", [3, 10])


@pytest.mark.parametrize("runaway", [" Lights off." * 3, " one two three four five six seven eight nine ten" * 4])
@pytest.mark.parametrize("again", [False, True])
def test_a_runaway_is_tried_last_in_the_full_window(whisper, script, runaway, again):
    model = script(runaway, runaway, runaway if again else " Lights off.")
    assert transcribed(whisper, SOUND, ["lamp"], "Hey") == ("" if again else "Lights off.")
    assert model.windows_s == [3, 10, 30]


@pytest.mark.parametrize(
    ("first", "is_recited"),
    [(" Hey Jarvis, living room, kitchen.", True), (" Hey Jarvis, living room fan off.", False)],
)
def test_a_recital_of_the_prompt_is_decoded_again_without_it(whisper, script, first, is_recited):
    model = script(first, " Thank you.")
    text = transcribed(whisper, SOUND, ["Hey Jarvis", "Living Room", "Kitchen", "fan"])
    assert text == ("Thank you." if is_recited else first.strip())
    assert ("<|startofprev|>" in model.prompts[-1]) != is_recited


def test_rivals_are_close_by_the_likelihood_of_the_whole_sentence(whisper, script):
    script({" Turn the fan off.": -0.2, " Turn the fan on": -0.3, " Turn the van off": -0.9})
    transcription = whisper.begin([])
    transcription.feed(SOUND)
    rivals = ("Turn the fan on", "Turn the van off")
    assert transcription.decode("Hey") == Transcript("Turn the fan off.", Confidence.CERTAIN, rivals, rivals[:1])


def test_a_sentence_written_twice_is_decoded_again_in_the_full_window(whisper, script):
    model = script(" turn it up turn it up", " Turn it up.")
    transcription = whisper.begin([])
    transcription.feed(SOUND)
    assert transcription.decode(closely=True).text == "Turn it up."
    assert model.windows_s[-1] == 30


def test_what_the_glance_heard_is_a_close_rival_of_the_longer_look(whisper, script):
    script({" Turn the fan off.": -0.5}, " Turn the fan on.")
    transcription = whisper.begin([])
    transcription.feed(SOUND)
    assert transcription.decode("Hey", closely=True).close_rivals == ("Turn the fan off.",)


def test_the_tree_of_sentences_is_scored_as_ctranslate2_scores_each(whisper, tokens):
    encoded = np.array(whisper.windows.fitted(spoken(0.2, "Turn the fan on.", 0.2)))
    start = tokens.numbers(["<|startoftranscript|>", "<|en|>", "<|transcribe|>", "<|notimestamps|>"])
    texts = [" Turn the fan on", " Turn the fan off", " Turn the van on", " Open the door"]
    sentences = [tokens.numbers(tokens.encode(text)) for text in texts]
    each = whisper._model.align(StorageView.from_array(np.repeat(encoded, 4, 0)), start[:-1], sentences, 100)
    scorer = SentenceScorer(Weights(whisper_model() / "model.bin"), lambda token: [token])
    expected = [np.log(one.text_token_probs).sum() for one in each]
    assert scorer.scores(encoded[0], start, sentences, []) == pytest.approx(expected, abs=0.5, rel=0.1)


def test_a_sentence_must_account_for_all_the_speech_and_no_more(whisper):
    transcription = whisper.begin(["lamp"])
    transcription.feed(spoken(0.2, "Hey Jarvis.", 0.2, "Turn off the lights,", "except the lamp.", 0.2))
    transcription.decode("Hey Jarvis,")
    said = "turn off the lights except the lamp"
    whole, *others = transcription.scores("Hey Jarvis, ", [said, "turn off the lights", "yes", f"{said} at ten"])
    assert whole > max(others) + 5


@pytest.mark.parametrize(("said", "is_heard"), [("Hey Jarvis.", True), ("Open the door.", False)])
def test_the_wake_word_is_checked_against_the_sound(whisper, said, is_heard):
    assert whisper.begins_with(spoken(0.3, said, 0.2), "Hey Jarvis") == is_heard


def test_notes_about_sounds_are_no_words(whisper, script):
    script(" [BLANK_AUDIO] (door opens)")
    assert transcribed(whisper, SOUND) == ""


def test_the_prompt_stays_small_in_a_large_home(whisper, tokens, script):
    model = script(" Yes.")
    transcribed(whisper, SOUND, [f"Lamp {number}" for number in range(1000)])
    assert len(model.prompts[0]) < 100
    assert tokens.decode(model.prompts[0]).startswith(" Lamp 0, lamp 1 lamp 2")


def test_chinese_is_decoded_as_chinese_and_simplified(tokens):
    chinese = WhisperRecogniser(whisper_model(), "zh")
    assert isinstance(transcribed(chinese, spoken("Nee how."), ["客厅灯"]), str)  # the real model takes the prompt
    chinese._model = model = Scripted(tokens, ["關閉客廳燈"])
    chinese.windows._model = model
    assert transcribed(chinese, SOUND) == "关闭客厅灯"
    assert "<|zh|>" in model.prompts[0]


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


def test_with_two_languages_each_utterance_is_decoded_in_its_own(tokens):
    both = WhisperRecogniser(whisper_model(), "zh", "en")
    english = spoken(0.3, "Hey Jarvis.", 0.2, "Please turn off the kitchen light.", 0.2)
    assert "kitchen" in transcribed(both, english, ["Hey Jarvis"], "Hey Jarvis,")
    both._model = both.windows._model = model = Scripted(tokens, ["关灯"])
    model.detect_language = lambda _: [[("<|ja|>", 0.6), ("<|en|>", 0.25), ("<|zh|>", 0.15)]]
    transcribed(both, SOUND)
    assert "<|zh|>" in model.prompts[0]  # the usual one, where they are close
