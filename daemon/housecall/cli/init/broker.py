"""The broker and its login, tried at once."""

import asyncio
import os
from dataclasses import replace
from typing import NamedTuple

from housecall.app.advice import broker_fault
from housecall.app.house import open_house
from housecall.cli.init.answers import Answers
from housecall.cli.prompts import ask, can_ask, confirm, tell
from housecall.errors import HousecallError

_PASSWORD_VARIABLE = "HOUSECALL_BROKER__PASSWORD"
_NO_LOGIN = "-"
_OPTIONS_AT_FAULT = {"unreachable": "--broker", "refused_login": "--username and --password", "tls": "--ca-file"}


class _Trial(NamedTuple):
    problem: str | None
    outcome: str
    rooms: list[str]


def ask_for_broker(answers: Answers, earlier: Answers) -> tuple[Answers, list[str]]:
    """Asks until it connects, or the user keeps it as it is. Also gives the rooms that were found."""
    problem = None if answers.broker else "unreachable"  # which decides what is asked
    if not answers.broker:
        login = answers if answers.username else earlier
        answers = replace(answers, broker=earlier.broker, username=login.username, password=login.password)
    elif can_ask() and answers.username and not (answers.password or os.environ.get(_PASSWORD_VARIABLE)):
        problem = "refused_login"
    while True:
        answers = _ask_about(problem, answers, earlier)
        try:
            answers = Answers.of(answers.settings())  # a login in the address goes to its own lines
            problem, outcome, rooms = asyncio.run(_try(answers))
        except HousecallError as error:
            if not can_ask():
                raise
            tell(str(error), "red")
            problem = "tls" if answers.ca_file else "unreachable"
            answers, earlier = replace(answers, ca_file=None), replace(earlier, ca_file=None)
            continue
        if problem and not can_ask():
            raise HousecallError(f"{outcome} Nothing was written. Check {_OPTIONS_AT_FAULT[problem]}.")
        tell(outcome, "red" if problem else "green")
        if not (problem and confirm("Try again? No keeps it as it is.", True)):
            return answers, rooms


def _ask_about(problem: str | None, answers: Answers, earlier: Answers) -> Answers:
    if problem in ("unreachable", "tls"):
        tell("As HOST, HOST:PORT, or mqtts://HOST for TLS.")
        address = ask("Its address", (answers.broker or "localhost").rpartition("@")[2])  # never show a password
        if address == earlier.broker:
            answers = replace(answers, ca_file=answers.ca_file or earlier.ca_file)
        answers = replace(answers, broker=address)
    if problem == "tls":
        return replace(answers, ca_file=ask("Its CA certificate, as a file", answers.ca_file))
    if problem is None or "@" in (answers.broker or ""):
        return answers
    username = ask(f"Username ({_NO_LOGIN if answers.username else 'Enter'} for none)", answers.username)
    if username in (None, _NO_LOGIN):
        return replace(answers, username=None, password=None)
    if os.environ.get(_PASSWORD_VARIABLE):
        tell(f"The password is taken from {_PASSWORD_VARIABLE}, and stays out of the file.")
        return replace(answers, username=username)
    return replace(answers, username=username, password=ask("Password", answers.password, is_secret=True))


async def _try(answers: Answers) -> _Trial:
    password = answers.password or (os.environ.get(_PASSWORD_VARIABLE) if answers.username else None)
    async with open_house(replace(answers, password=password, hub=None).settings()) as house:
        switchboard, link = house.switchboard, house.link
        await switchboard.ready()
        if link.connected:
            return _Trial(None, f"Connected to {link.settings.host}:{link.settings.port}.", switchboard.home.rooms)
        return _Trial(link.problem or "unreachable", f"{broker_fault(link)}.", [])
