"""One turn in progress."""

from collections.abc import Callable
from dataclasses import dataclass, field

from housecall.calls.tool import Finding
from housecall.conversation.session import CarryOver, Session
from housecall.conversation.turn import Turn
from housecall.languages.language import Phrase
from housecall_devices.device import Device


@dataclass(slots=True)
class TurnState:
    turn: Turn
    session: Session
    area: str | None
    say: Callable[[Phrase | str], None]
    before: CarryOver  # of the turn before
    left: CarryOver = field(default_factory=CarryOver)  # for the next
    is_incomplete: bool = False  # something was refused, failed or is still to be confirmed
    answers: list[Phrase] = field(default_factory=list)  # to questions about devices
    asked_about: list[Device] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)  # of this turn's tools, until they have been told
