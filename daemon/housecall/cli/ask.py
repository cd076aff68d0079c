"""`housecall ask`."""

import asyncio
import json
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from housecall.cli.options import JsonFlag, with_settings
from housecall.errors import HousecallError
from housecall.frontends.local_client import ask_daemon
from housecall.frontends.printing import printable
from housecall.settings.root import Settings

_DAEMON_DECIDES = ("language", "model", "no_model", "no_rules")


@with_settings
def ask(
    settings: Settings,
    context: typer.Context,
    words: Annotated[list[str] | None, typer.Argument(metavar="TEXT", help="What you would say.")] = None,
    audio: Annotated[Path | None, typer.Option(metavar="FILE", help="A WAV or FLAC recording instead.")] = None,
    explain: Annotated[bool, typer.Option("--explain", help="Show how it was understood, and why.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Take one typed or recorded turn, through the daemon if one runs."""
    if (words is None) == (audio is None):
        raise typer.BadParameter('give either a sentence, as in: housecall ask "turn on the light", or --audio FILE')
    heard = audio or " ".join(words or ())
    own_process = settings.demo or context.params["broker"]
    turn = None if own_process else _through_daemon(settings, heard, has_own_file=bool(context.params["config"]))
    if turn is None:
        turn = asyncio.run(_in_this_process(settings, heard))
        if turn["expects_answer"] and not as_json:
            turn["reply"] += " (Only a running daemon can take the answer: housecall run.)"
    elif ignored := [f"--{name.replace('_', '-')}" for name in _DAEMON_DECIDES if context.params[name]]:
        print(f"The running daemon answered, with its own settings and not {' or '.join(ignored)}.", file=sys.stderr)
    explanation = turn.pop("explanation")
    if as_json:
        print(json.dumps(turn | ({"explanation": explanation} if explain else {}), ensure_ascii=False))
    else:
        _print(turn, explanation if explain else None, was_recorded=audio is not None)


def _through_daemon(settings: Settings, heard: str | Path, has_own_file: bool) -> dict[str, Any] | None:
    if (daemon := ask_daemon(settings.name, {"describe": True})) is None:
        return None
    if has_own_file and settings.broker and [settings.broker.host, settings.broker.port] != daemon["broker"]:
        return None  # that file is about another home
    if daemon["broker"] is None:
        print("The demo that is running answers, with its own settings.", file=sys.stderr)
    if isinstance(heard, Path):
        heard = _transcribe(settings, heard, daemon["vocabulary"])
    return ask_daemon(settings.name, {"ask": heard, "area": settings.area})


async def _in_this_process(settings: Settings, heard: str | Path) -> dict[str, Any]:
    from housecall.app.assembly import lone_assistant
    from housecall.frontends.local_server import take_turn

    async with lone_assistant(settings) as assistant:
        if isinstance(heard, Path):
            heard = await asyncio.to_thread(_transcribe, settings, heard, assistant.vocabulary())
        return await take_turn(assistant, heard, None)


def _transcribe(settings: Settings, recording: Path, vocabulary: list[str]) -> str:
    try:
        from housecall.hearing.recording import transcribe_file

        return transcribe_file(recording, settings.speech, settings.wake, settings.language, vocabulary)
    except ImportError as error:
        raise HousecallError(f"--audio needs Housecall's extra `voice`, which is not installed ({error}).") from None


def _print(turn: dict[str, Any], explanation: list[str] | None, was_recorded: bool) -> None:
    lines = [f"heard: {turn['heard']}"] * was_recorded
    if explanation is not None:
        lines += [*explanation, f"route: {turn['route']}"]
        lines += [f"call: {call['name']} {json.dumps(call['arguments'], ensure_ascii=False)}" for call in turn["calls"]]
        lines += [f"sent: {message['topic']} {message['payload']}" for message in turn["published"]]
    print("\n".join(map(printable, [*lines, turn["reply"]])))
