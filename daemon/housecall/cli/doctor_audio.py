"""The doctor's checks of hearing and speaking. Nothing is played."""

import asyncio
import math
from collections.abc import Awaitable, Callable
from contextlib import closing

from housecall.cli.doctor_checks import Finding
from housecall.cli.setup import INSTALL_VOICE
from housecall.errors import HousecallError
from housecall.settings.root import Settings

_SECONDS_TO_LOAD = 120
_SECONDS_TO_OPEN = 15
_FRAMES_TO_MEASURE = 16


async def check_audio(settings: Settings) -> list[Finding]:
    in_use = "With plain ALSA, stop the daemon first."
    checks: list[tuple[str, Callable[[Settings], Awaitable[str]], str]] = [
        ("microphone", _microphone, f"Plug one in, or name it in `device` under [microphone]. {in_use}"),
        ("speaker", _speaker, f"Plug one in, or name it in `output` under [voice]. {in_use}"),
        ("wake word", _wake_word, "Check `word` and `model` under [wake]."),
        ("speech model", _recogniser, "Run `housecall setup`, or check `folder` under [speech]."),
        ("voice", _voice, "For pyttsx3: sudo apt install espeak-ng. For Piper: housecall setup."),
    ]
    findings = []
    for name, check, fix in checks:
        try:
            findings.append(Finding(name, True, await check(settings)))
        except ImportError as error:
            findings.append(Finding(name, False, f"the package {error.name} is not installed", INSTALL_VOICE))
        except TimeoutError:
            findings.append(Finding(name, False, "it does not answer", fix))
        except (HousecallError, OSError) as error:
            needs_library = "libportaudio2" in str(error)
            findings.append(
                Finding(name, False, str(error), "sudo apt install libportaudio2" if needs_library else fix)
            )
    return findings


async def _on_a_thread(work: Callable[[], str], seconds: float) -> str:
    from housecall.sound.worker import Worker

    with closing(Worker("doctor")) as worker:
        return await worker.run(work, seconds)


async def _microphone(settings: Settings) -> str:
    from housecall.hearing.microphone import Microphone
    from housecall.sound.portaudio import find_device

    with closing(Microphone(settings.microphone.device)) as microphone:
        await microphone.open()
        async with asyncio.timeout(_SECONDS_TO_OPEN):
            peak = max([float(abs(await microphone.frame()).max()) for _ in range(_FRAMES_TO_MEASURE)])
    level = f"peaks at {20 * math.log10(peak):.0f} dBFS" if peak else "sends pure silence: is it muted?"
    return f'"{find_device(settings.microphone.device, "input")["name"]}" {level}'


async def _speaker(settings: Settings) -> str:
    from housecall.sound.portaudio import close_stream, find_device, open_stream

    def open_and_close() -> str:
        stream = open_stream(settings.voice.output, "output", 22050)
        rate = stream.samplerate
        close_stream(stream)
        return f'"{find_device(settings.voice.output, "output")["name"]}" opens at {rate:.0f} Hz'

    return await _on_a_thread(open_and_close, _SECONDS_TO_OPEN)


async def _wake_word(settings: Settings) -> str:
    from housecall.hearing.wake_word import load_wake_word

    return load_wake_word(settings.wake, settings.language).phrase or "none: everything said is taken as a request"


async def _recogniser(settings: Settings) -> str:
    from housecall.hearing.recognisers import load_recogniser

    name = await _on_a_thread(lambda: load_recogniser(settings.speech, settings.language).name, _SECONDS_TO_LOAD)
    return f"{name} loads"


async def _voice(settings: Settings) -> str:
    from housecall.cli.setup_trial import speak_trial_sentence

    return await _on_a_thread(lambda: f"{speak_trial_sentence(settings).voice} can speak", _SECONDS_TO_LOAD)
