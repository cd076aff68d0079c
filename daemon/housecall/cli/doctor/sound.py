"""Hearing and speaking. Nothing is played."""

import math
from collections.abc import AsyncIterator
from contextlib import closing

from housecall.cli.doctor.diagnosis import Diagnosis, bounded
from housecall.cli.doctor.vocabulary import check_vocabulary, words_of_vosk
from housecall.cli.threads import on_a_thread
from housecall.errors import ServerAway
from housecall.settings.root import Settings
from housecall.sound.portaudio import close_stream, find_device, open_stream
from housecall_devices.home import Home

_CHOOSE = "Plug one in, or choose one with `housecall init` ({}). With plain ALSA, stop the daemon first."
_UNMUTE = (
    "Unmute it: by its own switch, with `alsamixer` (F4), or `pactl set-source-mute @DEFAULT_SOURCE@ 0`. "
    "If it silences a quiet room, talk while the doctor runs."
)
RESTART_SOUND = "Restart the sound server, as with `systemctl --user restart pipewire-pulse`, or replug the device."
_LEAST_FRAMES, _MOST_FRAMES = 16, 64  # half a second, and two


async def check_microphone(settings: Settings) -> list[Diagnosis]:
    fix = _CHOOSE.format("`device` under [microphone]")
    return await bounded("microphone", fix, _microphone(settings), RESTART_SOUND)


async def check_speaker(settings: Settings) -> list[Diagnosis]:
    fix = _CHOOSE.format("`output` under [voice]")
    return await bounded("speaker", fix, on_a_thread(lambda: _speaker(settings)), RESTART_SOUND)


async def check_speech(settings: Settings, home: Home | None, sound_hangs: bool = False) -> AsyncIterator[Diagnosis]:
    """One after another, since each loads a model."""
    for check, fix, work in (
        ("wake word", "Check `word` and `model` under [wake].", lambda: _wake_word(settings)),
        ("speech model", "Run `housecall setup`, or check `folder` under [speech].", lambda: _hears(settings, home)),
        ("voice", "For pyttsx3: sudo apt install espeak-ng. For Piper: housecall setup.", lambda: _voice(settings)),
    ):
        if check == "voice" and sound_hangs:
            continue  # espeak-ng would wait for the sound server too, and be blamed for it
        for finding in await bounded(check, fix, on_a_thread(work), loads=True):
            yield finding


async def _microphone(settings: Settings) -> list[Diagnosis]:
    from housecall.hearing.microphone import Microphone

    wanted, peaks = settings.microphone.device, list[float]()
    with closing(Microphone(wanted)) as microphone:
        await microphone.open()
        while len(peaks) < (_LEAST_FRAMES if any(peaks) else _MOST_FRAMES):
            peaks.append(float(abs(await microphone.frame()).max()))
    name = (await on_a_thread(lambda: find_device(wanted, "input")))["name"]
    if not any(peaks):
        return [Diagnosis("microphone", False, f'"{name}" sends pure silence', _UNMUTE)]
    return [Diagnosis("microphone", True, f'"{name}" peaks at {20 * math.log10(max(peaks)):.0f} dBFS')]


def _speaker(settings: Settings) -> list[Diagnosis]:
    stream = open_stream(settings.voice.output, "output", 22050)
    rate = stream.samplerate
    close_stream(stream)
    name = find_device(settings.voice.output, "output")["name"]
    return [Diagnosis("speaker", True, f'"{name}" opens at {rate:.0f} Hz')]


def _wake_word(settings: Settings) -> list[Diagnosis]:
    from housecall.hearing.wake_word import load_wake_word

    phrase = load_wake_word(settings.wake, settings.language).phrase
    return [Diagnosis("wake word", True, phrase or "none: everything said is taken as a request")]


def _hears(settings: Settings, home: Home | None) -> list[Diagnosis]:
    from housecall.hearing import models
    from housecall.hearing.recognisers import load_recogniser

    if settings.speech.wyoming:
        return [_server_hears(settings)]
    findings = [Diagnosis("speech model", True, f"{load_recogniser(settings.speech, settings.language).name} loads")]
    folder = models.vosk_folder(settings.speech, settings.language)
    if home and settings.speech.engine == "vosk" and models.has_vosk(folder):  # Whisper can spell any word
        findings.append(check_vocabulary(home, words_of_vosk(folder)))
    return findings


def _server_hears(settings: Settings) -> Diagnosis:
    import numpy as np

    from housecall.hearing.recognisers import load_recogniser

    transcription = (recogniser := load_recogniser(settings.speech, settings.language)).begin([])
    transcription.feed(np.zeros(8000, np.float32))
    try:
        transcription.decode()
    except ServerAway as away:
        return Diagnosis("speech model", False, *str(away).rsplit(". ", 1))
    return Diagnosis("speech model", True, f"{recogniser.name} answers")


def _voice(settings: Settings) -> list[Diagnosis]:
    from housecall.cli.setup.trial import speak_trial_sentence

    return [Diagnosis("voice", True, f"{speak_trial_sentence(settings).voice} can speak")]
