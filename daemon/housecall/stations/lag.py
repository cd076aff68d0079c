"""How long what a satellite sends has been held up on its way.

A burst of sound does not tell: one with a wake word of its own sends its buffer at once. So whenever its sound falls
behind the clock, or there is none, it is asked something. What it sent before the question comes before the answer.
"""

import asyncio
from collections.abc import Awaitable, Callable

LATE_S = 5.0
PROBE_AFTER_S = 2.0
_TICK_S = 0.25


class Lag:
    def __init__(self) -> None:
        self._now = 0.0  # counted in ticks, so that a slow machine is not taken for a slow link
        self._received_until = 0.0

    @property
    def is_late(self) -> bool:
        return self._now - self._received_until > LATE_S

    def note_sound(self, seconds: float) -> None:
        self._received_until = min(self._received_until + seconds, self._now)

    async def measure(self, round_trip: Callable[[], Awaitable[object]]) -> None:
        """For as long as a connection lasts. It raises what `round_trip` raises."""
        self._received_until = self._now
        ticking = asyncio.create_task(self._tick())
        try:
            while True:
                await asyncio.sleep(_TICK_S)
                if (asked_at := self._now) - self._received_until >= PROBE_AFTER_S:
                    await round_trip()
                    self._received_until = max(self._received_until, asked_at)
        finally:
            ticking.cancel()

    async def _tick(self) -> None:
        while True:
            await asyncio.sleep(_TICK_S)
            self._now += _TICK_S
