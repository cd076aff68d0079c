"""What a running daemon's home can do, for a recording that is heard in another process."""

from collections.abc import Sequence
from typing import Any

from housecall.errors import HousecallError
from housecall.frontends.local.client import ask_daemon
from housecall.hearing.commands import Candidate, Sense


class DaemonCommands:
    def __init__(self, name: str | None, area: str | None) -> None:
        self._name, self._area = name, area

    def read(self, text: str) -> Candidate:
        told = self._ask({"read": text})
        return Candidate(text, Sense(told["sense"]), tuple(told["effect"]), told["is_narrow"], told["has_a_name"])

    def near(self, transcripts: Sequence[str]) -> dict[str, bool]:
        return dict(self._ask({"near": list(transcripts)})["sentences"])

    def _ask(self, request: dict[str, Any]) -> dict[str, Any]:
        if (told := ask_daemon(self._name, request | {"area": self._area})) is None:
            raise HousecallError("The daemon stopped before it answered. Its log says why.")
        return told
