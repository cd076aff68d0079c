"""Gives a turn its place in a conversation, and the one reply that it gets whatever goes wrong."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from housecall.conversation.activity import Activity
from housecall.conversation.announcer import Announcer
from housecall.conversation.dialogue import Dialogue
from housecall.conversation.session import Session, Sessions
from housecall.conversation.spoken_commands import SpokenCommands
from housecall.conversation.turn import Request, SentenceSink, Turn
from housecall.conversation.turn_state import TurnState
from housecall.functions.catalog import Catalog
from housecall.languages.language import Language, Phrase, SpeakersLanguage, phrase
from housecall.schedules.service import ScheduleService
from housecall_devices.switchboard import Switchboard

log = logging.getLogger(__name__)

Service = Callable[[Any], Awaitable[Any]]  # for the command line and the page: JSON in, JSON out


class Assistant:
    def __init__(
        self, dialogue: Dialogue, language: Language, area: str | None, services: Mapping[str, Service]
    ) -> None:
        self.dialogue = dialogue
        self.language = language
        self.area = area
        self.activity = Activity(area)
        self.sessions = Sessions()
        self.online = asyncio.Event()  # set once its turns are published
        self.watchers: list[Callable[[Turn], None]] = []
        self.announcer = Announcer(self.watchers, self.online, area, self.switchboard.home)
        self.schedules: ScheduleService | None = None  # in a daemon
        self.services = services  # of its features
        self.faults: list[Callable[[], dict[str, str | None]]] = []  # of its features, by part, for health

    @property
    def switchboard(self) -> Switchboard:
        return self.dialogue.executor.switchboard

    @property
    def catalog(self) -> Catalog:
        return self.dialogue.catalog

    def vocabulary(self) -> list[str]:
        return self.dialogue.decider.interpreter.vocabulary()

    def commands(self, area: str | None = None) -> SpokenCommands:
        return SpokenCommands(self.dialogue, area or self.area, self.language.code)

    def is_complete(self, text: str, area: str | None = None) -> bool:
        return self.dialogue.decider.is_complete(text, area or self.area)

    async def answer(self, request: Request, on_sentence: SentenceSink | None = None) -> Turn:
        """The reply's sentences go to `on_sentence` as they are ready, and the finished turn to the watchers."""
        turn, session = Turn(request), self.sessions.of(request.conversation)
        sentences: list[str] = []

        def say(what: Phrase | str) -> None:
            sentences.append(self.language.say_all([what]))
            turn.note(what)
            if isinstance(what, Phrase) and sentences[-1].endswith(("?", "？")):
                turn.expects_answer, turn.question = True, what
            if on_sentence:
                on_sentence(sentences[-1])

        language_before = SpeakersLanguage.spoken.set(None)
        with self.activity.doing("thinking"):
            try:
                async with session.one_at_a_time:
                    await self._take(turn, session, say)
            except asyncio.CancelledError:
                sentences.append(self.language.say(phrase("turn.cut_short")))
                raise
            except Exception as error:
                log.exception("A turn failed")
                turn.explanation.append(f"failed: {type(error).__name__}")
                turn.is_incomplete = True
                say(phrase("turn.failed"))
            finally:
                turn.explanation += ["not all of it was done"] if request.calls and turn.is_incomplete else []
                turn.reply = self.language.join(sentences)
                session.last_reply = turn.reply or session.last_reply
                SpeakersLanguage.spoken.reset(language_before)
                for watcher in self.watchers:
                    watcher(turn)
        return turn

    async def note_as_heard(self, turn: Turn) -> None:
        """For a spoken reply that was played to its end: its notices are not told again."""
        if turn.notices and (deferrer := self.dialogue.executor.deferrer):
            await deferrer.forget_notices(turn.notices)

    async def _take(self, turn: Turn, session: Session, say: Callable[[Phrase | str], None]) -> None:
        area = None if turn.request.has_no_room else turn.request.area or self.area
        state = TurnState(turn, session, area, say, before=session.begin(self.sessions.clock(), area))
        with turn.timing_all():
            await self.dialogue.serve(state)
        turn.is_incomplete = state.is_incomplete
        is_for_a_person = turn.request.attended and not turn.request.calls
        if (deferrer := self.dialogue.executor.deferrer) and is_for_a_person and not turn.expects_answer:
            deferrer.tell_notices(state)
            if not turn.request.spoken:
                await self.note_as_heard(turn)
        state.left.question = turn.question
        session.end(self.sessions.clock(), state.left)
