"""What one conversation remembers, and for how long."""

import asyncio
import time
from collections import OrderedDict, deque
from collections.abc import Callable
from dataclasses import dataclass, field

from housecall.calls.tool import Undoing
from housecall.conversation.by_model.chat import Exchange
from housecall.guard.guard import Cleared
from housecall.languages.language import Phrase
from housecall.schedules.schedules import ScheduleChange
from housecall.understanding.meaning import Context
from housecall_devices.orders import Order

YES_WITHIN_S = 30
CONTEXT_LASTS_S = 120
MEMORY_LASTS_S = 600
MOST_CONVERSATIONS = 500
MOST_UNDOS = 10
MCP_CONVERSATION = "housecall mcp"


@dataclass(slots=True)
class CarryOver:
    """What a turn leaves for the very next one, and for no other."""

    held: tuple[Cleared, ...] = ()  # calls that wait for a yes
    question: Phrase | None = None
    choices: tuple[str, ...] = ()  # sentences of which it asked which was said
    teaches: str | None = None  # the phrase that such a yes would teach
    learned: str | None = None
    executed: tuple[Cleared, ...] = ()  # what the latest reversal would take back
    of_tools: bool = False  # the latest reversal is of what tools did in this turn
    scheduled: ScheduleChange | None = None
    was_chat: bool = False
    ended: float = 0  # by `time.monotonic`


@dataclass(slots=True)
class Reversal:
    """What takes one turn back."""

    orders: list[Order] = field(default_factory=list)
    of_tools: list[Undoing] = field(default_factory=list)
    scheduled: ScheduleChange | None = None


@dataclass(slots=True)
class Session:
    context: Context = field(default_factory=Context)
    reversals: deque[Reversal] = field(default_factory=lambda: deque(maxlen=MOST_UNDOS))
    history: list[Exchange] = field(default_factory=list)
    last_reply: str = ""
    one_at_a_time: asyncio.Lock = field(default_factory=asyncio.Lock)
    _carry_over: CarryOver = field(default_factory=CarryOver)
    _last_turn: float = 0
    _area: str | None = None

    @property
    def answer_within_s(self) -> float:
        """For how long after its turn a question can be answered."""
        return YES_WITHIN_S if self._carry_over.held else CONTEXT_LASTS_S

    def begin(self, now: float, area: str | None) -> CarryOver:
        """Drops whatever has expired, and hands over what the turn before left."""
        silence, before, self._carry_over = now - self._last_turn, self._carry_over, CarryOver()
        if silence > YES_WITHIN_S:
            before.held, before.choices = (), ()
        if silence > CONTEXT_LASTS_S or area != self._area:  # "the light" of another room is not "it"
            self.context, before.executed, before.learned, before.scheduled = Context(), (), None, None
        if silence > MEMORY_LASTS_S:
            self.reversals.clear()
            self.history.clear()
            self.last_reply = ""
        self._area = area
        return before

    def end(self, now: float, left: CarryOver) -> None:
        left.ended = time.monotonic()
        self._carry_over, self._last_turn = left, now


class Sessions:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self.clock = clock
        self._latest_last: OrderedDict[str, Session] = OrderedDict()

    def of(self, conversation: str | None) -> Session:
        if conversation is None or conversation == MCP_CONVERSATION:  # an agent's calls do not wait for each other
            return Session()
        session = self._latest_last.setdefault(conversation, Session())
        self._latest_last.move_to_end(conversation)
        if len(self._latest_last) > MOST_CONVERSATIONS:
            self._latest_last.popitem(last=False)
        return session
