"""One turn, from text to reply: rules, then the function-calling model, then chat."""

import logging
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import aclosing, contextmanager
from dataclasses import dataclass, replace

from housecall.calls.call import Call
from housecall.calls.evidence import Evidence
from housecall.conversation.activity import Activity
from housecall.conversation.chat import Chat
from housecall.conversation.performer import Performer, Scene
from housecall.conversation.session import Held, Sessions
from housecall.conversation.shortcuts import LearnedPhrases, Routines
from housecall.conversation.turn import Request, SentenceSink, Turn
from housecall.errors import HousecallError
from housecall.guard.guard import Cleared, Guard, Refused
from housecall.languages.language import Language, Phrase, phrase
from housecall.models.server import ModelFault
from housecall.settings.functions import RoutineSettings
from housecall.understanding import meaning
from housecall.understanding.meaning import Context, Reading
from housecall.understanding.model_caller import ModelCaller
from housecall.understanding.rules import Rules

log = logging.getLogger(__name__)
LONGEST_TEXT = 500


@dataclass(frozen=True, slots=True)
class Understanding:
    """The ways in which a sentence can be taken. Those that are switched off are None."""

    rules: Rules
    rules_act: bool  # if not, they only gather what a model's calls are held against
    routines: Routines
    learned: LearnedPhrases
    caller: ModelCaller | None
    chat: Chat | None


