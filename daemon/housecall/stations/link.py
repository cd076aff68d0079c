"""What a spoken turn needs of a station's hardware, besides its microphone."""

from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass
from typing import Protocol

from housecall.sound.samples import Sound
from housecall.speaking.speaker import Speaker


class ReplyText(Protocol):
    """A reply, which may still be being written."""

    @property
    def text(self) -> str: ...

    @property
    def expects_answer(self) -> bool: ...

    @property
    def is_a_ring(self) -> bool: ...


@dataclass(frozen=True, slots=True)
class Countdown:
    id: str
    name: str
    total_s: int
    left_s: int
    is_running: bool
    has_finished: bool = False


class StationLink:
    """Nothing here raises. What a kind of station has no use for does nothing."""

    is_streamed = True  # each sound is played as it comes. If not, a reply is played whole, and there is no chime

    @property
    def can_speak_unasked(self) -> bool:
        return True

    async def play(self, sounds: AsyncIterator[Sound], reply_text: ReplyText) -> bool:
        """Returns when they have ended, and stops them if cancelled. False if nothing was played."""
        raise NotImplementedError

    async def woken(self) -> None:
        """It has heard the wake word, and no other station has heard it better."""

    async def heard(self, text: str) -> None:
        """The sentence is over."""

    def turn_ended(self, is_duplicate: bool) -> None:
        """`is_duplicate` if a nearer station answers instead."""

    def show(self, timers: Sequence[Countdown]) -> None:
        """All the timers of its room."""


class SoundCard(StationLink):
    def __init__(self, speaker: Speaker) -> None:
        self._speaker = speaker

    async def play(self, sounds: AsyncIterator[Sound], reply_text: ReplyText) -> bool:
        return any([await self._speaker.play(*sound) async for sound in sounds])
