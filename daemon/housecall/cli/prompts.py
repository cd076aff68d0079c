"""Questions at a terminal. With none, each takes its default, and nothing is read."""

import getpass
import sys
from collections.abc import Sequence

import typer

from housecall.frontends.printing import printable

_YES_OR_NO = {"y": True, "yes": True, "是": True, "n": False, "no": False, "否": False}


def can_ask() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def tell(text: str, colour: str | None = None) -> None:
    typer.secho(printable(text), fg=colour)


def heading(text: str) -> None:
    typer.secho(f"\n{printable(text)}", bold=True)


def ask(question: str, default: str | None = None, is_secret: bool = False) -> str | None:
    """Raises `EOFError` at the end of input."""
    shown = f" [{'as before' if is_secret else default}]" if default else ""
    prompt = printable(f"{question}{shown}: ")
    while can_ask():
        try:
            answer = getpass.getpass(prompt) if is_secret else input(prompt).strip()
            return answer.encode().decode() or default
        except UnicodeError:
            tell("That is not UTF-8 text. Type it again.", "red")
    return default


def confirm(question: str, default: bool) -> bool:
    while answer := ask(f"{question} [{'Y/n' if default else 'y/N'}]"):
        if answer.casefold() in _YES_OR_NO:
            return _YES_OR_NO[answer.casefold()]
    return default


def choose(question: str, options: Sequence[str], default: int) -> int:
    """By its number, or by words that only one option has."""
    numbered = {str(index + 1): index for index in range(len(options))}
    for number, index in numbered.items():
        tell(f"  {number}. {options[index]}")
    while (answer := ask(question, str(default + 1)) or "") not in numbered:
        matching = [index for index, option in enumerate(options) if answer.casefold() in option.casefold()]
        if len(matching) == 1 and not answer.isdigit():
            return matching[0]
        tell(f"Type a number from 1 to {len(options)}.", "red")
    return numbered[answer]
