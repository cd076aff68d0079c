import os
import signal
import sys

import pytest
import soxr
from rapidfuzz import fuzz

from housecall.errors import HousecallError
from housecall.settings.audio import VoiceSettings
from housecall.speaking import pyttsx3_voice
from housecall.speaking.voices import load_voice, piper_file, piper_path
from tests.support.speech import RATE, piper_model, plain, spoken, transcribed


@pytest.fixture
def voice(sound):
    voices = []

    def load(language="en", **settings):
        voices.append(load_voice(VoiceSettings(**settings), language))
        return voices[-1]

    yield load
    for one in voices:
        one.close()


def seconds(voice, text):
    samples, rate = voice.synthesize(text)
    return len(samples) / rate


@pytest.mark.parametrize("engine", ["pyttsx3", "piper"])
def test_each_sentence_is_spoken_and_nothing_is_printed(voice, whisper, capfd, engine):
    speaking = voice(engine=engine, file=piper_model())
    assert engine in speaking.name.lower()
    for text in ("The kitchen light is on.", "I don't know the answer."):
        samples, rate = speaking.synthesize(text)
        heard = transcribed(whisper, spoken(0.2, soxr.resample(samples, rate, RATE), 0.2), ["kitchen light"])
        assert fuzz.ratio(plain(heard), plain(text)) > 70
    assert capfd.readouterr().out == ""


def test_pyttsx3_takes_odd_text_and_long_text(voice):
    speaking = voice()
    for text in ("", "…", "a\nb\0c", "-v $(reboot) <speak> [[h@loU]]", "😀"):
        assert seconds(speaking, text) < 10
    assert seconds(speaking, "The light is on. " * 40) > 30


def test_pyttsx3_reads_chinese_as_mandarin(voice):
    text = "客厅灯已打开"
    mandarin = voice("zh")
    length = seconds(mandarin, text)
    assert length == pytest.approx(seconds(voice(name="CMN-Latn-Pinyin"), text), abs=0.02)
    assert length < seconds(voice("en"), text) * 0.6  # which says "Chinese letter" six times
    assert seconds(mandarin, "-3度") > seconds(mandarin, "3度") + 0.2


def test_an_unknown_voice_is_named_and_the_speed_still_holds(voice, caplog):
    text = "The kitchen light is on."
    assert seconds(voice(name="Nobody", speed=2), text) < seconds(voice(), text) * 0.7
    assert 'no voice "Nobody"' in caplog.text


@pytest.mark.parametrize("fault", [signal.SIGSEGV, signal.SIGSTOP])
def test_pyttsx3_is_replaced_after_a_crash_or_a_hang(voice, monkeypatch, fault):
    speaking = voice()
    os.kill(speaking.process.pid, fault)
    if fault == signal.SIGSTOP:
        with monkeypatch.context() as patch, pytest.raises(HousecallError, match="crashed or hung"):
            patch.setattr(pyttsx3_voice, "PATIENCE_S", 0.1)
            speaking.synthesize("Hello.")
    speaking.process.wait()
    assert seconds(speaking, "Hello.") > 0.2


@pytest.mark.parametrize(("content", "message"), [(None, "housecall setup"), (b"half", "is damaged")])
def test_without_its_voice_piper_gives_way_to_pyttsx3(voice, tmp_path, caplog, content, message):
    if content:
        (tmp_path / "voice.onnx").write_bytes(content)
    assert voice(engine="Piper", file=tmp_path / "voice.onnx").name == "pyttsx3"
    assert message in caplog.text


def test_onnxruntimes_reports_are_switched_off_before_piper_loads(tmp_path, monkeypatch):
    (tmp_path / "piper.py").write_text("import os; raise SystemExit(os.environ.get('ORT_DISABLE_TELEMETRY'))")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "piper", raising=False)
    monkeypatch.setenv("ORT_DISABLE_TELEMETRY", "0")
    with pytest.raises(SystemExit, match="1"):
        load_voice(VoiceSettings(engine="piper", file=tmp_path / "piper.py"), "en")


def test_where_piper_voices_are():
    assert piper_path(VoiceSettings(name="EN-gb-Cori-High"), "en") == "en/en_GB/cori/high/en_GB-cori-high.onnx"
    assert piper_file(VoiceSettings(), "zh").name == "zh_CN-huayan-medium.onnx"
    with pytest.raises(HousecallError, match="is not a Piper voice"):
        piper_path(VoiceSettings(name="../john"), "en")
