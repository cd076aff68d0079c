import asyncio

import numpy as np
import pytest
import soundfile
import soxr

from housecall.errors import HousecallError
from housecall.hearing.recording import read_recording, transcribe
from housecall.hearing.utterances import SpeechModels
from housecall.hearing.voice_detector import VoiceDetector
from housecall.hearing.wake_word import load_wake_word
from housecall.settings.audio import WakeSettings
from tests.support.speech import RATE, About, NoCommands, pink_noise, plain, spoken


@pytest.fixture
def heard_in(whisper):
    def heard(file, word=None):
        hearing = SpeechModels(load_wake_word(WakeSettings(word=word), "en"), whisper, VoiceDetector())
        return plain(
            asyncio.run(transcribe(read_recording(file), hearing, ["living room", "light"], NoCommands())).text
        )

    return heard


@pytest.mark.parametrize(
    ("name", "rate", "channels", "subtype"),
    [("a.wav", 8000, 1, "PCM_U8"), ("a.wav", 44100, 2, "FLOAT"), ("a.flac", 96000, 6, "PCM_24")],
)
def test_any_rate_and_channel_count(heard_in, tmp_path, name, rate, channels, subtype):
    samples = soxr.resample(spoken("Turn off the light."), RATE, rate)
    soundfile.write(tmp_path / name, np.repeat(samples[:, None], channels, 1), rate, subtype)
    assert heard_in(tmp_path / name) == About("turn off the light")


@pytest.mark.parametrize(("word", "said"), [(None, "Hey Jarvis."), ("hello computer", "Hello computer.")])
def test_a_leading_wake_word_is_left_out(heard_in, tmp_path, word, said):
    soundfile.write(tmp_path / "a.wav", spoken(said, 1.5, "Turn off the light.", 5), RATE)
    assert heard_in(tmp_path / "a.wav", word) == About("turn off the light")


@pytest.mark.parametrize(
    "samples",
    [np.zeros(0), spoken(3), pink_noise(3, 0.2), np.sin(np.arange(48000) / 50), np.full(9000, np.nan)],
    ids=["no samples", "silence", "noise", "hum", "not numbers"],
)
def test_no_speech_is_no_command(heard_in, tmp_path, samples):
    soundfile.write(tmp_path / "a.wav", samples, RATE, "FLOAT")
    assert heard_in(tmp_path / "a.wav") == ""


@pytest.mark.parametrize("content", [b"", b"turn off the light", b"RIFF\x24\0\0\0WAVEfmt "])
def test_a_broken_file_is_called_broken(tmp_path, content):
    (tmp_path / "a.wav").write_bytes(content)
    with pytest.raises(HousecallError, match=r"a\.wav is damaged, or not a WAV or FLAC"):
        read_recording(tmp_path / "a.wav")


@pytest.mark.parametrize("name", ["a.flac", "a.wav"])
def test_a_file_that_was_cut_off_is_not_taken_for_a_shorter_command(tmp_path, name):
    file = tmp_path / name
    soundfile.write(file, spoken("Turn off the lights,", "except the lamp."), RATE)
    file.write_bytes(file.read_bytes()[: file.stat().st_size * 6 // 10])
    with pytest.raises(HousecallError, match="is damaged"):
        read_recording(file)


def test_a_wav_that_was_written_to_a_pipe_has_no_true_length_and_is_read(tmp_path):
    file = tmp_path / "a.wav"
    soundfile.write(file, spoken(1), RATE)
    content = file.read_bytes()
    file.write_bytes(b"RIFF\x24\xf0\xff\x7f" + content[8:40] + b"\0\xf0\xff\x7f" + content[44:])
    assert len(read_recording(file)) == RATE


def test_bare_samples_are_refused(tmp_path):
    (tmp_path / "a.raw").write_bytes(bytes(3200))
    with pytest.raises(HousecallError, match="not a WAV or FLAC"):
        read_recording(tmp_path / "a.raw")


def test_a_missing_file_and_a_folder(tmp_path):
    for path in (tmp_path / "a.wav", tmp_path):
        with pytest.raises(HousecallError, match="cannot be read"):
            read_recording(path)


def test_a_long_file_is_refused(tmp_path):
    soundfile.write(tmp_path / "a.flac", spoken(31), RATE)
    with pytest.raises(HousecallError, match="up to 30 s"):
        read_recording(tmp_path / "a.flac")
