"""The options that every command shares, and the settings that they come to."""

import inspect
import logging
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from housecall.languages.language import LANGUAGES
from housecall.settings.layers import merge, read_layers

if TYPE_CHECKING:
    from housecall.settings.root import Settings

JsonFlag = Annotated[bool, typer.Option("--json", help="Print JSON, for programs.")]


class Options:
    """The shared options as they were given, for a command that loads its settings late, or more than once."""

    def __init__(self, given: dict[str, Any]) -> None:
        self.given = given  # by parameter
        self._flags = _flags(**given)

    def load(self) -> "Settings":
        from housecall.settings.loading import load_settings

        return load_settings(self.given["config"], self._flags)

    def unchecked(self) -> dict[str, Any]:
        """Shaped like the file. It does without pydantic, which is slow to load."""
        written, variables, flagged = read_layers(self.given["config"], self._flags)
        return merge([written, *variables, flagged])


def _shared(*names: str, help: str, metavar: str | None = None) -> Any:
    return typer.Option(*names, help=help, metavar=metavar, show_default=False)


def _flags(
    config: Annotated[Path | None, _shared(help="The settings file.", metavar="FILE")] = None,
    broker: Annotated[str | None, _shared(help="The MQTT broker, or its URL.", metavar="HOST:PORT")] = None,
    homeassistant: Annotated[
        str | None, _shared(help="Home Assistant. Its token is read from HOUSECALL_HOMEASSISTANT_TOKEN.", metavar="URL")
    ] = None,
    demo: Annotated[bool, _shared("--demo", help="Use a simulated home on a broker of its own.")] = False,
    language: Annotated[
        str | None, _shared(help="The language of the voice and the page.", metavar="|".join(LANGUAGES))
    ] = None,
    area: Annotated[str | None, _shared(help="The room that the microphone is in.", metavar="NAME")] = None,
    model: Annotated[
        str | None,
        _shared(help="Both models: an Ollama name, a Hugging Face repository, a folder or a GGUF.", metavar="NAME"),
    ] = None,
    no_audio: Annotated[bool, _shared("--no-audio", help="Neither listen nor speak.")] = False,
    no_model: Annotated[bool, _shared("--no-model", help="Use no language model.")] = False,
    no_rules: Annotated[bool, _shared("--no-rules", help="Let the model choose every call.")] = False,
    web_port: Annotated[int | None, _shared(help="Serve the page on this port.", metavar="N")] = None,
    verbose: Annotated[bool, _shared("--verbose", "-v", help="Log in detail.")] = False,
) -> dict[str, Any]:
    if verbose:
        for package in ("housecall", "housecall_devices"):
            logging.getLogger(package).setLevel(logging.DEBUG)
    if demo and broker:
        raise typer.BadParameter("--demo has its own broker. Leave out one of the two.", param_hint="--broker")
    if demo and homeassistant:
        raise typer.BadParameter("--demo has its own home. Leave out one of the two.", param_hint="--homeassistant")
    models = ({"name": model} if model is not None else {}) | ({"enabled": False} if no_model else {})
    flags = {
        "broker": broker,
        "demo": True if demo else False if broker or homeassistant else None,
        "homeassistant": None if homeassistant is None else {"url": homeassistant},
        "language": language,
        "area": area,
        "model": models or None,
        "chat": models or None,
        "audio": False if no_audio else None,
        "rules": False if no_rules else None,
        "web": None if web_port is None else {"port": web_port},
    }
    return {name: value for name, value in flags.items() if value is not None}


def with_settings(command: Callable[..., None]) -> Callable[..., None]:
    """Replaces a command's first parameter, `settings`, with the shared options."""
    return _with_shared(command, Options.load)


def with_options(command: Callable[..., None]) -> Callable[..., None]:
    """The same for a command whose first parameter is `options`."""
    return _with_shared(command, lambda options: options)


def _with_shared(command: Callable[..., None], first: Callable[[Options], object]) -> Callable[..., None]:
    shared = inspect.signature(_flags).parameters
    _, *own = inspect.signature(command).parameters.values()

    @wraps(command)
    def run(**given: Any) -> None:
        options = Options({name: given.pop(name) for name in shared})
        command(first(options), **given)

    parameters = [parameter.replace(kind=parameter.KEYWORD_ONLY) for parameter in (*own, *shared.values())]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run
