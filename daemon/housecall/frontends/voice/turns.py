"""Spoken turns, and the announcements between them."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from housecall.conversation.assistant import Assistant
from housecall.conversation.turn import Request, Spoken, Turn
from housecall.errors import ServerAway
from housecall.frontends.voice.replies import ActivityIndicator, Reply, ReplyPlayer
from housecall.hearing.frame_buffer import FrameBuffer, Overrun, SoundLost
from housecall.hearing.listener import Listener, NotCaught
from housecall.hearing.utterance import Utterance
from housecall.hearing.wake_word import WakeWord
from housecall.languages.language import phrase
from housecall.speaking.tones import chime
from housecall.stations.arbiter import Arbiter, Bid
from housecall.stations.link import StationLink

log = logging.getLogger(__name__)

_MOST_FOLLOW_UPS = 3  # or a television could keep a conversation going for ever


@dataclass(frozen=True, slots=True)
class StationParts:
    name: str
    room: str | None
    conversation: str
    microphone: FrameBuffer
    link: StationLink


class SpokenTurns:
    def __init__(
        self, assistant: Assistant, station: StationParts, replies: ReplyPlayer, arbiter: Arbiter, *, chime: bool
    ) -> None:
        self._assistant, self._station, self._replies, self._chimes = assistant, station, replies, chime
        self._arbiter = arbiter
        self._wake = WakeWord(None)
        self._indicator = ActivityIndicator(assistant.activity, station.room)
        self._bid: Bid | None = None
        self._signs: set[asyncio.Task[None]] = set()
        self._attending: asyncio.Task[None] | None = None
        self._one_announcement = asyncio.Lock()
        self._between_turns, self._not_announcing = asyncio.Event(), asyncio.Event()
        self._between_turns.set()
        self._not_announcing.set()
        self.recogniser_fault: str | None = None

    @property
    def is_idle(self) -> bool:
        return self._between_turns.is_set() and self._not_announcing.is_set()

    async def run(self, listener: Listener, wake: WakeWord) -> None:
        self._replies.listener, self._wake = listener, wake
        while True:
            await _until_set(self._not_announcing)
            try:
                async with asyncio.TaskGroup() as tasks:
                    self._attending = tasks.create_task(self._attend(listener))
            except* Exception:  # even its apology failed, which must not cost the other stations
                log.exception("A turn at the station %s failed", self._station.name)
                await asyncio.sleep(1)

    async def announce(self, reply: Reply) -> bool:
        """Whether it was played."""
        reply.is_unasked, is_cut_short = True, False
        async with self._one_announcement:
            await _until_set(self._between_turns)
            self._not_announcing.clear()
            indicator = ActivityIndicator(self._assistant.activity, self._station.room)
            try:
                if self._attending:
                    self._attending.cancel()
                    await asyncio.wait([self._attending])
                if is_cut_short := not await self._replies.give(reply, indicator):
                    self._between_turns.clear()
                return reply.was_played
            finally:
                if not is_cut_short:
                    self._station.link.turn_ended(is_duplicate=False)
                indicator.change_to(None)
                self._not_announcing.set()

    def is_complete(self, text: str) -> bool:
        return self._assistant.is_complete(text, self._station.room)

    def woken(self, loudness_db: float) -> None:
        self._between_turns.clear()
        self._indicator.change_to("listening")
        if self._bid is None:
            self._bid = self._arbiter.bid(self._station.microphone, loudness_db)
            self._if_it_leads(self._station.link.woken)

    def chime(self) -> None:
        if self._chimes:
            self._if_it_leads(lambda: self._replies.chime(chime()))

    def paused(self, utterance: Utterance) -> None:
        """Raises `SoundLost` if a nearer station has the same words, which spares the recogniser."""
        if self._bid:
            self._arbiter.compare(self._bid, utterance)
            if self._bid.answers is False:
                raise SoundLost

    def _if_it_leads(self, sign: Callable[[], Awaitable[None]]) -> None:
        async def give(bid: Bid | None) -> None:
            if (bid is None or await self._arbiter.leads(bid)) and bid is self._bid:
                await sign()

        self._signs.add(task := asyncio.create_task(give(self._bid)))
        task.add_done_callback(self._signs.discard)

    async def _is_ours(self, text: str, listener: Listener, asked_at: float | None) -> bool:
        """`asked_at` is given if it is the answer to a question."""
        heard, bid, is_an_answer = listener.latest, self._bid, asked_at is not None
        began_s = heard.since_last_word_s + heard.length_s - heard.silence_s if heard else 0
        if self._replies.may_have_been_heard(
            text, began_s, self._wake.phrase, listener.stop_words, is_an_answer=is_an_answer
        ):
            log.info("Ignored what may have been Housecall's own voice")
            return False
        if asked_at and bid and heard and self._arbiter.was_said_to_another(bid, heard, asked_at):
            log.info("Ignored an answer that was given nearer to another station")
            return False
        is_found_late = heard is not None and heard.counts_from_wake_word and self._wake.spotter is None
        return bid is None or await self._arbiter.answers(bid, heard, is_found_late=is_found_late)

    async def _attend(self, listener: Listener) -> None:
        try:
            await self._converse(listener)
        except Overrun:
            listener.resume()
            await self._apologise("unclear", listener)
        except SoundLost:
            listener.resume()
        except NotCaught as miss:
            log.info("Not caught: %s", miss.why.replace("_", " "))
            await self._apologise(miss.why, listener)
        except ServerAway as away:
            if str(away) != self.recogniser_fault:
                log.warning("%s", away)
            self.recogniser_fault = str(away)
            await self._apologise("server_away", listener)
        except Exception as error:
            self.recogniser_fault = f"Speech recognition failed: {error}"
            log.error("%s", self.recogniser_fault, exc_info=not isinstance(error, TimeoutError))
            await self._apologise("failed", listener)
        finally:
            bid, self._bid = self._bid, None
            is_duplicate = bid is not None and bid.answers is False
            if bid:
                self._arbiter.withdraw(bid)
            if not listener.was_interrupted:
                self._station.link.turn_ended(is_duplicate)
                self._indicator.change_to(None)
                self._between_turns.set()

    async def _converse(self, listener: Listener) -> None:
        cut_in, room, conversation = listener.was_interrupted, self._station.room, self._station.conversation
        text, follow_ups, asked_at = await listener.command(), 0, None
        while text and await self._is_ours(text, listener, asked_at):
            self.recogniser_fault = None
            self._indicator.change_to("thinking")
            request = Request(text, room, conversation, spoken=_spoken(listener), choices=listener.choices)
            if cut_in and listener.stop_words.are_all_of(text):
                return await self._hush(request)
            may_follow_up = (follow_ups := follow_ups + 1) <= _MOST_FOLLOW_UPS
            turn = await self._answer(listener, request, may_follow_up)
            if not (turn and turn.expects_answer and may_follow_up):
                return None
            self._indicator.change_to("listening")
            asked_at, cut_in = time.monotonic(), False
            text = await listener.answer()
        return None

    async def _hush(self, request: Request) -> None:
        """Whoever asks for silence hears a reply only if something else was stopped too."""
        if (turn := await self._assistant.answer(request)).calls:
            await self._replies.give(Reply(turn.reply), self._indicator)

    async def _answer(self, listener: Listener, request: Request, may_follow_up: bool) -> Turn | None:
        """None if it was interrupted."""
        reply, is_command = Reply(), not request.choices and self.is_complete(request.text)

        async def answer() -> Turn:
            turn = await self._assistant.answer(request, reply.write)
            reply.expects_answer = turn.expects_answer and may_follow_up
            return turn

        async with asyncio.TaskGroup() as tasks:
            answering = tasks.create_task(answer())
            answering.add_done_callback(lambda _: reply.end())
            whole = await _afterthought(listener, answering) if is_command else None
            if whole is None:
                await self._station.link.heard(request.text)
            if whole is None and await self._replies.give(reply, self._indicator):
                if reply.was_played:
                    await self._assistant.note_as_heard(await answering)
                return await answering
            if reply.said or not is_command:  # a command on its way is seen through, so that it can be undone
                answering.cancel()
        if whole is None:
            return None
        done = (*request.amends, *answering.result().calls)
        amended = Request(whole, request.area, request.conversation, amends=done, spoken=_spoken(listener))
        return await self._answer(listener, amended, may_follow_up)

    async def _apologise(self, why: str, listener: Listener) -> None:
        if self._between_turns.is_set():  # nobody was talking to it
            return
        if self._bid and listener.latest:
            self._arbiter.compare(self._bid, listener.latest)
        if self._bid and not await self._arbiter.leads(self._bid):
            return
        await self._station.link.heard("")
        if why == "unclear":  # a turn with no words, so that history shows what they might have been
            request = Request("", self._station.room, spoken=_spoken(listener), attended=False)
            apology = (await self._assistant.answer(request)).reply
        else:
            apology = self._assistant.language.say(phrase(f"voice.{why}"))
        await self._replies.give(Reply(apology), self._indicator)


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
