"""`housecall phrases`."""

import asyncio
import json
from typing import Annotated

import typer

from housecall import paths
from housecall.cli.options import JsonFlag, with_settings
from housecall.errors import HousecallError
from housecall.frontends.local.client import ask_daemon, running_daemon
from housecall.frontends.printing import printable, printable_json
from housecall.settings.root import Settings
from housecall.store.phrases import PhraseStore


@with_settings
def phrases(
    settings: Settings,
    forget: Annotated[str | None, typer.Option(metavar="PHRASE", help="Forget this phrase.")] = None,
    forget_all: Annotated[bool, typer.Option("--forget-all", help="Forget every phrase.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """List or forget the phrases that were learned when you said yes to a guess."""
    store = PhraseStore(paths.phrases_file(settings.state_folder))
    if store.fault:
        raise HousecallError(store.fault)
    if forget is not None or forget_all:
        forgotten = _forget(settings, store, forget)
        if forget is not None and not forgotten:
            raise HousecallError(f'"{forget}" is not a learned phrase. `housecall phrases` lists them.')
        print(json.dumps({"forgotten": forgotten}) if as_json else f"Phrases forgotten: {forgotten}.")
    elif as_json:
        print(printable_json([learned.model_dump() for learned in store.phrases]))
    else:
        for learned in store.phrases:
            calls = (f"{call.name} {json.dumps(call.arguments, ensure_ascii=False)}" for call in learned.calls)
            print(printable(f'"{learned.text}": {", ".join(calls)}'))
        if not store.phrases:
            print("No phrases have been learned.")


def _forget(settings: Settings, store: PhraseStore, text: str | None) -> int:
    daemon = running_daemon(settings.name)
    if daemon and daemon.is_demo == settings.demo and (response := ask_daemon(settings.name, {"forget": text})):
        return int(response["forgotten"])
    from housecall.conversation.shortcuts import LearnedPhrases

    return asyncio.run(LearnedPhrases(store).forget(text))
