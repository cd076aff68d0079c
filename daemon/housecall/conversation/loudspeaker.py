"""What a station's speaker can do outside a turn."""

from typing import Protocol


class Loudspeaker(Protocol):
    id: str
    room: str | None
    conversation: str  # of what is said to it
    volume: int  # percent

    async def say(self, text: str, *, chimes: bool = False) -> bool:
        """Speaks once any turn under way there is over. False if it could not."""

    async def ring(self, text: str) -> bool:
        """One round: a bell, the text, and a few seconds in which "stop" needs no wake word."""
