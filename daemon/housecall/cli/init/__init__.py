"""`housecall init`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from housecall.languages.language import LANGUAGES


def _option(help: str, metavar: str) -> Any:
    return typer.Option(help=help, metavar=metavar, show_default=False)


def init(
    language: Annotated[str | None, _option("The language spoken.", "|".join(LANGUAGES))] = None,
    broker: Annotated[str | None, _option("The MQTT broker, or its URL.", "HOST:PORT")] = None,
    username: Annotated[str | None, _option("The login at the broker.", "NAME")] = None,
    password: Annotated[str | None, _option("Its password. Other users can see a command line.", "TEXT")] = None,
    ca_file: Annotated[str | None, _option("The certificate that signed the broker's own.", "FILE")] = None,
    homeassistant: Annotated[
        str | None, _option("Home Assistant's address. Its token is read from HOUSECALL_HOMEASSISTANT_TOKEN.", "URL")
    ] = None,
    homeassistant_ca_file: Annotated[str | None, _option("The certificate that signed its own.", "FILE")] = None,
    area: Annotated[str | None, _option("The room that the microphone is in.", "NAME")] = None,
    microphone: Annotated[str | None, _option("Words from the microphone's name.", "WORDS")] = None,
    speaker: Annotated[str | None, _option("Words from the speaker's name.", "WORDS")] = None,
    no_audio: Annotated[bool, typer.Option("--no-audio", help="Neither listen nor speak.")] = False,
    no_model: Annotated[bool, typer.Option("--no-model", help="Use no language model.")] = False,
    config: Annotated[Path | None, _option("The settings file to write.", "FILE")] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace a settings file, and keep a copy.")] = False,
) -> None:
    """Connect to your broker or Home Assistant, choose a microphone and speaker, and name your devices.

    It asks for whatever no option gives. With no terminal it asks nothing, and needs --broker or --homeassistant.
    """
    from housecall.cli.init.answers import Answers
    from housecall.cli.init.interview import interview

    given = Answers(
        language,
        broker,
        username,
        password,
        ca_file,
        area,
        microphone,
        speaker,
        no_audio,
        no_model,
        homeassistant,
        homeassistant_ca_file,
    )
    interview(given, config, force)
