"""Which stations answer, when several are woken at about the same time.

They are compared by the sound of what follows the wake word. Of those that heard the same, the nearest answers. Two
people in two rooms sound different, so both are served. Nobody waits for this: by the first pause, all have the sound.
"""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np

from housecall.hearing.frame_buffer import FrameBuffer
from housecall.hearing.utterance import Utterance
from housecall.sound.samples import FRAME_S, Samples
from housecall.stations.similarity import Comparison, compare

log = logging.getLogger(__name__)

TOGETHER_S = 2.5  # a wake word that is found in a transcript is known only after decoding
WINDOW_S = 0.3
_LONGEST_COMPARED_S = 3.0
_LONGEST_TURN_S = 60.0
_LATER_BY_S = 1.0  # at most, from one satellite than from another
_SHORTEST_COMPARED_S = 0.3

Claim = Callable[[float], Awaitable[bool]]  # given how well the wake word was heard: is this daemon to answer?


@dataclass(eq=False, slots=True)
class Bid:
    """One station's waking."""

    microphone: FrameBuffer
    loudness_db: float
    among_daemons: asyncio.Future[bool]
    at: float = field(default_factory=time.monotonic)
    answers: bool | None = None  # None until it is settled
    is_over: bool = False

    @property
    def is_in_a_turn(self) -> bool:
        return not self.is_over and self.answers is not False


class Arbiter:
    def __init__(self, claim: Claim) -> None:
        self.microphones: list[FrameBuffer] = []
        self._claim = claim
        self._bids: list[Bid] = []
        self._another_bid = asyncio.Event()

    def bid(self, microphone: FrameBuffer, loudness_db: float) -> Bid:
        now = time.monotonic()
        self._bids = [one for one in self._bids if one.microphone is not microphone and now - one.at < _LONGEST_TURN_S]
        first = next((one for one in self._bids if now - one.at < TOGETHER_S), None)
        among_daemons = first.among_daemons if first else asyncio.ensure_future(self._claim(loudness_db))
        self._bids.append(bid := Bid(microphone, loudness_db, among_daemons))
        self._another_bid.set()
        return bid

    def withdraw(self, bid: Bid) -> None:
        """Its turn is over. If it came to nothing, no other station may yield to it."""
        bid.answers, bid.is_over = bool(bid.answers), True

    async def leads(self, bid: Bid) -> bool:
        """Whether it heard the wake word best. That is enough to go by for a chime or an apology."""
        if len(self.microphones) > 1:
            await asyncio.sleep(bid.at + WINDOW_S - time.monotonic())
        is_best = all(
            not other.answers and (other.loudness_db, bid.at) <= (bid.loudness_db, other.at)
            for other in self._rivals(bid)
        )
        return (is_best if bid.answers is None else bid.answers) and await asyncio.shield(bid.among_daemons)

    def compare(self, bid: Bid, utterance: Utterance) -> None:
        """Settles it for whichever stations heard the same as a nearer one."""
        if bid.answers is not None or not (rivals := self._rivals(bid)):
            return
        if (speech := _speech(bid.microphone, utterance)) is None:
            return
        same = [(other, found) for other in rivals if (found := speech.found_by(other.microphone)).is_the_same]
        if any(other.answers or found.nearer_by_db > 0 for other, found in same):
            log.info("Woken, but a nearer station answers")
            bid.answers = False
        else:
            for other, _ in same:
                other.answers = False

    async def answers(self, bid: Bid, utterance: Utterance | None, *, is_found_late: bool) -> bool:
        """For when the sentence is over. `is_found_late` where the wake word is only known from the transcript."""
        if utterance and bid.answers is None:
            if is_found_late:
                await self._wait_for_nearer_ones(bid, utterance)
            self.compare(bid, utterance)
        bid.answers = bid.answers is not False
        return bid.answers and await asyncio.shield(bid.among_daemons)

    def was_said_to_another(self, bid: Bid, answer: Utterance, asked_at: float) -> bool:
        """An answer has no wake word to compete for. It belongs to the nearest station that is being talked to."""
        others = [one for one in self._bids if one is not bid and (one.at > asked_at or one.is_in_a_turn)]
        if not others or (speech := _speech(bid.microphone, answer)) is None:
            return False
        return any(speech.found_by(one.microphone).is_the_same_but_nearer for one in others)

    def _rivals(self, bid: Bid) -> list[Bid]:
        near_in_time = (one for one in self._bids if one is not bid and abs(one.at - bid.at) < TOGETHER_S)
        return [one for one in near_in_time if one.answers is not False]

    async def _wait_for_nearer_ones(self, bid: Bid, utterance: Utterance) -> None:
        """They may be waiting their turn at the recogniser."""

        def not_yet_woken() -> set[FrameBuffer]:
            return {*self.microphones} - {one.microphone for one in self._bids if one.at > bid.at - TOGETHER_S}

        if not (others := not_yet_woken()) or (speech := _speech(bid.microphone, utterance)) is None:
            return
        nearer = {one for one in others if speech.found_by(one).is_the_same_but_nearer}
        with suppress(TimeoutError):
            async with asyncio.timeout(bid.at + TOGETHER_S - time.monotonic()):
                while nearer & not_yet_woken():
                    self._another_bid.clear()
                    await self._another_bid.wait()


@dataclass(frozen=True, slots=True)
class _Speech:
    samples: Samples
    began: int  # frames ago

    def found_by(self, microphone: FrameBuffer) -> Comparison:
        frames = [*microphone.history][-self.began - microphone.waiting - int(_LATER_BY_S / FRAME_S) :]
        return compare(self.samples, np.concatenate(frames)) if frames else Comparison(0, 0)


def _speech(microphone: FrameBuffer, utterance: Utterance) -> _Speech | None:
    """The end of what was said. The wake word is left out where it can be, since it is the same for everyone."""
    if utterance.voiced_s < _SHORTEST_COMPARED_S:
        seconds = utterance.length_s - utterance.silence_s
    else:
        seconds = utterance.voiced_s
    end = len(microphone.history) - microphone.waiting - round(utterance.silence_s / FRAME_S)
    frames = [*microphone.history][max(0, end - int(min(seconds, _LONGEST_COMPARED_S) / FRAME_S)) : max(0, end)]
    return _Speech(np.concatenate(frames), len(microphone.history) - end + len(frames)) if frames else None
