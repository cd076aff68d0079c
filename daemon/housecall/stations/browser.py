"""The page as a station: a button is held, and the reply is played in the browser."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any

from housecall.sound.samples import Sound, as_wav, from_pcm
from housecall.stations.link import ReplyText, StationLink
from housecall.stations.microphone import RemoteMicrophone, RunCause, SoundRateLimit

Send = Callable[[dict[str, Any] | bytes], Awaitable[None]]
_SEND_S = 5.0


class BrowserLink(StationLink):
    def __init__(self, send: Send) -> None:
        self.microphone = RemoteMicrophone("on the page")
        self._send = send
        self._rate = 0
        self._rate_limit = SoundRateLimit()
        self._telling: set[asyncio.Task[bool]] = set()

    def press(self, rate: int) -> None:
        self._rate = rate
        self.microphone.begin(RunCause.HELD)

    def take(self, pcm: bytes) -> None:
        if self._rate_limit.spend(len(pcm) / 2 / self._rate):  # no microphone is so fast
            self._rate_limit = SoundRateLimit()
            self.microphone.end()
        self.microphone.feed(from_pcm(pcm), self._rate)

    def release(self, is_late: bool) -> None:
        if is_late:
            self.microphone.note_as_late()
        self.microphone.finish()

    async def heard(self, text: str) -> None:
        self._end_the_run()
        await self._tell({"talk": {"heard": text}})

    def turn_ended(self, is_duplicate: bool) -> None:
        if self._end_the_run() or self.microphone.run is None:
            self._tell_soon({"talk": {"ended": True}})

    async def play(self, sounds: AsyncIterator[Sound], reply_text: ReplyText) -> bool:
        played = False
        try:
            async for samples, rate in sounds:
                await self._tell({"talk": {"reply": reply_text.text}})
                if not (played := await self._tell(as_wav(samples, rate))):
                    return False
                await asyncio.sleep(len(samples) / rate)
        except asyncio.CancelledError:
            self._tell_soon({"talk": {"hush": True}})
            raise
        await self._tell({"talk": {"reply": reply_text.text}})  # to be read, even with no voice
        return played

    def _end_the_run(self) -> bool:
        if is_ours := self.microphone.run is not None and self.microphone.run.is_attended:
            self.microphone.end()
        return is_ours

    def _tell_soon(self, message: dict[str, Any]) -> None:
        self._telling.add(task := asyncio.create_task(self._tell(message)))
        task.add_done_callback(self._telling.discard)

    async def _tell(self, message: dict[str, Any] | bytes) -> bool:
        try:
            async with asyncio.timeout(_SEND_S):
                await self._send(message)
        except TimeoutError:
            return False
        return True
