"""The steps of `housecall init`, in order."""

import logging
import shlex
import shutil
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import typer

from housecall import paths
from housecall.cli.init.answers import Answers, SettingsFile
from housecall.cli.init.broker import ask_for_broker
from housecall.cli.init.devices import show_and_name
from housecall.cli.init.hub import ask_for_hub
from housecall.cli.init.sound import ask_for_microphone, ask_for_speaker
from housecall.cli.prompts import ask, can_ask, choose, confirm, heading, tell
from housecall.errors import HousecallError
from housecall.frontends.local.client import connect, socket_path
from housecall.functions.device_function import plain
from housecall.hearing.models import installed
from housecall.languages.language import DEFAULT_LANGUAGE, LANGUAGES, load_language
from housecall.settings.loading import load_settings
from housecall.settings.root import Settings

_SOURCES = {
    (True, False): "An MQTT broker, as with Zigbee2MQTT or Tasmota",
    (False, True): "Home Assistant",
    (True, True): "Both",
}
_INTERRUPTED = 130


def interview(given: Answers, config: Path | None, force: bool) -> None:
    logging.getLogger().setLevel(logging.ERROR)  # each step says what the warnings would
    with suppress(ImportError):
        import readline  # noqa: F401  # gives `input` line editing, which can also erase a Chinese character
    file = _file(config, given, force)
    given.settings()  # a bad option is told before any question
    try:
        may_replace = force or (file.exists() and _may_replace(file))
        if may_replace or not file.exists():
            kept = file.finish(_ask_all(given, file), may_replace)
            heading(f"Wrote {file.path}")
            if kept:
                tell(f"The old one is now {kept}. Copy back whatever else you had set there.")
            if daemon := connect(socket_path(None)):
                daemon.close()
                tell("A Housecall is running with its old settings. Restart it, or send it SIGHUP.")
        heading("Devices")
        show_and_name(settings := load_settings(file.path))
        if settings.audio:
            _offer_tuning(settings, file.path)
    except (KeyboardInterrupt, EOFError):
        heading("Stopped. What you have answered is kept: run `housecall init` again to go on.")
        raise typer.Exit(_INTERRUPTED) from None
    _say_what_is_next(config, settings.audio)


def _file(config: Path | None, given: Answers, force: bool) -> SettingsFile:
    path = config or paths.settings_file()
    if path.exists() and not path.is_file():
        raise HousecallError(f"{path} is not a file. Name one, such as {paths.settings_file()}.")
    file = SettingsFile(path)
    if not can_ask() and file.exists() and not force:
        raise HousecallError(f"{path} exists, and stays as it is. --force replaces it, and keeps a copy.")
    if not (can_ask() or given.broker or given.hub):
        raise HousecallError(
            "There is no terminal to ask at. Give at least --broker HOST:PORT or --homeassistant URL; see --help."
        )
    return file


def _may_replace(file: SettingsFile) -> bool:
    tell(f"{file.path} exists. No leaves it as it is, and goes on to the devices.")
    return confirm("Replace it, and keep a copy?", False)


def _ask_all(answers: Answers, file: SettingsFile) -> Answers:
    """`answers` begins with what the options give."""
    earlier = file.earlier_answers() if can_ask() else Answers()

    def note(*fields: str) -> None:
        nonlocal earlier
        if can_ask():
            file.note(earlier := replace(earlier, **{field: getattr(answers, field) for field in fields}))

    if can_ask() and not answers.language:
        answers = replace(answers, language=_language(earlier.language or DEFAULT_LANGUAGE))
    note("language")
    has_broker, has_hub = _sources(answers, earlier)
    rooms: list[str] = []
    if has_hub:
        heading("Home Assistant")
        answers, rooms = ask_for_hub(answers, earlier, file.token_file)
    note("hub", "hub_ca_file", "token_file")
    if has_broker:
        heading("MQTT broker")
        answers, more_rooms = ask_for_broker(answers, earlier)
        rooms = list(dict.fromkeys([*rooms, *more_rooms]))
    note("broker", "username", "password", "ca_file")
    answers = replace(answers, area=_room(answers, earlier.area, rooms))
    note("area")
    if not answers.no_audio and (can_ask() or answers.microphone):
        heading("Microphone")
        answers = replace(answers, microphone=ask_for_microphone(answers.microphone, earlier.microphone))
        note("microphone")
    if not answers.no_audio and (can_ask() or answers.speaker):
        heading("Speaker")
        answers = replace(answers, speaker=ask_for_speaker(answers.speaker, earlier.speaker))
    return answers


def _sources(answers: Answers, earlier: Answers) -> tuple[bool, bool]:
    """Whether there is a broker, and whether a Home Assistant."""
    if answers.broker or answers.hub:
        return bool(answers.broker), bool(answers.hub)
    heading("Where your devices are")
    as_before = (bool(earlier.broker or not earlier.hub), bool(earlier.hub))
    return list(_SOURCES)[choose("Which do you have", list(_SOURCES.values()), list(_SOURCES).index(as_before))]


def _language(usual: str) -> str:
    about = {code: load_language(code).data("language") for code in LANGUAGES}
    heading(" / ".join(one["word_for_language"] for one in about.values()))
    names = [f"{one['name']} ({code})" for code, one in about.items()]
    return LANGUAGES[choose("Which will you speak", names, LANGUAGES.index(usual))]


def _room(answers: Answers, earlier: str | None, rooms: list[str]) -> str | None:
    area = answers.area
    if can_ask() and not area:
        heading("Room")
        tell(f'"The light" will mean the one in this room.{" Found: " + ", ".join(rooms) + "." if rooms else ""}')
        area = ask("Which room is the microphone in", earlier)
    return area and next((room for room in rooms if plain(room) == plain(area)), area)


def _offer_tuning(settings: Settings, file: Path) -> None:
    if can_ask() and installed(settings.speech, settings.language):
        heading("Hearing")
        if confirm("Say a few commands now, to see how well you are heard?", False):
            try:
                from housecall.cli.tune.session import run_session

                run_session(settings, file, None)
            except (HousecallError, ImportError) as error:
                tell(str(error), "yellow")


def _say_what_is_next(config: Path | None, listens: bool) -> None:
    beside_python = Path(sys.executable).with_name("housecall")
    program = "housecall" if shutil.which("housecall") or not beside_python.exists() else str(beside_python)
    options = ["--config", str(config.absolute())] if config else []
    steps = {"setup": "fetch the models"} | ({"tune": "find the recogniser that hears you best"} if listens else {})
    steps |= {"service install": "run it now, and at every boot", "doctor": "check it all"}
    lines = {shlex.join([program, *step.split(), *options]): remark for step, remark in steps.items()}
    heading("Next")
    for line, remark in lines.items():
        tell(f"  {line:{max(map(len, lines))}}   # {remark}")
