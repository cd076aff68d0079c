"""What voice and chat need beyond the typed demo, and the order in which it is fetched."""

import os
import shutil
from collections.abc import Collection, Sequence
from contextlib import AsyncExitStack, nullcontext
from pathlib import Path
from subprocess import DEVNULL

from . import ollama
from .apt import install_packages, missing_packages
from .commands import Output, StepFailed, run, running
from .environment import Environment
from .options import StartOptions, cache_folder
from .plan import SetupRecord, SetupStep

SYSTEM, SPEECH, OLLAMA, MODEL = "system packages", "speech", "Ollama", "language model"
AGAIN = "`scripts/start --install` tries again."


def audio_packages() -> list[str]:
    has_sound_server = shutil.which("pulseaudio") or shutil.which("pipewire")
    return ["libportaudio2", "espeak-ng", "libatomic1", *(["libasound2-plugins"] if has_sound_server else [])]


class Steps:
    def __init__(self, environment: Environment, options: StartOptions, arguments: Sequence[str]) -> None:
        self._environment = environment
        self._options = options
        self._setup = [str(environment.programs / "housecall"), "setup", *arguments]
        # Satellites need speech even with --no-audio.
        self._setup_without_speech = ["/usr/bin/env", "HOUSECALL_SATELLITES=[]", *self._setup, "--no-audio"]
        self._requirements = environment.extra("piper" if options.piper else "voice")
        self._requirements += environment.extra("sherpa") if options.sherpa else []

    def wanted(self) -> list[SetupStep]:
        steps = []
        if self._options.audio or self._options.has_satellites:
            steps += [*self._system(), self._speech()]
        if self._options.models:
            steps += [*self._ollama(), self._model()]
        return steps

    def has_audio_libraries(self) -> bool:
        return self._environment.has(self._requirements) and not missing_packages(audio_packages())

    async def check_settings(self) -> None:
        """So that a misspelt flag is named at once, and is not remembered as a download that failed."""
        async with running(*self._setup_without_speech, "--no-model", stdin=DEVNULL, stdout=DEVNULL) as check:
            if await check.wait():
                raise StepFailed

    def _system(self) -> list[SetupStep]:
        names = missing_packages(audio_packages())
        offer = f"System packages, with apt as root: {', '.join(names)} (about 15 MB)"
        return (
            [SetupStep(SYSTEM, offer, lambda: names, lambda output: install_packages(names, output))] if names else []
        )

    def _speech(self) -> SetupStep:
        async def perform(output: Output) -> None:
            await self._environment.add(self._requirements, output)
            await run(*self._setup, "--no-model", output=output)

        whisper = "Whisper (290 MB for the usual size)"
        recogniser = whisper if self._options.whisper else f"Vosk's model (40 MB) or, failing that, {whisper}"
        recogniser = "a model for sherpa-onnx" if self._options.sherpa else recogniser
        voice = "; Piper and a voice (about 120 MB)" if self._options.piper else ""
        offer = f"Speech: Python packages (about 90 MB); {recogniser}{voice}"
        needs = self._requirements, self._options.speech
        return SetupStep(SPEECH, offer, lambda: (self._environment.identity, needs), perform)

    def _ollama(self) -> list[SetupStep]:
        if ollama.find_program() or not ollama.needs_starting():
            return []
        source = self._options.ollama_source
        offer = f"Ollama, for this user alone ({ollama.download_size()})"
        return [
            SetupStep(OLLAMA, offer, lambda: source, lambda log: ollama.fetch_program(self._environment, source, log))
        ]

    def _model(self) -> SetupStep:
        names = self._options.models
        sizes = [f"{name} ({'520 MB' if name == 'qwen3:0.6b' else 'your choice: size not known'})" for name in names]
        offer = f"The language model, unless Ollama has it: {', '.join(sizes)}"
        needs = names, self._options.hub, os.environ.get("OLLAMA_HOST"), os.environ.get("OLLAMA_MODELS")
        return SetupStep(MODEL, offer, lambda: needs, lambda output: run(*self._setup_without_speech, output=output))


class StepRunner:
    """Performs the steps that are due. One that fails is reported and remembered, and stops no other."""

    def __init__(self, due: Collection[SetupStep], record: SetupRecord, *, to_logs: bool) -> None:
        self._due = {step.name: step for step in due}
        self._record = record
        self._to_logs = to_logs
        self.failed: list[str] = []

    async def speech(self) -> None:
        await self._perform(SYSTEM)
        await self._perform(SPEECH)

    async def start_ollama(self, lifetime: AsyncExitStack) -> None:
        if ollama.needs_starting() and (program := ollama.find_program()):
            try:
                await lifetime.enter_async_context(ollama.serving(program, _log("ollama-server")))
            except StepFailed as failure:
                print(failure)

    async def models(self, lifetime: AsyncExitStack) -> None:
        if OLLAMA in self._due:
            await self._perform(OLLAMA)
            await self.start_ollama(lifetime)
        if MODEL in self._due and ollama.needs_starting():
            self.failed.append(MODEL)  # but not remembered, so that it is fetched as soon as there is an Ollama
            print("With no Ollama there is no language model. Commands work without one.")
        else:
            await self._perform(MODEL)

    async def _perform(self, name: str) -> None:
        if (step := self._due.get(name)) is None:
            return
        log = _log(name)
        self._record.note(step, "begun")
        print(f"Setting up: {name}" + (f" (log: {log})" if self._to_logs else ""))
        failure = None
        with log.open("w") if self._to_logs else nullcontext() as output:
            try:
                await step.perform(output)
            except (StepFailed, OSError) as error:
                failure = error
                self.failed.append(name)
        self._record.note(step, "failed" if failure else "done")
        print(f"Not set up: {name}. {AGAIN} {failure}" if failure else f"Set up: {name}")
        if self._to_logs and (failure or name in (SPEECH, MODEL)):  # these two end with the results of their trial
            lines = log.read_text(errors="replace").splitlines()
            for line in [line for line in lines if "━" not in line][-12:]:  # without the progress bars
                print(f"    {line}")


def _log(name: str) -> Path:
    return cache_folder() / "logs" / f"{name.lower().replace(' ', '-')}.log"
