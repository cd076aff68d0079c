"""`housecall setup`."""

import re
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial
from typing import TYPE_CHECKING

import typer

from housecall.cli.options import with_settings
from housecall.errors import HousecallError
from housecall.paths import cache_folder
from housecall.settings.root import Settings

if TYPE_CHECKING:
    from rich.console import Console

INSTALL_VOICE = "Run scripts/start, or in the checkout: pip install '.[voice]' (for Piper, '.[piper]')."


@with_settings
def setup(settings: Settings) -> None:
    """Fetch the models that the settings need, and try them."""
    from rich.console import Console

    steps = _Steps(Console(markup=False, highlight=False, emoji=False, soft_wrap=True))
    trials = _provide_speech(settings, steps) | _provide_models(settings, steps)
    for title, trial in trials.items():
        steps.attempt(title, trial)
    if steps.failed:
        steps.console.print(f"Not finished: {'; '.join(steps.failed)}. Run this again to resume.", style="red")
        raise typer.Exit(1)
    steps.console.print("Ready." if trials else "These settings need no model.", style="green")


class _Steps:
    """One that fails is reported, and stops no other."""

    def __init__(self, console: "Console") -> None:
        self.console = console
        self.failed: list[str] = []

    def attempt(self, title: str, work: Callable[[], object]) -> bool:
        self.console.print(title, style="bold")
        try:
            with self._alone(title):
                result = work()
        except ImportError as error:
            fault = f"The package {error.name} is not installed. {INSTALL_VOICE}"
        except (HousecallError, OSError) as error:
            fault = str(error)
        else:
            if result is not None:
                self.console.print(f"  In place: {result}")
            return True
        self.console.print(f"  {fault}", style="red")
        self.failed.append(title)
        return False

    def _alone(self, title: str) -> AbstractContextManager[object]:
        """scripts/start may be at the same step in the background, and two writers would spoil a download."""
        from filelock import FileLock, Timeout

        folder = cache_folder() / "locks"
        folder.mkdir(parents=True, exist_ok=True)
        lock = FileLock(folder / re.sub(r"\W+", "-", title.lower())[:100])
        try:
            return lock.acquire(blocking=False)
        except Timeout:
            self.console.print("  Waiting for another setup, which is at this step.")
            return lock.acquire()


_Trials = dict[str, Callable[[], None]]


def _provide_speech(settings: Settings, steps: _Steps) -> _Trials:
    if not settings.audio:
        return {}
    from housecall.cli.setup_trial import try_speech
    from housecall.provisioning.speech_models import provide_piper_voice, provide_recogniser

    language, downloads = settings.language, settings.downloads
    recogniser = partial(provide_recogniser, settings.speech, language, downloads, steps.console)
    can_hear = steps.attempt("Speech model", recogniser)
    if settings.voice.engine == "piper":
        steps.attempt("Piper's voice", partial(provide_piper_voice, settings.voice, language, downloads))
    return {"Trying a spoken command": partial(try_speech, settings, steps.console)} if can_hear else {}


def _provide_models(settings: Settings, steps: _Steps) -> _Trials:
    wanted = {model.name: model for model in (settings.model, settings.chat) if model.enabled}
    if not wanted:
        return {}
    from housecall.cli.setup_trial import try_models
    from housecall.provisioning.language_models import provide

    def provide_named(name: str) -> str:
        provide(wanted[name], settings.downloads, steps.console)
        return "Ollama has it"

    there = [name for name in wanted if steps.attempt(f"Language model {name}", partial(provide_named, name))]
    lacking = {
        table: model.model_copy(update={"enabled": False})
        for table, model in (("model", settings.model), ("chat", settings.chat))
        if model.name not in there
    }
    trial = partial(try_models, settings.model_copy(update=lacking), steps.console)
    return {"Trying the language model, without the rules": trial} if there else {}
