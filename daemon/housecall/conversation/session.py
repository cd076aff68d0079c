"""What one conversation remembers, and for how long."""

import asyncio
import time
from collections import OrderedDict, deque
from collections.abc import Callable
from dataclasses import dataclass, field

from housecall.conversation.chat import Exchange
from housecall.guard.guard import Cleared
from housecall.understanding.meaning import Context
from housecall_devices.orders import Order

YES_WITHIN_S = 30
CONTEXT_LASTS_S = 120
MEMORY_LASTS_S = 600
MOST_CONVERSATIONS = 500
MOST_UNDOS = 10


@dataclass(frozen=True, slots=True)
class Held:
    """Calls that wait for a yes, and the words that led to them."""

    text: str
    cleared: tuple[Cleared, ...]
    is_whole_turn: bool  # nothing else came of those words, so they can be learned as meaning these calls


@dataclass(slots=True)
class Session:
    context: Context = field(default_factory=Context)
    held: Held | None = None
    reversals: deque[list[Order]] = field(default_factory=lambda: deque(maxlen=MOST_UNDOS))
    just_acted: bool = False  # whether the latest reversal belongs to the turn before
    history: list[Exchange] = field(default_factory=list)
    one_at_a_time: asyncio.Lock = field(default_factory=asyncio.Lock)
    last_turn: float = 0

    def age(self, now: float) -> None:
        """Drop whatever has expired."""
        silence = now - self.last_turn
        if silence > YES_WITHIN_S:
            self.held = None
        if silence > CONTEXT_LASTS_S:
            self.context, self.just_acted = Context(), False
        if silence > MEMORY_LASTS_S:
            self.reversals.clear()
            self.history.clear()


class Sessions:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self.clock = clock
        self._latest_last: OrderedDict[str, Session] = OrderedDict()

    def of(self, conversation: str | None) -> Session:
        if conversation is None:
            return Session()
        session = self._latest_last.setdefault(conversation, Session())
        self._latest_last.move_to_end(conversation)
        if len(self._latest_last) > MOST_CONVERSATIONS:
            self._latest_last.popitem(last=False)
        return session
