"""One contract for all recognisers, and the choice between them."""

import json
import logging
import math
import re
import sys
from dataclasses import dataclass
from functools import partial
from unittest.mock import patch

import numpy as np
import pytest
import vosk

from housecall.errors import HousecallError
from housecall.hearing import models
from housecall.hearing.recognisers import Confidence, Transcript, load_recogniser
from housecall.hearing.vosk import VoskRecogniser, as_written
from housecall.settings.audio import SpeechSettings
from tests.support.speech import (
    About,
    korean,
    korean_vosk_model,
    moonshine_model,
    pink_noise,
    spoken,
    whisper_model,
    words,
)

KOREAN = ["문 열어 줘", "불 꺼"]


@dataclass
class Case:
    recogniser: object
    texts: list[str]
    speak: object

    def sound(self, number):
        return spoken(0.3, self.speak(self.texts[number]), 0.3)


@pytest.fixture(scope="module")
def vosk_model():
    return vosk.Model(str(korean_vosk_model()))


@pytest.fixture(scope="module")
def narrow_vosk(vosk_model):
    """The model follows espeak's Korean only if it has few words to choose from. The decoding is real."""
    real, words = vosk.KaldiRecognizer, json.dumps(KOREAN, ensure_ascii=False)

    def decoder(model, rate, grammar=words):
        return real(model, rate, grammar)

    with patch("vosk.Model", return_value=vosk_model), patch("vosk.KaldiRecognizer", decoder):
        return load_recogniser(SpeechSettings(folder=korean_vosk_model()), "en")


@pytest.fixture(scope="module")
def sherpa():
    return load_recogniser(SpeechSettings(engine="sherpa", folder=moonshine_model()), "en")


@pytest.fixture(params=["vosk", "whisper", "sherpa"])
def case(request):
    if request.param != "vosk":
        return Case(request.getfixturevalue(request.param), ["open the door", "turn the fan on"], words)
    return Case(request.getfixturevalue("narrow_vosk"), KOREAN, korean)


def test_speech_in_small_pieces_becomes_text(case):
    transcription = case.recogniser.begin(["door", "Desk-Lamp 2", "客厅灯"])
    for piece in np.array_split(case.sound(0), 20):
        transcription.feed(piece)
    assert transcription.decode().words == About(case.texts[0])


def test_more_may_be_said_after_the_text_was_asked_for(case):
    transcription = case.recogniser.begin([])
    transcription.feed(case.sound(0))
    assert transcription.decode().words == About(case.texts[0])
    transcription.feed(case.sound(1))
    assert transcription.decode().words == About(f"{case.texts[0]} {case.texts[1]}")


def test_an_abandoned_utterance_does_not_leak_into_the_next(case):
    case.recogniser.begin([]).feed(case.sound(0))
    transcription = case.recogniser.begin([])
    transcription.feed(case.sound(1))
    assert transcription.decode().words == About(case.texts[1])


@pytest.mark.parametrize("sound", [None, spoken(1), pink_noise(1)], ids=["nothing", "silence", "noise"])
def test_what_is_not_speech_gives_no_text(case, sound):
    transcription = case.recogniser.begin(["living room", "kitchen light"])
    if sound is not None:
        transcription.feed(sound)
    assert transcription.decode().words == ""


@pytest.mark.parametrize("case", ["vosk", "whisper"], indirect=True)
def test_what_was_said_scores_far_above_another_sentence(case):
    transcription = case.recogniser.begin([])
    transcription.feed(case.sound(0))
    transcription.decode()
    said, other = transcription.scores("", case.texts)
    assert said > other + 5


def test_vosk_scores_no_sentence_with_a_word_that_it_lacks(narrow_vosk):
    known, unknown = vosk_scores(narrow_vosk, [KOREAN[0], f"{KOREAN[0]} zzqx"])
    assert known > unknown == -math.inf


def vosk_scores(recogniser, sentences):
    transcription = recogniser.begin([])
    transcription.feed(spoken(0.3, korean(KOREAN[0]), 0.3))
    transcription.decode()
    return transcription.scores("", sentences)


@pytest.mark.parametrize(
    ("favoured", "door", "water"), [("", 95.23, 95.85), ("문", 98.23, 97.86), ("물", 99.06, 100.67)]
)
def test_which_of_two_vosk_prefers_does_not_depend_on_the_others_listed(
    narrow_vosk, monkeypatch, favoured, door, water
):
    """The figures are the real decoder's for one sound, which espeak does not make the same twice."""
    pair = [KOREAN[0], "물 열어 줘"]
    others = [f"{favoured} {rest}" for rest in ("꺼", "켜", "줘", "열어", "열어 봐") if favoured]
    monkeypatch.setattr(narrow_vosk, "_within", lambda *_: [(pair[0].split(), door), (pair[1].split(), water)])
    one, other, *_ = vosk_scores(narrow_vosk, pair + others)
    assert one - other == pytest.approx(-0.62, abs=0.02)


