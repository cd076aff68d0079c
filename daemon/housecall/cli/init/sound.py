"""The microphone, with a level meter, and the speaker, with a test sound."""

import asyncio
import re
import sys
from collections.abc import Callable, Coroutine
from contextlib import closing

from housecall.cli.prompts import can_ask, choose, confirm, tell
from housecall.cli.setup import INSTALL_VOICE
from housecall.cli.threads import on_a_thread
from housecall.sound.portaudio import Direction, SoundFault, find_device, list_devices

_SECONDS_TO_LIST = 15
_METER_CELLS, _METER_STEP_S = 30, 0.05
_SPEECH_LEVEL = 0.25  # 45 dB below full scale
_CARD_NUMBER = re.compile(r" \(hw:\d+,\d+\)$")


def ask_for_microphone(given: str | None, earlier: str | None) -> str | None:
    return _ask_for_device("input", given, earlier, _try_microphone)


def ask_for_speaker(given: str | None, earlier: str | None) -> str | None:
    return _ask_for_device("output", given, earlier, _try_speaker)


def _ask_for_device(
    direction: Direction,
    given: str | None,
    earlier: str | None,
    works: Callable[[str | None], Coroutine[None, None, bool]],
) -> str | None:
    """Words from the device's name, or None for the system's choice."""
    try:
        names = asyncio.run(on_a_thread(lambda: _names(direction), _SECONDS_TO_LIST))
    except (SoundFault, TimeoutError) as error:
        tell(str(error) if isinstance(error, SoundFault) else "The sound system does not answer.", "yellow")
        tell("Going on without trying it. `housecall doctor` checks it later.")
        return given or earlier
    if given:
        tell(f'It is "{find_device(given, direction)["name"]}".')
        return given
    choices, labels = [None, *names], ["The system's choice", *names]
    chosen = choices.index(earlier) if earlier in choices else 0
    while can_ask():
        chosen = choose("Which one", labels, chosen)
        try:
            seems_fine = asyncio.run(works(choices[chosen]))
        except SoundFault as fault:
            tell(f"{fault} A running Housecall may be holding it.", "red")
            seems_fine = False
        if confirm("Keep this one?", seems_fine):
            break
    return choices[chosen]


def _names(direction: Direction) -> list[str]:
    """Without ALSA's card number, which may differ at the next boot, unless that alone tells two apart."""
    try:
        usual = find_device(None, direction)["name"]  # raises if there is none
    except SoundFault as fault:
        if isinstance(fault.__cause__, ImportError):
            raise SoundFault(f"The speech packages are not installed. {INSTALL_VOICE}") from None
        raise
    names = [device["name"] for device in list_devices(direction) if device["name"] != usual]
    bare = [_CARD_NUMBER.sub("", name) for name in names]
    return [short if bare.count(short) == 1 else name for name, short in zip(names, bare, strict=True)]


async def _try_microphone(name: str | None) -> bool:
    from housecall.hearing.microphone import Microphone

    loop, entered, loudest = asyncio.get_running_loop(), asyncio.Event(), 0.0
    with closing(Microphone(name)) as microphone, microphone.deaf():  # only its level is wanted
        await microphone.open()
        tell("Speak from where you will stand, and watch the bar move. Then press Enter.")
        loop.add_reader(sys.stdin, entered.set)
        while not entered.is_set():
            loudest = max(loudest, level := microphone.level)
            print(f"\r  [{'#' * round(level * _METER_CELLS):<{_METER_CELLS}}] ", end="", flush=True)
            await asyncio.sleep(_METER_STEP_S)
        loop.remove_reader(sys.stdin)
    if not sys.stdin.buffer.readline():
        raise EOFError
    if loudest < _SPEECH_LEVEL:
        tell("Next to nothing was heard. Is it muted, or turned far down?", "yellow")
    return loudest >= _SPEECH_LEVEL


async def _try_speaker(name: str | None) -> bool:
    from housecall.speaking.speaker import Speaker
    from housecall.speaking.tones import bell

    tell("You should hear a bell now.")
    with closing(Speaker(name)) as speaker:
        if not await speaker.play(*bell()):
            raise SoundFault(speaker.fault)
    return True
