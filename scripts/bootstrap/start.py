"""scripts/start. Only the typed demo's packages are waited for; the rest goes on beside the running daemon."""

import asyncio
import shutil
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import AsyncExitStack, suppress
from subprocess import DEVNULL

from .apt import ask_for_root
from .commands import StepFailed, run, run_until_stopped, running
from .environment import Environment, packages_for_venv
from .options import StartOptions, cache_folder
from .plan import SetupRecord, SetupStep, ask_consent
from .steps import AGAIN, OLLAMA, SPEECH, SYSTEM, StepRunner, Steps

USAGE = """Usage: scripts/start [--install] [OPTIONS OF housecall run]

Sets up whatever is missing, then runs Housecall: in its demo home, until a broker or Home Assistant has been named.
It serves the page too, and prints the link that opens it. --web-port N chooses the port.

  --install   Only set up, with progress bars. Asks again, and tries again what was declined or failed.

Often used: --broker HOST:PORT, --homeassistant URL, --language en|zh, --area ROOM, --config FILE, --model NAME,
--no-audio, --no-model"""

_SECONDS_FOR_SPEECH = 35  # counted from the user's answer, so that the demo is up within a minute
_SERVICE = "housecall.service"
_HAS_MICROPHONE = "import sounddevice; sounddevice.query_devices(kind='input')"


class Launcher:
    def __init__(self, arguments: Sequence[str], environment: Environment) -> None:
        self._only_install = "--install" in arguments
        arguments = [argument for argument in arguments if argument != "--install"]
        self._options = StartOptions(arguments)
        self._arguments = [
            *(["--demo"] if self._options.needs_demo_flag else []),
            *self._options.page_flags,
            *arguments,
        ]
        self._environment = environment
        self._steps = Steps(environment, self._options, self._arguments)
        self._wanted = self._steps.wanted()
        self._record = SetupRecord(cache_folder() / "start.json")

    def service_is_running(self) -> bool:
        """Both would hear each sentence, and one would lack the timers. Another room has settings of its own."""
        if self._only_install or self._options.has_own_settings or not shutil.which("systemctl"):
            return False
        return not subprocess.call(["systemctl", "--user", "is-active", _SERVICE], stdout=DEVNULL, stderr=DEVNULL)

    def ask(self) -> None:
        if self._only_install:
            self._record.forget()
        preface = "For voice and chat, Housecall would fetch:"
        if not self._environment.is_ready:
            extra = "".join(f", after installing {name} with apt" for name in packages_for_venv())
            print(f"The typed demo needs Python packages (about 30 MB), which go in {self._environment.folder}{extra}.")
        ask_consent(self._wanted, self._record, preface)

    async def main(self) -> int:
        began = time.monotonic()
        try:
            if not self._environment.is_ready:
                print("Installing the Python packages for the typed demo. This takes about a minute...")
                await self._environment.prepare(may_use_apt=self._record.answers.get(SYSTEM, True))
            if due := self._due():
                await self._steps.check_settings()
        except StepFailed:
            print("Housecall was not started: see the message above.", file=sys.stderr)
            return 1
        if any(step.name == SYSTEM for step in due):
            ask_for_root()
        runner = StepRunner(due, self._record, to_logs=not self._only_install)
        async with AsyncExitStack() as lifetime:
            if self._options.models:
                await runner.start_ollama(lifetime)
            if self._only_install:
                await runner.speech()
                await runner.models(lifetime)
                return 1 if runner.failed else 0
            is_first_try = any(step.name == SPEECH and self._record.outcome(step) is None for step in due)
            return await self._serve(runner, lifetime, began + (_SECONDS_FOR_SPEECH if is_first_try else 0))

    def _due(self) -> list[SetupStep]:
        due = []
        for step in self._wanted:
            outcome = self._record.outcome(step)
            if not self._record.answers[step.name] or outcome == "failed":
                print(f"Left out, as it {'failed before' if outcome else 'was declined'}: {step.name}. {AGAIN}")
            elif outcome != "done" or step.name in (SYSTEM, OLLAMA):  # these are wanted only while they are absent
                due.append(step)
        return due

    async def _serve(self, runner: StepRunner, lifetime: AsyncExitStack, wait_until: float) -> int:
        speech, models = asyncio.create_task(runner.speech()), asyncio.create_task(runner.models(lifetime))
        try:
            await asyncio.wait([speech], timeout=max(0.01, wait_until - time.monotonic()))
            if not (speech.done() and models.done()):
                print("Set-up goes on in the background: warnings about speech or Ollama hold only until it is done.")
            while True:
                restart = asyncio.create_task(self._until_it_could_listen(speech))
                if (status := await self._run_daemon(restart)) is not None:
                    return status
                print("Speech is ready. Restarting, to listen.")
        finally:
            speech.cancel()
            models.cancel()
            await asyncio.wait([speech, models])

    async def _until_it_could_listen(self, speech: asyncio.Task[None]) -> None:
        """A running daemon takes up models that arrive late, but not libraries."""
        if not speech.done() and not self._steps.has_audio_libraries():
            await asyncio.wait([speech])
            if self._options.has_satellites and self._steps.has_audio_libraries():
                return None
            with suppress(StepFailed):
                return await run(self._environment.programs / "python", "-c", _HAS_MICROPHONE, output=DEVNULL)
        await asyncio.Event().wait()
        return None

    async def _run_daemon(self, restart: asyncio.Task[None]) -> int | None:
        """Its exit status, or None if it was stopped for a restart."""
        async with running(self._environment.programs / "housecall", "run", *self._arguments) as daemon:
            ended = asyncio.create_task(daemon.wait())
            with suppress(asyncio.CancelledError):  # a signal stops the daemon, and its status is then ours
                await asyncio.wait([ended, restart], return_when=asyncio.FIRST_COMPLETED)
                if not ended.done():
                    return None
        restart.cancel()
        status = await daemon.wait()
        return status if status >= 0 else 128 - status


def main(arguments: Sequence[str]) -> int:
    if {"-h", "--help"} & set(arguments):
        print(USAGE)
        return 0
    try:
        (cache_folder() / "logs").mkdir(parents=True, exist_ok=True)
        launcher = Launcher(arguments, Environment(".venv"))
        if launcher.service_is_running():
            print(f"Housecall runs as a service. Stop that first: systemctl --user stop {_SERVICE}", file=sys.stderr)
            return 1
        launcher.ask()
        return run_until_stopped(launcher.main)
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        print(f"Housecall was not started: {error}", file=sys.stderr)
        return 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