def test_vosks_grammar_holds_as_many_of_a_word_as_of_its_opposite(narrow_vosk, monkeypatch):
    monkeypatch.setattr("housecall.hearing.opposites._pairs", lambda: [(re.compile("꺼"), "켜")])
    with patch.object(narrow_vosk, "_make", wraps=narrow_vosk._make) as making:
        vosk_scores(narrow_vosk, ["불 꺼", "문 꺼", "불 켜"])
    assert sorted(json.loads(making.call_args.args[0])) == ["<UNK>", "문 꺼", "문 켜", "불 꺼", "불 켜"]


def test_a_transcript_that_vosks_second_pass_drops_still_has_a_score_to_be_beaten(narrow_vosk, monkeypatch):
    monkeypatch.setattr(narrow_vosk, "finish", lambda _: [(["불", "꺼", "줘"], 100.0)])
    misheard, said, other = vosk_scores(narrow_vosk, ["불 꺼 줘", KOREAN[0], "불 켜 줘"])
    assert said > misheard > other == -math.inf


def test_vosk_gives_close_rivals_and_is_then_not_sure(narrow_vosk, monkeypatch):
    found = [(["turn", "on"], 100.0), (["turn", "[noise]", "on"], 99.9), (["turn", "off"], 99.5), (["turn"], 90.0)]
    monkeypatch.setattr(narrow_vosk, "finish", lambda _: found)
    transcription = narrow_vosk.begin([])
    transcription.feed(spoken(0.1))
    assert transcription.decode() == Transcript("turn on", Confidence.FAIR, ("turn off", "turn"), ("turn off",))


@pytest.mark.parametrize(("kept_s", "stretches"), [(6, 1), (0.5, 2)])
def test_after_a_gap_vosk_decodes_the_sentence_as_one_unless_it_is_long(narrow_vosk, monkeypatch, kept_s, stretches):
    monkeypatch.setattr("housecall.hearing.vosk.DECODED_AGAIN_S", kept_s)
    transcription = narrow_vosk.begin([])
    with patch.object(narrow_vosk, "finish", wraps=narrow_vosk.finish) as finish:
        for text in KOREAN:
            transcription.feed(spoken(0.3, korean(text), 0.3))
            transcript = transcription.decode()
    assert (transcript.text, len({call.args[0] for call in finish.call_args_list})) == (" ".join(KOREAN), stretches)


def test_vosk_decodes_with_its_whole_vocabulary(vosk_model):
    with patch("vosk.Model", return_value=vosk_model):
        transcription = VoskRecogniser(korean_vosk_model()).begin(["문"])
    transcription.feed(spoken(0.2, korean("어머니"), 0.2))
    assert re.search("[가-힣]", transcription.decode().words)
    assert "문" not in transcription.decode().words


def test_two_utterances_that_overlap_keep_their_own_words(narrow_vosk):
    first, second = narrow_vosk.begin([]), narrow_vosk.begin([])
    first.feed(spoken(0.3, korean(KOREAN[0]), 0.3))
    second.feed(spoken(0.3, korean(KOREAN[1]), 0.3))
    assert [first.decode().words, second.decode().words] == KOREAN


def test_vosk_keeps_its_decoder_until_that_has_heard_much(vosk_model, monkeypatch):
    monkeypatch.setattr("housecall.hearing.vosk.RENEW_AFTER_S", 0.25)
    narrow, made = partial(vosk.KaldiRecognizer, vosk_model, 16000, '["[unk]"]'), []
    with patch("vosk.Model"), patch("vosk.KaldiRecognizer", side_effect=lambda *_: narrow()) as making:
        recogniser = VoskRecogniser(korean_vosk_model())
        for _ in range(4):
            recogniser.begin([]).feed(spoken(0.1))
            made.append(making.call_count)
    assert made == [1, 1, 1, 2]


@pytest.mark.parametrize(
    ("words", "text"),
    [
        ("turn off the [unk] light", "turn off the [unk] light"),
        ("<UNK> 灯 关 掉", "[unk] 灯关掉"),
        ("[unk] [noise] <unk>", ""),
        ("[FIL] 打开 led 台 灯 !SIL", "打开 led 台灯"),
    ],
)
def test_vosks_words_are_written_as_people_write_and_an_unknown_one_leaves_a_mark(words, text):
    assert as_written(words.split()) == text


