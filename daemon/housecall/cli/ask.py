"""`housecall ask`."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from housecall.cli.options import JsonFlag, Options, with_options
from housecall.errors import HousecallError
from housecall.frontends.local.client import ask_daemon, running_daemon
from housecall.frontends.printing import printable, printable_json

if TYPE_CHECKING:
    from housecall.hearing.commands import Commands
    from housecall.hearing.second_look import Heard
    from housecall.settings.root import Settings

_DAEMON_DECIDES = ("language", "model", "no_model", "no_rules")


@with_options
def ask(
    options: Options,
    words: Annotated[list[str] | None, typer.Argument(metavar="TEXT", help="What you would say.")] = None,
    audio: Annotated[Path | None, typer.Option(metavar="FILE", help="A WAV or FLAC recording instead.")] = None,
    explain: Annotated[bool, typer.Option("--explain", help="Show how it was understood, and why.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Take one typed or recorded turn, through the daemon if one runs."""
    if (words is None) == (audio is None):
        raise typer.BadParameter('give either a sentence, as in: housecall ask "turn on the light", or --audio FILE')
    heard = audio or " ".join(words or ())
    if (turn := _through_daemon(options, heard, attended=sys.stdout.isatty() and not as_json)) is None:
        turn = _in_this_process(options.load(), heard)
        if turn["expects_answer"] and not as_json:
            turn["reply"] += " (Only a running daemon can take the answer: housecall run.)"
    elif ignored := [f"--{name.replace('_', '-')}" for name in _DAEMON_DECIDES if options.given[name]]:
        print(f"The running daemon answered, with its own settings and not {' or '.join(ignored)}.", file=sys.stderr)
    explanation, has_broker = turn.pop("explanation"), turn.pop("has_broker", True)
    if as_json:
        print(printable_json(turn | ({"explanation": explanation} if explain else {})))
    else:
        _print(turn, explanation if explain else None, was_recorded=audio is not None)
    if not has_broker:
        raise typer.Exit(1)


def _through_daemon(options: Options, heard: str | Path, attended: bool) -> dict[str, Any] | None:
    """The settings are loaded only where it must be: that takes longer than all the rest."""
    if options.given["broker"]:
        return None
    written = options.unchecked()
    name, area = (str(written.get(key, "")).strip() or None for key in ("name", "area"))
    if (written.get("demo") and options.load().demo) or (daemon := running_daemon(name)) is None:
        return None
    if (options.given["config"] or options.given["homeassistant"]) and not daemon.is_for(options.load()):
        return None  # that is another home
    if daemon.is_demo:
        print("The demo that is running answers, with its own settings.", file=sys.stderr)
    if isinstance(heard, str):
        return ask_daemon(name, {"ask": heard, "area": area, "attended": attended})
    import asyncio

    from housecall.frontends.local.commands import DaemonCommands

    said = asyncio.run(_transcribe(options.load(), heard, daemon.vocabulary, DaemonCommands(name, area)))
    return ask_daemon(name, {"ask": said.text, "area": area, "attended": attended, "choices": said.choices})


def _in_this_process(settings: "Settings", heard: str | Path) -> dict[str, Any]:
    import asyncio

    from housecall.app.assembly import lone_assistant
    from housecall.frontends.local.server import take_turn

    async def take(heard: str | Path) -> dict[str, Any]:
        async with lone_assistant(settings) as assistant:
            if isinstance(heard, str):
                return await take_turn(assistant, heard, None)
            said = await _transcribe(settings, heard, assistant.vocabulary(), assistant.commands())
            return await take_turn(assistant, said.text, None, choices=said.choices)

    return asyncio.run(take(heard))


async def _transcribe(settings: "Settings", recording: Path, vocabulary: list[str], commands: "Commands") -> "Heard":
    import asyncio

    try:
        from housecall.hearing.recording import read_recording, transcribe
        from housecall.hearing.utterances import load_hearing

        samples = read_recording(recording)
        hearing = await asyncio.to_thread(load_hearing, settings.speech, settings.wake, settings.language)
        return await transcribe(samples, hearing, vocabulary, commands)
    except ImportError as error:
        raise HousecallError(f"--audio needs Housecall's extra `voice`, which is not installed ({error}).") from None


def _print(turn: dict[str, Any], explanation: list[str] | None, was_recorded: bool) -> None:
    lines = [f"heard: {turn['heard']}"] * was_recorded
    if explanation is not None:
        lines += [*explanation, f"route: {turn['route']}"]
        lines += [f"call: {call['name']} {json.dumps(call['arguments'], ensure_ascii=False)}" for call in turn["calls"]]
        lines += [f"sent: {message['topic']} {message['payload']}" for message in turn["published"]]
    print("\n".join(map(printable, [*lines, turn["reply"]])))
