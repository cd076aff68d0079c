"""Home Assistant's address and token, tried at once."""

import asyncio
from dataclasses import replace
from pathlib import Path

from housecall.app.advice import hub_fault
from housecall.cli.init.answers import Answers
from housecall.cli.prompts import ask, can_ask, confirm, tell
from housecall.errors import HousecallError
from housecall.settings.homeassistant import HomeAssistantSettings
from housecall.settings.secrets import HUB_TOKEN_VARIABLE, read_secret
from housecall.store.whole_file import write_whole
from housecall_devices.orders import Problem
from housecall_devices.switchboard import Switchboard

_USUAL_ADDRESS = "http://homeassistant.local:8123"
_AT_FAULT = {"unreachable": "--homeassistant", "refused_login": HUB_TOKEN_VARIABLE, "tls": "--homeassistant-ca-file"}


def ask_for_hub(answers: Answers, earlier: Answers, token_file: Path) -> tuple[Answers, list[str]]:
    """Asks until it connects, or the user keeps it as it is. Also gives the rooms that were found."""
    answers = replace(answers, token_file=token_file.name)
    token = HomeAssistantSettings(token_file=token_file.absolute()).read_token()
    problem: Problem | None = None if answers.hub else "unreachable"  # which decides what is asked
    while True:
        answers, token = _ask_about(problem, answers, earlier, token)
        try:
            table = answers.settings().homeassistant
        except HousecallError as error:  # a bad option was told before the first question
            tell(str(error), "red")
            answers, problem = replace(answers, hub=None), "unreachable"
            continue
        answers = replace(answers, hub=table.url, hub_ca_file=str(table.ca_file.resolve()) if table.ca_file else None)
        problem, outcome, rooms = asyncio.run(_try(table, token))
        if problem and not can_ask():
            raise HousecallError(f"{outcome} Nothing was written. Check {_AT_FAULT[problem]}.")
        if problem == "refused_login" and not token and (token := _ask_for_token()):
            problem, outcome, rooms = asyncio.run(_try(table, token))
        tell(outcome, "red" if problem else "green")
        if not (problem and confirm("Try again? No keeps it as it is.", True)):
            if token:
                write_whole(token_file, f"{token}\n")
            return answers, rooms


def _ask_about(
    problem: Problem | None, answers: Answers, earlier: Answers, token: str | None
) -> tuple[Answers, str | None]:
    if problem == "refused_login":
        if read_secret(HUB_TOKEN_VARIABLE):
            tell(f"{HUB_TOKEN_VARIABLE} is set, and comes before the token that is stored. Unset it afterwards.")
        return answers, _ask_for_token() or token
    if problem:
        answers = replace(answers, hub=ask("Its address", answers.hub or earlier.hub or _USUAL_ADDRESS))
    if problem == "tls":
        answers = replace(answers, hub_ca_file=ask("Its CA certificate, as a file", answers.hub_ca_file))
    elif answers.hub == earlier.hub:
        answers = replace(answers, hub_ca_file=answers.hub_ca_file or earlier.hub_ca_file)
    return answers, token


def _ask_for_token() -> str | None:
    tell("In Home Assistant, open your profile > Security > Long-lived access tokens. It needs no administrator.")
    return "".join((ask("Paste the token", is_secret=True) or "").split()) or None


async def _try(table: HomeAssistantSettings, token: str | None) -> tuple[Problem | None, str, list[str]]:
    from housecall_devices.backends.hub import HubBackend, HubLink

    async with HubBackend(link := HubLink(table.url or "", lambda: token, table.ca_file)) as hub:
        if await (switchboard := Switchboard([hub])).ready():
            return None, f"Connected to Home Assistant at {link.url}.", switchboard.home.rooms
        return link.problem or "unreachable", f"{hub_fault(link)}.", []