def test_a_vosk_model_without_its_graph_is_called_damaged_as_it_loads(tmp_path):
    no_graph = patch("vosk.KaldiRecognizer", side_effect=Exception("Failed to create a recognizer"))
    with patch("vosk.Model"), no_graph, pytest.raises(HousecallError, match="is damaged"):
        VoskRecogniser(tmp_path)


def test_an_empty_file_that_vosk_would_crash_on_is_called_damage(tmp_path):
    (tmp_path / "graph").mkdir()
    (tmp_path / "graph/disambig_tid.int").touch()
    with patch("vosk.Model"), patch("vosk.KaldiRecognizer"), pytest.raises(HousecallError, match="is damaged"):
        VoskRecogniser(tmp_path)


def test_the_library_that_vosk_lacks_on_a_pi_is_named(tmp_path, monkeypatch):
    (tmp_path / "vosk.py").write_text("raise OSError('libatomic.so.1: cannot open shared object file')")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "vosk")
    with pytest.raises(HousecallError, match="apt install libatomic1"):
        VoskRecogniser(tmp_path)


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    return tmp_path / "housecall"


def test_whisper_stands_in_where_vosk_could_not_be_fetched(cache, caplog):
    caplog.set_level(logging.INFO)
    folder = models.whisper_folder(SpeechSettings())
    folder.parent.mkdir(parents=True)
    folder.symlink_to(whisper_model())
    assert load_recogniser(SpeechSettings(), "en").name.startswith("Whisper")
    assert "Whisper is used" in caplog.text


@pytest.mark.parametrize("engine", ["vosk", "whisper", "sherpa"])
def test_with_no_model_it_says_to_run_setup(cache, engine):
    with pytest.raises(HousecallError, match="housecall setup"):
        load_recogniser(SpeechSettings(engine=engine), "zh")


@pytest.mark.parametrize("engine", ["vosk", "whisper"])
def test_a_folder_with_no_model_is_named(cache, tmp_path, engine):
    with pytest.raises(HousecallError, match=f"{tmp_path} holds no {engine.title()} model"):
        load_recogniser(SpeechSettings(engine=engine, folder=tmp_path), "en")


@pytest.mark.parametrize(("engine", "file"), [("vosk", "am/final.mdl"), ("whisper", "model.bin")])
def test_a_damaged_model_is_called_damaged(tmp_path, engine, file):
    (tmp_path / "am").mkdir()
    (tmp_path / file).write_bytes((whisper_model() / "model.bin").open("rb").read(100_000))
    (tmp_path / "vocabulary.json").symlink_to(whisper_model() / "vocabulary.json")
    with pytest.raises(HousecallError, match="is damaged"):
        load_recogniser(SpeechSettings(engine=engine, folder=tmp_path), "en")


@pytest.mark.parametrize(
    ("model", "repository"),
    [(None, "openai/whisper-base"), (" Tiny ", "openai/whisper-tiny"), ("whisper-small", "openai/whisper-small")],
)
def test_a_whisper_model_may_be_named_by_its_size(model, repository):
    assert models.whisper_repository(SpeechSettings(engine="Whisper", model=model)) == repository


def test_a_vosk_name_is_never_taken_for_a_whisper_one():
    speech = SpeechSettings(model="vosk-model-en-us-0.22-lgraph")
    assert models.vosk_folder(speech, "en").name == "vosk-model-en-us-0.22-lgraph"
    assert models.whisper_repository(speech) == "openai/whisper-base"


def test_two_languages_mean_whisper_and_never_vosk():
    assert SpeechSettings(languages=["EN", "zh"]).spoken("zh") == ["zh", "en"]
    with pytest.raises(ValueError, match="knows one language"):
        SpeechSettings(engine="vosk", languages=["en", "zh"])


def test_the_installed_models_are_listed_with_the_one_in_use_first(cache):
    for file in (
        "vosk/vosk-model-en-us-0.22/am/final.mdl",
        "whisper/openai--whisper-tiny/model.bin",
        "sherpa/a--b/tokens.txt",
        "sherpa/half--done/model.onnx",
    ):
        (cache / file).parent.mkdir(parents=True)
        (cache / file).touch()
    found = models.installed(SpeechSettings(engine="whisper", model="tiny"), "en")
    assert [(one.engine, one.model) for one in found] == [
        ("whisper", "tiny"),
        ("vosk", "vosk-model-en-us-0.22"),
        ("sherpa", "a/b"),
    ]
    assert "vosk" not in {one.engine for one in models.installed(SpeechSettings(languages=["en", "zh"]), "en")}
