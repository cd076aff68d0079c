"""The steps of `housecall tune`. No sentence is answered, so no device is worked."""

import asyncio
import logging
import os
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from statistics import median

import typer

from housecall.app.assembly import lone_assistant
from housecall.cli.prompts import can_ask, confirm, heading, tell
from housecall.cli.tune.saving import save_recogniser
from housecall.cli.tune.scores import RecogniserScore, advice_on, attempt, best_of
from housecall.cli.tune.sentences import sentences_for
from housecall.cli.tune.takes import Take, take
from housecall.conversation.assistant import Assistant
from housecall.errors import HousecallError
from housecall.frontends.local.client import running_daemon
from housecall.hearing.frame_buffer import SoundLost
from housecall.hearing.microphone import Microphone
from housecall.hearing.models import installed
from housecall.hearing.utterances import SpeechModels, load_hearing
from housecall.hearing.voice_detector import VoiceDetector
from housecall.settings.audio import SpeechSettings
from housecall.settings.layers import PREFIX
from housecall.settings.root import Settings
from housecall.sound.portaudio import SoundFault

_INTERRUPTED = 130
_TAKE_WITHIN_S = 120
_COLOURS = {"right": "green", "WRONG": "red"}


def run_session(settings: Settings, file: Path, save: bool | None) -> None:
    logging.getLogger().setLevel(logging.ERROR)
    if not (choices := installed(settings.speech, settings.language)):
        raise HousecallError("No speech model is installed. Run `housecall setup` to fetch one.")
    if (settings.wake.word or "").casefold() == "none" and running_daemon(settings.name):
        raise HousecallError("The running Housecall has no wake word, and would do what you say here. Stop it first.")
    try:
        best = asyncio.run(_compare(settings, choices))
        if best != settings.speech:
            _offer(best, file, save)
    except (KeyboardInterrupt, EOFError):
        heading("Stopped. Nothing was changed.")
        raise typer.Exit(_INTERRUPTED) from None


def _offer(speech: SpeechSettings, file: Path, save: bool | None) -> None:
    if not (can_ask() and confirm("Use it from now on?", True) if save is None else save):
        return tell("Nothing was changed. `housecall tune --save` keeps the best one.")
    save_recogniser(speech, file)
    tell(f"Saved in {file}. Restart Housecall, or send it SIGHUP.")
    for name in (f"{PREFIX}SPEECH__{key}" for key in ("ENGINE", "MODEL", "FOLDER")):
        if os.environ.get(name):
            tell(f"The variable {name} comes ahead of that file, so unset it.", "yellow")
    return None


async def _compare(settings: Settings, choices: Sequence[SpeechSettings]) -> SpeechSettings:
    off = {name: getattr(settings, name).model_copy(update={"enabled": False}) for name in ("model", "chat")}
    async with lone_assistant(settings.model_copy(update=off)) as assistant:
        takes = await _record(settings, assistant)
        scores = [score for speech in choices if (score := await _score(speech, takes, settings, assistant))]
    if not scores:
        raise HousecallError("No recogniser could be loaded. `housecall doctor` says more.")
    speech, noise = median(one.speech_db for one in takes), median(one.noise_db for one in takes)
    best = best_of(scores)
    heading("Result")
    tell(f"Your voice came at {speech:.0f} dBFS, {speech - noise:.0f} dB above the room's noise.")
    for line in advice_on(takes, best):
        tell(line, "yellow")
    in_use = ", which is in use" if best.speech == settings.speech else ""
    tell(f"{'The best here' if len(scores) > 1 else 'The only one installed'} is {best.name}{in_use}.")
    if len(scores) == 1:
        tell("To compare another, set `engine` under [speech], run `housecall setup`, and tune again.")
    return best.speech


async def _record(settings: Settings, assistant: Assistant) -> list[Take]:
    sentences = sentences_for(assistant.switchboard.home, assistant.language, assistant.commands())
    detector, takes = VoiceDetector(), list[Take]()
    with closing(Microphone(settings.microphone.device)) as microphone:
        try:
            await microphone.open()
        except SoundFault as fault:
            raise HousecallError(f"{fault} A running Housecall may be holding it.") from None
        heading("Stand where you usually speak from, and say each sentence without the wake word. No device is worked.")
        for number, sentence in enumerate(sentences, 1):
            with microphone.deaf():
                tell(f"  {number} of {len(sentences)}: {sentence}")
            try:
                async with asyncio.timeout(_TAKE_WITHIN_S):
                    taken = await take(sentence, microphone, detector)
            except (SoundLost, TimeoutError):
                raise HousecallError("The microphone's sound broke off. `housecall doctor` checks it.") from None
            if taken is None and not takes:
                raise HousecallError(
                    "No speech was heard. Is the microphone muted, or far away? Try `housecall doctor`."
                )
            if taken is None:
                tell("    Nothing was heard.", "yellow")
            takes += [taken] if taken else []
    return takes


async def _score(
    speech: SpeechSettings, takes: Sequence[Take], settings: Settings, assistant: Assistant
) -> RecogniserScore | None:
    """One recogniser is in memory at a time."""

    def load() -> SpeechModels:
        hearing = load_hearing(speech, settings.wake, settings.language)
        hearing.warm_up()
        return hearing

    try:
        hearing = await asyncio.to_thread(load)
        attempts = [await attempt(one, hearing, assistant.vocabulary(), assistant.commands()) for one in takes]
    except HousecallError as error:
        tell(f"\n{error}", "yellow")
        return None
    heading(hearing.recogniser.name)
    for one in attempts:
        tell(f"  {one.verdict:6}  {one.seconds:4.1f} s  {one.heard or '(no words)'}", _COLOURS.get(one.verdict))
    score = RecogniserScore(hearing.recogniser.name, speech, attempts)
    tell(f"  {score.count('right')} of {len(takes)} right, in {score.seconds:.1f} s each")
    return score
