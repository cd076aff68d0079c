"""What the room's speaker can do outside a turn."""

from typing import Protocol


class Loudspeaker(Protocol):
    volume: int  # percent

    async def say(self, text: str) -> None:
        """Speaks once any turn under way is over."""

    async def ring(self, text: str) -> None:
        """One round: a bell, the text, and a few seconds in which "stop" needs no wake word."""
