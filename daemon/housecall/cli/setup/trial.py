"""Trying what setup installed, in the demo home, so that no real device moves.

A part that does not run is a failure. A sentence that it gets wrong is only shown: small models miss some.
"""

import asyncio
import json
import time
from collections.abc import Coroutine, Mapping
from contextlib import aclosing, closing
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from rich.console import Console

from housecall.app.assembly import lone_assistant
from housecall.conversation.turn import Request, Turn
from housecall.errors import HousecallError
from housecall.frontends.printing import printable
from housecall.languages.language import load_language
from housecall.models.backends import open_model
from housecall.models.server import ModelFault
from housecall.settings.models import ChatSettings, LanguageModelSettings, ModelSettings
from housecall.settings.root import Settings
from housecall.speaking.voices import Voice, load_voice, piper_file

if TYPE_CHECKING:
    from housecall.sound.samples import Samples

_PATIENCE_S = 180
_Sentence = Mapping[str, Any]  # as in languages/*/trial.toml


@dataclass(frozen=True, slots=True)
class SpokenSample:
    voice: str
    sentence: _Sentence
    samples: "Samples"
    seconds_to_make: float


def speak_trial_sentence(settings: Settings) -> SpokenSample:
    """Into memory, at the rate of hearing."""
    from housecall.sound.samples import RATE, resample

    sentence = load_language(settings.language).data("trial")["spoken"]
    with closing(_voice_without_fallback(settings)) as voice:
        began = time.perf_counter()
        samples, rate = voice.synthesize(sentence["text"])
        return SpokenSample(voice.name, sentence, resample(samples, rate, RATE), time.perf_counter() - began)


def _voice_without_fallback(settings: Settings) -> Voice:
    """The daemon makes do with pyttsx3 when Piper fails, which a check must not."""
    if settings.voice.engine != "piper" or settings.voice.wyoming:
        return load_voice(settings.voice, settings.language)
    from housecall.speaking.piper_voice import PiperVoice

    return PiperVoice(piper_file(settings.voice, settings.language), settings.voice.speed, settings.language)


def try_speech(settings: Settings, console: Console) -> None:
    asyncio.run(_try_speech(settings, console))


def try_server(settings: LanguageModelSettings) -> None:
    _run_with_a_model(_try_server(settings))


def try_models(settings: Settings, console: Console) -> None:
    _run_with_a_model(_try_models(settings, console))


def _run_with_a_model(trial: Coroutine[None, None, None]) -> None:
    try:
        asyncio.run(trial)
    except ModelFault as fault:
        raise HousecallError(str(fault)) from None


async def _try_server(settings: LanguageModelSettings) -> None:
    async with aclosing(open_model(settings)) as model:
        await model.check()


async def _try_speech(settings: Settings, console: Console) -> None:
    from housecall.hearing.recording import transcribe
    from housecall.hearing.utterances import load_hearing

    began = time.perf_counter()
    hearing = load_hearing(settings.speech, settings.wake, settings.language)
    console.print(f"  {hearing.recogniser.name} loaded in {_since(began)}")
    spoken = speak_trial_sentence(settings)
    console.print(f'  {spoken.voice} said "{spoken.sentence["text"]}" in {spoken.seconds_to_make:.2f} s')
    off = {"model": ModelSettings(enabled=False), "chat": ChatSettings(enabled=False)}
    async with lone_assistant(Settings(language=settings.language, demo=True).model_copy(update=off)) as assistant:
        began = time.perf_counter()
        heard = await transcribe(spoken.samples, hearing, assistant.vocabulary(), assistant.commands())
        took = _since(began)
        turn = await assistant.answer(Request(heard.text, choices=heard.choices))
    turn.reply = "no call"  # the real reply would blame the models, which are off here
    if not _show(console, spoken.sentence, turn, f'heard "{heard.text}" in {took}'):
        console.print("  A synthetic voice can be harder to follow than a person, in Chinese above all. Try your own.")


async def _try_models(settings: Settings, console: Console) -> None:
    # The machine may be busy with the rest of the set-up, and a model that is only slow has not failed.
    model, chat_model = (
        one.model_copy(update={"timeout": max(one.timeout, _PATIENCE_S)}) for one in (settings.model, settings.chat)
    )
    trial = Settings(language=settings.language, demo=True, rules=False, model=model, chat=chat_model)
    async with lone_assistant(trial) as assistant:
        caller, chat = assistant.dialogue.caller, assistant.dialogue.chat
        began = time.perf_counter()
        for user in (chat, caller):
            if user:
                await user.warm_up()
        console.print(f"  loaded in {_since(began)}")
        results = []
        for sentence in assistant.language.data("trial")["typed"]:
            if caller if "call" in sentence else chat:
                began = time.perf_counter()
                turn = await assistant.answer(Request(sentence["text"]))
                results.append(_show(console, sentence, turn, f'"{sentence["text"]}" in {_since(began)}'))
    if not any(results):
        raise HousecallError("Not one sentence came out right. See the replies above, or choose another --model.")


def _show(console: Console, sentence: _Sentence, turn: Turn, what: str) -> bool:
    if "call" in sentence:
        wanted = sentence.get("arguments", {}).items()
        right = [call.name == sentence["call"] and wanted <= call.arguments.items() for call in turn.calls] == [True]
    else:
        right = turn.route == "chat"
    calls = "; ".join(f"{call.name} {json.dumps(dict(call.arguments), ensure_ascii=False)}" for call in turn.calls)
    line = printable(f"  {'right ' if right else 'MISSED'}  {what}: {calls or turn.reply}")
    console.print(line, style=None if right else "yellow")
    return right


def _since(began: float) -> str:
    return f"{time.perf_counter() - began:.2f} s"
