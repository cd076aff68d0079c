"""Which daemon answers a wake word that several have heard.

Each says how well it heard, and listens briefly for the others. The best then says that it has won; if it does not, the
next does. The first `won` that the broker passes on counts.
"""

import asyncio
import logging
import math
import time

from housecall.rooms.peers import Note, Peers

log = logging.getLogger(__name__)

WINDOW_S = 0.3
LATE_S = 2.5  # a room that finds the wake word in a transcript knows of it only after decoding
_STEP_S = 0.5  # for each better room to say that it has won
_ECHO_S = 1.5


class SpokenClaims:
    def __init__(self, peers: Peers) -> None:
        self._peers = peers
        self._bids: dict[str, tuple[float, float]] = {}  # by run: the score, and when it came
        self._winner: asyncio.Future[Note] | None = None  # while this daemon claims
        self._missed = -math.inf  # when another won a wake word that this one has not claimed yet
        self._one_at_a_time = asyncio.Lock()
        peers.on_note.append(self._hear)

    async def claim(self, score: float) -> bool:
        """Whether this room is to answer. A higher score is better."""
        async with self._one_at_a_time:
            missed, self._missed = self._missed, -math.inf
            if time.monotonic() - missed < LATE_S:
                log.info("Woken, but another room has just answered")
                return False
            if self._peers.is_alone or not self._peers.is_member:
                return self._peers.is_alone
            self._winner = asyncio.get_running_loop().create_future()
            try:
                return await self._contend(score if math.isfinite(score) else 0, self._winner)
            finally:
                self._winner = None

    async def _contend(self, score: float, winner: asyncio.Future[Note]) -> bool:
        peers, since = self._peers, time.monotonic() - WINDOW_S - _STEP_S
        peers.tell("wake", score=score)
        await asyncio.wait([winner], timeout=WINDOW_S)
        better = sum((other, run) > (score, peers.run) for run, (other, at) in self._bids.items() if at > since)
        if better:
            await asyncio.wait([winner], timeout=better * _STEP_S)
        if not winner.done():
            peers.tell("won")
            await peers.link.confirm(_ECHO_S)
        if not winner.done():  # cut off: unless another is known to answer, somebody must say what is wrong
            return not better
        if winner.result().run != peers.run:
            log.info("Woken, but the daemon %r answers", winner.result().room or "without a name")
        return winner.result().run == peers.run

    def _hear(self, note: Note) -> None:
        if note.kind == "wake":
            self._bids[note.run] = note.score, time.monotonic()
        elif note.kind == "won" and note.run in self._bids:
            self._bids.clear()  # so that a second `won` counts for nothing
            if self._winner and not self._winner.done():
                self._winner.set_result(note)
            elif note.run != self._peers.run:
                self._missed = time.monotonic()
