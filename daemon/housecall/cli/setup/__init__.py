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
from housecall.settings.models import LanguageModelSettings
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
    if not (settings.audio or settings.satellites):
        return {}
    from housecall.cli.setup.trial import try_speech
    from housecall.provisioning.speech_models import provide_piper_voice, provide_recogniser

    language, downloads = settings.language, settings.downloads
    recogniser = partial(provide_recogniser, settings.speech, language, downloads, steps.console)
    can_hear = settings.speech.wyoming or steps.attempt("Speech model", recogniser)
    if settings.voice.engine == "piper" and not settings.voice.wyoming:
        for spoken in settings.speech.spoken(language):
            voice = settings.voice.speaking(spoken, language)
            title = "Piper's voice" + f" for {spoken}" * (spoken != language)
            steps.attempt(title, partial(provide_piper_voice, voice, spoken, downloads))
    return {"Trying a spoken command": partial(try_speech, settings, steps.console)} if can_hear else {}


def _provide_models(settings: Settings, steps: _Steps) -> _Trials:
    tables = {"model": settings.model, "chat": settings.chat}
    if not (wanted := {table: model for table, model in tables.items() if model.enabled}):
        return {}
    from housecall.cli.setup.trial import try_models

    outcomes: dict[object, bool] = {}
    for table, model in wanted.items():
        same = model.api, model.url, model.key_variable, model.name
        if same not in outcomes:
            title = f"Language model {model.name}" + (f" at {model.url}" if model.url else "")
            outcomes[same] = steps.attempt(title, partial(_provide_model, model, settings, steps.console))
        tables[table] = model.model_copy(update={"enabled": outcomes[same]})
    trial = partial(try_models, settings.model_copy(update=tables), steps.console)
    return {"Trying the language model on its own": trial} if any(outcomes.values()) else {}


def _provide_model(model: LanguageModelSettings, settings: Settings, console: "Console") -> str:
    from housecall.cli.setup.trial import try_server
    from housecall.provisioning.ollama.models import provide

    if model.api != "ollama":
        try_server(model)
        return "the server offers it, so there is nothing to fetch"
    provide(model, settings.downloads, console)
    return "Ollama has it"
