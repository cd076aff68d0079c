"""A Wyoming server as the voice."""

import asyncio

from housecall.sound.samples import RATE, Sound, from_pcm
from housecall.wyoming_connection import WyomingFault, asking, sound_format

ANSWERS_WITHIN_S = 15.0
_LARGEST_SOUND = 2**24  # bytes: six minutes from Piper


class WyomingVoice:
    def __init__(self, address: str, voice: str | None) -> None:
        self.name = f"The Wyoming server at {address}"
        self._address = address
        self._options = {"voice": {"name": voice}} if voice else {}

    def synthesize(self, text: str) -> Sound:
        """Raises `ServerAway`."""
        return asyncio.run(self._synthesize(text))

    def close(self) -> None:
        """Each sentence has a connection of its own."""

    async def _synthesize(self, text: str) -> Sound:
        pcm, (rate, width, channels) = bytearray(), (RATE, 2, 1)
        async with asking(self._address, "voice", ANSWERS_WITHIN_S) as server:
            await server.write("synthesize", text=text, **self._options)
            while (event := await server.read_until("audio-chunk", "audio-stop")).type == "audio-chunk":
                rate, width, channels = sound_format(event)
                pcm += event.payload or b""
                if len(pcm) > _LARGEST_SOUND:
                    raise WyomingFault("sent far too much sound")
        return from_pcm(bytes(pcm), width, channels).mean(axis=1), rate
