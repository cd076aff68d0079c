"""Speaks a reply as it is written, with an ear open for an interruption."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import ExitStack, nullcontext, suppress

from housecall.conversation.activity import Activity, Doing
from housecall.hearing.listener import Listener
from housecall.hearing.microphone import Microphone, SoundLost
from housecall.sound.portaudio import SoundFault, wants_another_look
from housecall.sound.samples import Samples
from housecall.speaking.tts import TextToSpeech

log = logging.getLogger(__name__)

ECHO_S = 0.2  # for the room and the microphone's buffer to let go of the last word
_SENTENCES_IN_THE_AIR = 4  # two are made ahead, one plays, and one may still echo


class Shown:
    """One activity at a time, with no moment of `idle` at a change."""

    def __init__(self, activity: Activity) -> None:
        self._activity = activity
        self._held = ExitStack()

    def change_to(self, doing: Doing | None) -> None:
        with self._held.pop_all():
            if doing:
                self._held.enter_context(self._activity.doing(doing))


class Reply:
    def __init__(self, text: str = "", bell: tuple[Samples, int] | None = None, linger_s: float = 0) -> None:
        """With `text` it is whole already. For `linger_s` after its end, "stop" still needs no wake word."""
        self.bell, self.linger_s = bell, linger_s
        self.said: list[str] = []
        self.has_died_away = self.was_played = False
        self._written: asyncio.Queue[str | None] = asyncio.Queue()
        if text:
            self.write(text)
            self.end()

    def write(self, sentence: str) -> None:
        self._written.put_nowait(sentence)

    def end(self) -> None:
        self._written.put_nowait(None)

    def in_the_air(self) -> str:
        return "" if self.has_died_away else " ".join(self.said[-_SENTENCES_IN_THE_AIR:])

    async def sentences(self, shown: Shown) -> AsyncIterator[str]:
        while (sentence := await self._written.get()) is not None:
            shown.change_to("speaking")
            self.said.append(sentence)
            yield sentence


class Replies:
    def __init__(self, microphone: Microphone, tts: TextToSpeech, *, interruptible: bool) -> None:
        self._microphone, self._tts, self._interruptible = microphone, tts, interruptible
        self.listener: Listener | None = None

    async def give(self, reply: Reply, shown: Shown) -> bool:
        """False if it was interrupted. The listener's next command is then what interrupted it."""
        async with asyncio.TaskGroup() as tasks:
            speaking = tasks.create_task(self._speak(reply, shown))
            interrupted = tasks.create_task(self._interruption(reply))
            await asyncio.wait([speaking, interrupted], return_when=asyncio.FIRST_COMPLETED)
            speaking.cancel()
            interrupted.cancel()
        if not interrupted.cancelled():
            return False
        with self._microphone.deaf():
            if speaking.result():
                await asyncio.sleep(ECHO_S)
            elif wants_another_look():
                with suppress(SoundFault):  # the microphone looks after that itself
                    await self._microphone.open()
        if self.listener:
            self.listener.resume(after_saying=" ".join(reply.said))
        return True

    async def _speak(self, reply: Reply, shown: Shown) -> bool:
        with nullcontext() if self._interruptible else self._microphone.deaf():
            if reply.bell:
                await self._tts.play(reply.bell)
            played = reply.was_played = await self._tts.speak(reply.sentences(shown))
        if reply.linger_s:
            await asyncio.sleep(ECHO_S)
            reply.has_died_away = True
            await asyncio.sleep(reply.linger_s)
        return played

    async def _interruption(self, reply: Reply) -> None:
        while self.listener:
            self.listener.resume()
            try:
                await self.listener.interruption(reply.in_the_air)
                return
            except SoundLost:
                continue
            except Exception as error:
                log.error("Speech recognition failed: %s", error)
                break
        await asyncio.Event().wait()
