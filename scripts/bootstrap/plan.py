"""The steps that may take long: which are due, whether the user agrees, and what came of them before."""

import hashlib
import json
import re
import sys
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from .commands import Output

Outcome = Literal["begun", "done", "failed"]


@dataclass(frozen=True)
class SetupStep:
    name: str
    offer: str  # what it fetches, and how much
    depends_on: Callable[[], object]  # when this changes, an earlier outcome no longer counts
    perform: Callable[[Output], Awaitable[None]]


class SetupRecord:
    """Kept beside the models, so that it goes when they go."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.answers: dict[str, bool] = {}
        self._outcomes: dict[str, Outcome] = {}
        with suppress(OSError, ValueError, LookupError, TypeError):
            stored = json.loads(path.read_text(encoding="utf-8"))
            self.answers, self._outcomes = dict(stored["answers"]), dict(stored["outcomes"])

    def outcome(self, step: SetupStep) -> Outcome | None:
        return self._outcomes.get(_key(step))

    def note(self, step: SetupStep, outcome: Outcome) -> None:
        self._outcomes[_key(step)] = outcome
        self.save()

    def forget(self) -> None:
        self.answers, self._outcomes = {}, {}

    def save(self) -> None:
        stored = {"version": 1, "answers": self.answers, "outcomes": self._outcomes}
        self._path.write_text(json.dumps(stored), encoding="utf-8")


def _key(step: SetupStep) -> str:
    return f"{step.name} {hashlib.sha256(repr(step.depends_on()).encode()).hexdigest()[:16]}"


def ask_consent(steps: Sequence[SetupStep], record: SetupRecord, preface: str) -> None:
    """Asks one question about all the steps that have no answer yet. With no terminal, the answer is yes."""
    if not (new := [step for step in steps if step.name not in record.answers]):
        return
    print(preface, *(f"  {number}. {step.offer}" for number, step in enumerate(new, 1)), sep="\n")
    chosen: Sequence[int] | None = None if sys.stdin.isatty() else range(1, len(new) + 1)
    while chosen is None:
        try:
            chosen = choice_in(input("Fetch these? [Y/n, or the numbers of those you want] "), len(new))
        except EOFError:
            raise KeyboardInterrupt from None
    record.answers |= {step.name: number in chosen for number, step in enumerate(new, 1)}
    record.save()


def choice_in(answer: str, count: int) -> Sequence[int] | None:
    """The numbers of the steps that are wanted, or None for an answer that is not understood."""
    answer = answer.strip().lower()
    if answer in ("", "y", "yes"):
        return range(1, count + 1)
    if answer in ("n", "no"):
        return []
    numbers = [int(digit) for digit in re.findall(r"\d", answer)]
    is_plain = re.fullmatch(r"[\d\s,，]+", answer) and numbers and all(1 <= number <= count for number in numbers)
    return numbers if is_plain else None
