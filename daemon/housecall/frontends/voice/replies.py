"""Speaks a reply as it is written, with an ear open for an interruption."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import ExitStack, nullcontext, suppress
from functools import partial

import numpy as np

from housecall.conversation.activity import Activity, Doing
from housecall.hearing.frame_buffer import FrameBuffer, SoundLost
from housecall.hearing.listener import Listener
from housecall.hearing.microphone import Microphone
from housecall.hearing.stop_words import StopWords
from housecall.sound.portaudio import SoundFault, needs_rescan
from housecall.sound.samples import RATE, Sound, joined
from housecall.speaking.tts import TextToSpeech
from housecall.stations.link import StationLink
from housecall.stations.own_voice import OwnVoice

log = logging.getLogger(__name__)

ECHO_S = 0.2  # for the room and the microphone's buffer to let go of the last word
_SENTENCES_IN_THE_AIR = 4  # two are made ahead, one plays, and one may still echo
_A_MOMENTS_SILENCE = np.zeros(RATE // 10, np.float32), RATE


class ActivityIndicator:
    """One activity at a time, with no moment of `idle` at a change."""

    def __init__(self, activity: Activity, room: str | None) -> None:
        self._activity, self._room = activity, room
        self._held = ExitStack()

    def change_to(self, doing: Doing | None) -> None:
        with self._held.pop_all():
            if doing:
                self._held.enter_context(self._activity.doing(doing, self._room))


class Reply:
    def __init__(self, text: str = "", bell: Sound | None = None, linger_s: float = 0) -> None:
        """With `text` it is whole already. For `linger_s` after its end, "stop" still needs no wake word."""
        self.bell, self.linger_s = bell, linger_s
        self.said: list[str] = []
        self.has_died_away = self.was_played = self.expects_answer = self.is_unasked = False
        self.text = ""  # as far as it is written
        self._written: asyncio.Queue[str | None] = asyncio.Queue()
        if text:
            self.write(text)
        if text or bell:
            self.end()

    @property
    def is_a_ring(self) -> bool:
        return self.linger_s > 0

    def write(self, sentence: str) -> None:
        self.text = f"{self.text} {sentence}".lstrip()
        self._written.put_nowait(sentence)

    def end(self) -> None:
        self._written.put_nowait(None)

    def in_the_air(self) -> str:
        return "" if self.has_died_away else " ".join(self.said[-_SENTENCES_IN_THE_AIR:])

    async def sentences(self, indicator: ActivityIndicator) -> AsyncIterator[str]:
        while (sentence := await self._written.get()) is not None:
            indicator.change_to("speaking")
            self.said.append(sentence)
            yield sentence


class ReplyPlayer:
    def __init__(
        self, microphone: FrameBuffer, link: StationLink, tts: TextToSpeech, own_voice: OwnVoice, *, interruptible: bool
    ) -> None:
        """`interruptible` only where the microphone's sound is free of the speaker's."""
        self._microphone, self._link, self._tts, self._interruptible = microphone, link, tts, interruptible
        self._own_voice = own_voice
        self._playing = asyncio.Lock()
        self.listener: Listener | None = None
        self.volume = 100  # percent
        self.better_speaker: Callable[[Sound], Awaitable[bool]] | None = None

    def may_have_been_heard(
        self, text: str, seconds_ago: float, wake_phrase: str | None, stop_words: StopWords, *, is_an_answer: bool
    ) -> bool:
        """Whether these words, begun so long ago, may be those of any station."""
        if is_an_answer and self._own_voice.another_may_have_said(text, seconds_ago, than=self):
            return True
        but = self if self._interruptible else None
        return self._own_voice.may_have_said(text, seconds_ago, wake_phrase, stop_words, but)

    async def chime(self, tone: Sound) -> None:
        if self._link.is_streamed:
            async with self._playing:
                await self._link.play(self._at_its_volume(_only(tone)), Reply())

    async def give(self, reply: Reply, indicator: ActivityIndicator) -> bool:
        """False if it was interrupted. The listener's next command is then what interrupted it."""
        async with asyncio.TaskGroup() as tasks:
            speaking = tasks.create_task(self._speak(reply, indicator))
            interrupted = tasks.create_task(self._interruption(reply))
            await asyncio.wait([speaking, interrupted], return_when=asyncio.FIRST_COMPLETED)
            speaking.cancel()
            interrupted.cancel()
        if not interrupted.cancelled():
            return False
        with self._microphone.deaf():
            if speaking.result():
                await asyncio.sleep(ECHO_S)
            elif isinstance(self._microphone, Microphone) and needs_rescan():
                with suppress(SoundFault):  # the microphone looks after that itself
                    await self._microphone.open()
        if self.listener:
            self.listener.resume(after_saying=" ".join(reply.said))
        return True

    async def _speak(self, reply: Reply, indicator: ActivityIndicator) -> bool:
        with nullcontext() if self._interruptible else self._microphone.deaf():
            async with self._playing:
                with self._own_voice.saying(reply, self, is_unasked=reply.is_unasked):
                    cues = self._link.is_streamed and not (reply.bell or self.better_speaker)
                    played = await self._tts.speak(reply.sentences(indicator), partial(self._play, reply), cues)
        if reply.linger_s and (played or self.listener):
            await asyncio.sleep(ECHO_S)
            reply.has_died_away = True
            await asyncio.sleep(reply.linger_s)
        return played

    async def _play(self, reply: Reply, spoken: AsyncIterator[Sound]) -> bool:
        sounds = self._at_its_volume(spoken, first=reply.bell)
        reply.was_played = reply.is_unasked  # as it is, if somebody cuts it short
        if self.better_speaker and (parts := [sound async for sound in sounds]):
            if await self.better_speaker(whole := joined(parts)):
                await self._link.play(_only(_A_MOMENTS_SILENCE), reply)  # a device may listen only after a reply
                reply.was_played = True
                return True
            sounds = _only(whole)
        reply.was_played = await self._link.play(sounds, reply)
        return reply.was_played

    async def _at_its_volume(self, sounds: AsyncIterator[Sound], first: Sound | None = None) -> AsyncIterator[Sound]:
        def scaled(sound: Sound) -> Sound:
            return sound[0] * np.float32(self.volume / 100) ** 2, sound[1]  # the ear takes the square for even steps

        if first:
            yield scaled(first)
        async for sound in sounds:
            yield scaled(sound)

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


async def _only(sound: Sound) -> AsyncIterator[Sound]:
    yield sound
