"""Spoken turns: listen, answer aloud, and be deaf in between so as never to hear the answer."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import ExitStack, suppress
from functools import partial
from typing import TypeVar

from housecall.conversation.activity import Activity, Doing
from housecall.conversation.assistant import Assistant
from housecall.conversation.turn import Request, SentenceSink
from housecall.hearing.listener import Listener, NotCaught
from housecall.hearing.microphone import Microphone, SoundLost
from housecall.languages.language import phrase
from housecall.sound.portaudio import SoundFault, wants_another_look
from housecall.speaking.mouth import Mouth

log = logging.getLogger(__name__)
T = TypeVar("T")

CONVERSATION = "spoken"
ECHO_S = 0.2  # for the room and the microphone's buffer to let go of the last word
_MOST_FOLLOW_UPS = 3  # or a television could keep a conversation going for ever


class SpokenTurns:
    def __init__(self, assistant: Assistant, microphone: Microphone, mouth: Mouth, *, chime: bool) -> None:
        self._assistant, self._microphone, self._mouth, self._chimes = assistant, microphone, mouth, chime
        self._shown = _Shown(assistant.activity)
        self._listener: Listener | None = None
        self._chiming: asyncio.Task[None] | None = None
        self._announcing = asyncio.Lock()
        self._between_turns = asyncio.Event()
        self._between_turns.set()

    async def run(self, listener: Listener) -> None:
        self._listener = listener
        while True:
            try:
                await self._converse(listener)
            except SoundLost:
                listener.resume()
            except NotCaught as miss:
                log.info("Not caught: %s", miss.why.replace("_", " "))
                await self._apologise(miss.why)
            except Exception as error:
                log.error("Speech recognition failed: %s", error, exc_info=not isinstance(error, TimeoutError))
                await self._apologise("failed")
            finally:
                self._shown.change_to(None)
                self._between_turns.set()

    async def say(self, text: str) -> None:
        async with self._announcing:
            await self._between_turns.wait()
            await self._recite(text, _Shown(self._assistant.activity))

    def is_complete(self, text: str) -> bool:
        return self._assistant.is_complete(text)

    def woken(self) -> None:
        self._between_turns.clear()
        self._shown.change_to("listening")

    def chime(self) -> None:
        if self._chimes:
            self._chiming = asyncio.create_task(self._mouth.chime())

    async def _converse(self, listener: Listener) -> None:
        text, follow_ups = await listener.command(), 0
        while text:
            self._shown.change_to("thinking")
            request = Request(text, conversation=CONVERSATION)
            turn = await self._aloud(partial(self._assistant.answer, request), self._shown)
            if not turn.expects_answer or (follow_ups := follow_ups + 1) > _MOST_FOLLOW_UPS:
                return
            self._shown.change_to("listening")
            text = await listener.answer()

    async def _apologise(self, why: str) -> None:
        if not self._between_turns.is_set():  # or nobody was talking to it
            await self._recite(self._assistant.language.say(phrase(f"voice.{why}")), self._shown)

    async def _recite(self, text: str, shown: "_Shown") -> None:
        async def write(say: SentenceSink) -> None:
            say(text)

        try:
            await self._aloud(write, shown)
        finally:
            shown.change_to(None)

    async def _aloud(self, write: Callable[[SentenceSink], Awaitable[T]], shown: "_Shown") -> T:
        """Speaks each sentence as `write` hands it over. When it returns, the microphone is live again."""
        written: asyncio.Queue[str | None] = asyncio.Queue()
        said: list[str] = []

        async def sentences() -> AsyncIterator[str]:
            while (sentence := await written.get()) is not None:
                shown.change_to("speaking")
                said.append(sentence)
                yield sentence

        with self._microphone.deaf():
            async with asyncio.TaskGroup() as tasks:
                speaking = tasks.create_task(self._mouth.speak(sentences()))
                result = await write(written.put_nowait)
                written.put_nowait(None)
            if speaking.result():
                await asyncio.sleep(ECHO_S)
            elif wants_another_look():
                with suppress(SoundFault):  # the microphone looks after that itself
                    await self._microphone.open()
            if self._listener:
                self._listener.resume(after_saying=" ".join(said))
        return result


class _Shown:
    """One activity at a time, with no moment of `idle` at a change."""

    def __init__(self, activity: Activity) -> None:
        self._activity = activity
        self._held = ExitStack()

    def change_to(self, doing: Doing | None) -> None:
        with self._held.pop_all():
            if doing:
                self._held.enter_context(self._activity.doing(doing))