class Assistant:
    def __init__(
        self, understanding: Understanding, guard: Guard, performer: Performer, language: Language, area: str | None
    ) -> None:
        self.language = language
        self.area = area
        self.activity = Activity()
        self.sessions = Sessions()
        self.watchers: list[Callable[[Turn], None]] = []
        self.understanding = understanding
        self._guard = guard
        self._performer = performer

    def vocabulary(self) -> list[str]:
        return self.understanding.rules.vocabulary()

    def is_complete(self, text: str) -> bool:
        return len(text) <= LONGEST_TEXT and self.understanding.rules.is_complete(text, self.area)

    def routine_faults(self) -> list[str]:
        """The steps that would not run in the home as it is now."""
        faults = []
        for routine in self.understanding.routines.all:
            calls, misses = self.understanding.routines.calls(routine, self.area)
            refusals = [
                one.reason for one in self._guard.check(calls, self.area, Evidence()) if isinstance(one, Refused)
            ]
            faults += [f'"{routine.phrases[0]}": {self.language.say(reason)}' for reason in (*misses, *refusals)]
        return faults

    async def answer(self, request: Request, on_sentence: SentenceSink | None = None) -> Turn:
        """Every request gets a reply, whatever goes wrong. Its sentences go to `on_sentence` as they are ready."""
        turn, session = Turn(request), self.sessions.of(request.conversation)
        sentences: list[str] = []

        def say(what: Phrase | str) -> None:
            sentences.append(self.language.join([self.language.say(what)]))
            if on_sentence:
                on_sentence(sentences[-1])

        async with session.one_at_a_time:
            with self.activity.doing("thinking"):
                session.age(self.sessions.clock())
                scene = Scene(turn, session, request.area or self.area, say, follows_action=session.just_acted)
                held, session.held, session.just_acted = session.held, None, False
                try:
                    with _timed(turn, "total"):
                        await self._serve(scene, held)
                    self._performer.conclude(scene)
                except Exception:
                    log.exception("A turn failed")
                    session.held = None
                    say(phrase("turn.failed"))
                session.last_turn = self.sessions.clock()
                turn.reply = self.language.join(sentences)
                turn.expects_answer = turn.route != "chat" and any(text.endswith(("?", "？")) for text in sentences)
                for watcher in self.watchers:
                    watcher(turn)
        return turn

    async def _serve(self, scene: Scene, held: Held | None) -> None:
        turn, text = scene.turn, scene.turn.request.text.strip()
        if not text or len(text) > LONGEST_TEXT:
            return scene.say(phrase("turn.too_long", limit=LONGEST_TEXT) if text else phrase("turn.heard_nothing"))
        with _timed(turn, "rules"):
            reading = self.understanding.rules.read(text, scene.area, scene.session.context)
        turn.explanation += reading.explanation
        scene.session.context = reading.context
        turn.route = "rules"
        match reading.meaning:
            case meaning.Answer(yes=True) if held:
                await self._confirm(scene, held)
            case meaning.Answer() | meaning.Cancel() | meaning.Undo() if held:
                scene.session.context = Context()
                scene.say(phrase("turn.dropped"))
            case _ if routine := self.understanding.routines.find(text):
                await self._run_routine(scene, routine)
            case meaning.Undo():
                await self._performer.undo(scene)
            case meaning.Cancel():
                scene.say(phrase("turn.okay"))
            case meaning.Answer() if not scene.session.history:
                turn.route = "none"
                scene.say(phrase("turn.nothing_asked"))
            case _:
                await self._by_rules_or_model(scene, reading)
        return None

    async def _by_rules_or_model(self, scene: Scene, reading: Reading) -> None:
        if not self.understanding.rules_act:
            return await self._by_model(scene, reading, worth_a_pass=bool(reading.evidence.plausible))
        match reading.meaning:
            case meaning.Act(calls, corrects, remark):
                if corrects and scene.follows_action:
                    await self._performer.correct(scene, calls, reading.evidence)
                else:
                    await self._run(scene, calls, reading.evidence)
                if remark:
                    scene.say(remark)
            case meaning.Ask(question):
                scene.say(question)
            case _ if learned := self.understanding.learned.find(scene.turn.request.text):
                scene.turn.explanation.append("a learned phrase")
                self._remember(scene, learned)
                await self._run(scene, learned, reading.evidence)
            case meaning.Decline(reason):
                scene.turn.route = "none"
                scene.say(reason)
            case other:
                await self._by_model(scene, reading, worth_a_pass=isinstance(other, meaning.Unsure))
        return None

    async def _by_model(self, scene: Scene, reading: Reading, worth_a_pass: bool) -> None:
        turn, caller, chat = scene.turn, self.understanding.caller, self.understanding.chat
        miss = _miss(reading)
        turn.route = "none"
        if isinstance(reading.meaning, meaning.Act):  # with the rules off, their calls are not what "it" means
            self._remember(scene, ())
        try:
            if caller and worth_a_pass:
                with _timed(turn, "model"):
                    calls = await caller.calls(turn.request.text, scene.area, reading.evidence)
                turn.explanation.append(f"model: {[call.as_json() for call in calls] or 'no call'}")
                if calls:
                    turn.route = "model"
                    self._remember(scene, await self._run(scene, calls, reading.evidence))
                    return
            if chat is None or isinstance(reading.meaning, meaning.Decline):
                scene.say(miss or phrase("turn.no_chat"))
                return
            with _timed(turn, "chat"):
                async with aclosing(chat.reply(turn.request.text, scene.session.history)) as sentences:
                    async for sentence in sentences:
                        turn.route = "chat"
                        scene.say(sentence)
        except ModelFault as fault:
            if miss and turn.route == "none":
                scene.say(miss)
            scene.say(fault.reason)

    async def _run(self, scene: Scene, calls: Sequence[Call], evidence: Evidence) -> list[Call]:
        """Returns the calls that the guard let through."""
        verdicts = self._guard.check(calls, scene.area, evidence)
        if any(isinstance(one, Refused) and one.reason.key == "refusal.unknown_level" for one in verdicts):
            await self._performer.look_up(evidence.devices)
            verdicts = self._guard.check(calls, scene.area, evidence)
        with _timed(scene.turn, "devices"):
            await self._performer.perform(scene, verdicts)
        return [verdict.call for verdict in verdicts if isinstance(verdict, Cleared)]

    async def _run_routine(self, scene: Scene, routine: RoutineSettings) -> None:
        scene.turn.explanation.append(f'the routine "{routine.phrases[0]}"')
        calls, misses = self.understanding.routines.calls(routine, scene.area)
        told: list[Phrase | str] = [*misses]
        quiet = replace(scene, say=told.append, troubled=bool(misses))
        await self._run(quiet, calls, Evidence())
        scene.session.context = Context()
        # The routine's own reply must not cover up a failure.
        if routine.reply and not quiet.troubled:
            told = [routine.reply, *quiet.answers]
        for sentence in told:
            scene.say(sentence)

    async def _confirm(self, scene: Scene, held: Held) -> None:
        await self._performer.confirm(scene, held)
        calls = [one.call for one in held.cleared]
        self._remember(scene, calls)
        if held.is_whole_turn and any(one.guessed for one in held.cleared):
            try:
                await self.understanding.learned.learn(held.text, calls)
            except HousecallError as error:
                log.warning("The phrase was not learned: %s", error)

    def _remember(self, scene: Scene, calls: Sequence[Call]) -> None:
        scene.session.context = Context(calls=tuple(calls))


def _miss(reading: Reading) -> Phrase | None:
    """What to say if no model helps. None for plain talk."""
    match reading.meaning:
        case meaning.Unsure(miss) | meaning.Decline(miss):
            return miss
        case meaning.Chat():
            return None
        case _:
            return phrase("refusal.not_understood")


@contextmanager
def _timed(turn: Turn, stage: str) -> Iterator[None]:
    started = time.perf_counter()
    try:
        yield
    finally:
        turn.stage_ms[stage] = round((time.perf_counter() - started) * 1000, 2)
