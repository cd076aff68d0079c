"""The life of a turn: its place in a conversation, and the one reply that it gets whatever goes wrong."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import Any

from housecall.calls.call import Call
from housecall.conversation.activity import Activity
from housecall.conversation.dialogue import Dialogue
from housecall.conversation.loudspeaker import Loudspeaker
from housecall.conversation.scene import Scene
from housecall.conversation.session import Session, Sessions
from housecall.conversation.turn import LONGEST_TEXT, Request, SentenceSink, Turn
from housecall.functions.catalog import Catalog
from housecall.languages.language import Language, Phrase, phrase
from housecall.schedules.service import Service
from housecall.understanding.meaning import Context, Unsure
from housecall_devices.switchboard import Switchboard

log = logging.getLogger(__name__)
TROUBLED = "not all of it was done"  # in the explanation of a turn that a program asked for


class Assistant:
    def __init__(self, dialogue: Dialogue, language: Language, area: str | None) -> None:
        self.dialogue = dialogue
        self.language = language
        self.area = area
        self.activity = Activity()
        self.sessions = Sessions()
        self.online = asyncio.Event()  # set once its turns are published
        self.watchers: list[Callable[[Turn], None]] = []
        self.loudspeaker: Loudspeaker | None = None
        self.schedules: Service | None = None  # in a daemon
        self.services: dict[str, Callable[[Any], Awaitable[Any]]] = {}  # for the command line: JSON in, JSON out
        self.faults: list[Callable[[], dict[str, str | None]]] = []  # of its features, by part, for health

    @property
    def switchboard(self) -> Switchboard:
        return self.dialogue.performer.switchboard

    @property
    def catalog(self) -> Catalog:
        return self.dialogue.rules.catalog

    def vocabulary(self) -> list[str]:
        return self.dialogue.rules.vocabulary()

    def is_complete(self, text: str) -> bool:
        return len(text) <= LONGEST_TEXT and self.dialogue.is_complete(text, self.area)

    async def answer(self, request: Request, on_sentence: SentenceSink | None = None) -> Turn:
        """The reply's sentences go to `on_sentence` as they are ready, and the finished turn to the watchers."""
        turn, session = Turn(request), self.sessions.of(request.conversation)
        sentences: list[str] = []

        def say(what: Phrase | str) -> None:
            sentences.append(self.language.join([self.language.say(what)]))
            turn.note(what)
            if isinstance(what, Phrase) and sentences[-1].endswith(("?", "？")):
                turn.expects_answer, turn.question = True, what
            if on_sentence:
                on_sentence(sentences[-1])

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
                turn.explanation += [TROUBLED] if request.calls else []
                say(phrase("turn.failed"))
            finally:
                turn.reply = self.language.join(sentences)
                for watcher in self.watchers:
                    watcher(turn)
        return turn

    async def note_as_heard(self, turn: Turn) -> None:
        """For a spoken reply that was played to its end: its notices are not told again."""
        if turn.notices and (deferrer := self.dialogue.performer.deferrer):
            await deferrer.forget_notices(turn.notices)

    async def _take(self, turn: Turn, session: Session, say: Callable[[Phrase | str], None]) -> None:
        area = turn.request.area or self.area
        scene = Scene(turn, session, area, say, before=session.begin(self.sessions.clock(), area))
        with turn.timing_all():
            if not self._only_hushes(scene):
                await self.dialogue.serve(scene)
        if turn.route == "chat":  # a miss, if it looked like a request
            turn.missed |= isinstance(self.dialogue.read(turn.request.text, area, Context()).meaning, Unsure)
        if turn.request.calls and scene.troubled:
            turn.explanation.append(TROUBLED)
        is_for_a_person = turn.request.attended and not turn.request.calls
        if (deferrer := self.dialogue.performer.deferrer) and is_for_a_person and not turn.expects_answer:
            deferrer.tell_notices(scene)
            if not turn.request.spoken:
                await self.note_as_heard(turn)
        scene.left.question = turn.question
        session.end(self.sessions.clock(), scene.left)

    def _only_hushes(self, scene: Scene) -> bool:
        """While something rings, "okay" is said to that, and is no yes to a question that is open."""
        text = scene.turn.request.text
        if scene.turn.request.calls or len(text) > LONGEST_TEXT:
            return False
        if not (scene.before.held and self.schedules and self.schedules.hush(text)):
            return False
        scene.turn.route, scene.session.context = "rules", Context()
        scene.turn.calls.append(Call("stop_ringing"))
        scene.say(phrase("schedule.only_stopped"))
        return True
