"""The options that every command shares, and the settings that they come to."""

import inspect
import logging
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

from housecall.settings.loading import load_settings
from housecall.settings.root import Settings

JsonFlag = Annotated[bool, typer.Option("--json", help="Print JSON, for programs.")]


def _shared(*names: str, help: str, metavar: str | None = None) -> Any:
    return typer.Option(*names, help=help, metavar=metavar, show_default=False)


def _settings(
    config: Annotated[Path | None, _shared(help="The settings file.", metavar="FILE")] = None,
    broker: Annotated[str | None, _shared(help="The MQTT broker, or its URL.", metavar="HOST:PORT")] = None,
    demo: Annotated[bool, _shared("--demo", help="Use a simulated home on a broker of its own.")] = False,
    language: Annotated[str | None, _shared(help="The language spoken.", metavar="en|zh")] = None,
    area: Annotated[str | None, _shared(help="The room that the microphone is in.", metavar="NAME")] = None,
    model: Annotated[
        str | None,
        _shared(help="Both models: an Ollama name, a Hugging Face repository, a folder or a GGUF.", metavar="NAME"),
    ] = None,
    no_audio: Annotated[bool, _shared("--no-audio", help="Neither listen nor speak.")] = False,
    no_model: Annotated[bool, _shared("--no-model", help="Use the rules alone.")] = False,
    no_rules: Annotated[bool, _shared("--no-rules", help="Use the model alone.")] = False,
    web_port: Annotated[int | None, _shared(help="Serve the page on this port.", metavar="N")] = None,
    verbose: Annotated[bool, _shared("--verbose", "-v", help="Log in detail.")] = False,
) -> Settings:
    if verbose:
        for package in ("housecall", "housecall_devices"):
            logging.getLogger(package).setLevel(logging.DEBUG)
    if demo and broker:
        raise typer.BadParameter("--demo has its own broker. Leave out one of the two.", param_hint="--broker")
    models = ({"name": model} if model is not None else {}) | ({"enabled": False} if no_model else {})
    flags = {
        "broker": broker,
        "demo": True if demo else False if broker else None,
        "language": language,
        "area": area,
        "model": models or None,
        "chat": models or None,
        "audio": False if no_audio else None,
        "rules": False if no_rules else None,
        "web": None if web_port is None else {"port": web_port},
    }
    return load_settings(config, {name: value for name, value in flags.items() if value is not None})


def with_settings(command: Callable[..., None]) -> Callable[..., None]:
    """Replaces a command's first parameter, `settings`, with the shared options."""
    shared = inspect.signature(_settings).parameters
    _, *own = inspect.signature(command).parameters.values()

    @wraps(command)
    def run(**given: Any) -> None:
        settings = _settings(**{name: given.pop(name) for name in shared})
        command(settings, **given)

    parameters = [parameter.replace(kind=parameter.KEYWORD_ONLY) for parameter in (*own, *shared.values())]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run
