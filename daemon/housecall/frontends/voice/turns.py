"""Spoken turns, and the announcements between them."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

from housecall.conversation.assistant import Assistant
from housecall.conversation.turn import Request, Spoken, Turn
from housecall.frontends.voice.replies import Replies, Reply, Shown
from housecall.hearing.listener import Listener, NotCaught
from housecall.hearing.microphone import SoundLost
from housecall.languages.language import phrase
from housecall.speaking.tones import chime
from housecall.speaking.tts import TextToSpeech

log = logging.getLogger(__name__)

CONVERSATION = "spoken"
_MOST_FOLLOW_UPS = 3  # or a television could keep a conversation going for ever
Claim = Callable[[float], Awaitable[bool]]  # given how well the wake word was heard: is this room to answer?


class SpokenTurns:
    def __init__(self, assistant: Assistant, replies: Replies, tts: TextToSpeech, claim: Claim, *, chime: bool) -> None:
        self._assistant, self._replies, self._tts, self._chimes = assistant, replies, tts, chime
        self._claim = claim
        self._shown = Shown(assistant.activity)
        self._claimed: asyncio.Future[bool] | None = None
        self._chiming: asyncio.Task[None] | None = None
        self._attending: asyncio.Task[None] | None = None
        self._one_announcement = asyncio.Lock()
        self._between_turns, self._not_announcing = asyncio.Event(), asyncio.Event()
        self._between_turns.set()
        self._not_announcing.set()
        self.recogniser_fault: str | None = None

    async def run(self, listener: Listener) -> None:
        self._replies.listener = listener
        while True:
            await _until_set(self._not_announcing)
            async with asyncio.TaskGroup() as tasks:
                self._attending = tasks.create_task(self._attend(listener))

    async def announce(self, reply: Reply) -> None:
        async with self._one_announcement:
            await _until_set(self._between_turns)
            self._not_announcing.clear()
            shown = Shown(self._assistant.activity)
            try:
                if self._attending:
                    self._attending.cancel()
                    await asyncio.wait([self._attending])
                if not await self._replies.give(reply, shown):
                    self._between_turns.clear()
            finally:
                shown.change_to(None)
                self._not_announcing.set()

    def is_complete(self, text: str) -> bool:
        return self._assistant.is_complete(text)

    def woken(self, loudness_db: float) -> None:
        self._between_turns.clear()
        self._shown.change_to("listening")
        self._claimed = self._claimed or asyncio.ensure_future(self._claim(loudness_db))

    def chime(self) -> None:
        async def if_ours() -> None:
            if await self._is_ours():
                await self._tts.play(chime())

        if self._chimes:
            self._chiming = asyncio.create_task(if_ours())

    async def _is_ours(self) -> bool:
        return self._claimed is None or await self._claimed

    async def _attend(self, listener: Listener) -> None:
        try:
            await self._converse(listener)
        except SoundLost:
            listener.resume()
        except NotCaught as miss:
            log.info("Not caught: %s", miss.why.replace("_", " "))
            await self._apologise(miss.why, listener)
        except Exception as error:
            self.recogniser_fault = f"Speech recognition failed: {error}"
            log.error("%s", self.recogniser_fault, exc_info=not isinstance(error, TimeoutError))
            await self._apologise("failed", listener)
        finally:
            self._claimed = None
            if not listener.was_interrupted:
                self._shown.change_to(None)
                self._between_turns.set()

    async def _converse(self, listener: Listener) -> None:
        cut_in = listener.was_interrupted
        text, follow_ups = await listener.command(), 0
        while text and await self._is_ours():
            self.recogniser_fault = None
            self._shown.change_to("thinking")
            request = Request(text, conversation=CONVERSATION, spoken=_spoken(listener))
            if cut_in and listener.stop_words.are_all_of(text):
                return await self._hush(request)
            turn = await self._answer(listener, request)
            if not (turn and turn.expects_answer) or (follow_ups := follow_ups + 1) > _MOST_FOLLOW_UPS:
                return None
            self._shown.change_to("listening")
            text, cut_in = await listener.answer(), False
        return None

    async def _hush(self, request: Request) -> None:
        """Whoever asks for silence hears a reply only if something else was stopped too."""
        if (turn := await self._assistant.answer(request)).calls:
            await self._replies.give(Reply(turn.reply), self._shown)

    async def _answer(self, listener: Listener, request: Request) -> Turn | None:
        """None if it was interrupted."""
        reply, is_command = Reply(), self.is_complete(request.text)
        async with asyncio.TaskGroup() as tasks:
            answering = tasks.create_task(self._assistant.answer(request, reply.write))
            answering.add_done_callback(lambda _: reply.end())
            whole = await _afterthought(listener, answering) if is_command else None
            if whole is None and await self._replies.give(reply, self._shown):
                if reply.was_played:
                    await self._assistant.note_as_heard(await answering)
                return await answering
            if reply.said or not is_command:  # a command on its way is seen through, so that it can be undone
                answering.cancel()
        if whole is None:
            return None
        done = (*request.amends, *answering.result().calls)
        amended = Request(whole, conversation=CONVERSATION, amends=done, spoken=_spoken(listener))
        return await self._answer(listener, amended)

    async def _apologise(self, why: str, listener: Listener) -> None:
        if self._between_turns.is_set() or not await self._is_ours():  # nobody was talking to it
            return
        if why == "unclear":  # a turn with no words, so that history shows what they might have been
            apology = (await self._assistant.answer(Request("", spoken=_spoken(listener), attended=False))).reply
        else:
            apology = self._assistant.language.say(phrase(f"voice.{why}"))
        await self._replies.give(Reply(apology), self._shown)


def _spoken(listener: Listener) -> Spoken | None:
    if (heard := listener.latest) is None:
        return None
    stages = {"pause": heard.since_last_word_s - heard.decoding_s, "recognition": heard.decoding_s}
    stage_ms = {stage: round(seconds * 1000, 1) for stage, seconds in stages.items()}
    return Spoken(heard.rivals, heard.loudness_db, stage_ms, heard.wav)


async def _afterthought(listener: Listener, answering: asyncio.Task[Turn]) -> str | None:
    """The whole sentence, if it went on just after its calls were made."""
    listening = asyncio.create_task(listener.afterthought())
    try:
        await asyncio.wait([listening, answering], return_when=asyncio.FIRST_COMPLETED)
        return None if answering.done() and not answering.result().calls else await listening
    except (SoundLost, NotCaught, TimeoutError):
        return None
    finally:
        listening.cancel()


async def _until_set(event: asyncio.Event) -> None:
    while not event.is_set():  # it may be cleared again before a waiter has its turn
        await event.wait()
