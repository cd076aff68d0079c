"""Decides who takes a sentence: an open question, a routine, the rules, the function-calling model, or chat."""

import logging
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field, replace

from housecall.calls.call import Call, Origin
from housecall.calls.evidence import Evidence
from housecall.calls.tool import Tool
from housecall.conversation.by_model.chat import Chat
from housecall.conversation.by_model.route import ModelRoute
from housecall.conversation.by_model.telling import tell_findings
from housecall.conversation.conditions import Conditions
from housecall.conversation.performing.performer import Performer
from housecall.conversation.scene import Scene
from housecall.conversation.shortcuts import LearnedPhrases, Routines
from housecall.conversation.turn import LONGEST_TEXT
from housecall.errors import HousecallError
from housecall.functions.own import OwnFunction
from housecall.languages.language import Phrase, phrase
from housecall.languages.text import tokens
from housecall.settings.functions import RoutineSettings
from housecall.understanding import meaning
from housecall.understanding.compound.joined import LOOK_UPS
from housecall.understanding.compound.provisos import Proviso, provisos_in
from housecall.understanding.meaning import Context, Reader, Reading
from housecall.understanding.model.caller import ModelCaller
from housecall.understanding.rules import Rules

log = logging.getLogger(__name__)
LONGEST_WAIT_S = 15  # behind slow turns; by then nobody expects the command
MOST_WORDS = 100  # or Chinese characters, in a request. The readers go over each many times, and hold up the loop


@dataclass(frozen=True, slots=True)
class Dialogue:
    code: str  # of the language
    rules: Rules
    rules_act: bool  # if not, they only gather what a model's calls are held against
    routines: Routines
    learned: LearnedPhrases
    caller: ModelCaller | None
    chat: Chat | None
    performer: Performer
    readers: list[Reader] = field(default_factory=list)
    fetch_tools: list[Callable[[], Awaitable[None]]] = field(default_factory=list)  # before tools are looked for

    def read(self, text: str, area: str | None, context: Context) -> Reading:
        if _is_long_talk(text):
            return Reading(meaning.Chat(), Evidence(veto="too_long"), Context(), ("too many words for a request",))
        if choice := self._choice(text, area, context):
            return choice
        readings = (reader.read(text, area, context) for reader in self.readers)
        return next(filter(None, readings), None) or self.rules.read(text, area, replace(context, note=None))

    def _choice(self, text: str, area: str | None, context: Context) -> Reading | None:
        """The reading of words that pick among an open question's choices, which comes before any other."""
        if not (context.pending and context.pending.choices) or context.note is not None or _is_long_talk(text):
            return None
        reading = self.rules.read(text, area, context)
        picks = isinstance(reading.meaning, meaning.Act) and reading.evidence.devices & set(context.pending.choices)
        return reading if picks and self.rules.read(text, area, Context()).meaning != reading.meaning else None

    def is_complete(self, text: str, area: str | None) -> bool:
        """Whether this is a whole command, with nothing plainly to come."""
        if _is_long_talk(text):
            return False
        for reader in self.readers:
            if reading := reader.read(text, area, Context()):
                return isinstance(reading.meaning, meaning.Act)
        return self.rules.is_complete(text, area)

    def provisos(self, text: str, found: meaning.Meaning) -> list[Proviso]:
        """The ways to take it as an order with a condition, in place of what was `found`."""
        if _is_long_talk(text):
            return []
        return [proviso for proviso in provisos_in(text, self.code) if _counts(proviso, found)]

    async def serve(self, scene: Scene) -> None:
        request = scene.turn.request
        if request.calls:
            await self._take_calls(scene, request.calls)
        elif not request.text.strip():
            scene.say(phrase("turn.heard_nothing"))
        elif len(request.text) > LONGEST_TEXT:
            scene.say(phrase("turn.too_long", limit=LONGEST_TEXT))
        elif time.monotonic() - request.arrived > LONGEST_WAIT_S:
            scene.say(phrase("turn.too_late"))
        else:
            await self._take_sentence(scene)
            self.performer.conclude(scene)

    async def _take_calls(self, scene: Scene, calls: Sequence[Call]) -> None:
        await self.performer.act(scene, calls, Evidence())
        if scene.left.held and calls[0].origin is Origin.MCP:  # an agent must not be the one to say yes
            scene.left.held, scene.turn.missed = (), True
            scene.say(phrase("mcp.needs_a_person"))
        scene.turn.found = [each.result.data for each in scene.findings if each.result.data and each.result.informs]
        await tell_findings(scene, self.chat, None)
        self.performer.conclude(scene)

    async def _take_sentence(self, scene: Scene) -> None:
        turn, session, text = scene.turn, scene.session, scene.turn.request.text
        with turn.timing("rules"):
            choice = self._choice(text, scene.area, session.context)
            reading = choice or self.read(text, scene.area, session.context)
        turn.explanation += reading.explanation
        turn.route = "rules"
        asked = session.context.asked if scene.before.held and isinstance(reading.meaning, meaning.Answer) else None
        session.context = reading.context
        await (self._by_rules if choice and self.rules_act else self._route)(scene, reading)
        await tell_findings(scene, self.chat, asked or text)
        if scene.left.held:
            session.context = replace(session.context, asked=asked or text)
        if self.chat and not scene.left.was_chat and turn.stage_ms.keys() & {"model", "chat"}:
            self.chat.read_again(session.history)

    def routine_faults(self, area: str | None) -> list[tuple[str, Phrase]]:
        """Each routine with a step that would not run in the home as it is now, and why."""
        faults = []
        for routine in self.routines.all:
            calls, misses = self.routines.calls(routine, area)
            calls = [call for call in calls if call.name in self.rules.catalog]  # MCP servers lend the others later
            faults += [(routine.phrases[0], why) for why in (*misses, *self.performer.objections(calls, area))]
        return faults

    async def _route(self, scene: Scene, reading: Reading) -> None:
        before = scene.before
        match reading.meaning:
            case meaning.Answer(yes=True) if before.held:
                await self._confirm(scene)
            case meaning.Answer() | meaning.Cancel() | meaning.Undo() if before.held:
                scene.session.context = Context()
                scene.say(phrase("turn.dropped"))
                if before.deeds and isinstance(reading.meaning, meaning.Undo):
                    await self.performer.undo(scene)
            case _ if routine := self.routines.find(scene.turn.request.text):
                await self._run_routine(scene, routine)
            case meaning.Undo():
                await self.performer.undo(scene)
                await self._unlearn(scene)
            case meaning.Cancel():
                scene.say(phrase("turn.okay"))
            case meaning.Answer() if not before.was_chat:
                scene.turn.route = "none"
                scene.say(phrase("turn.nothing_asked"))
            case other if await self._take_with_its_condition(scene, other):
                pass
            case _ if self.rules_act:
                await self._by_rules(scene, reading)
            case _:
                await self._by_model(scene, reading, worth_a_pass=bool(reading.evidence.plausible))

    async def _by_rules(self, scene: Scene, reading: Reading) -> None:
        match reading.meaning:
            case meaning.Act() as act:
                if not (act := _amended(act, scene.turn.request.amends)).calls:
                    scene.say(phrase("turn.okay"))
                await self.performer.act(scene, act.calls, reading.evidence, corrects=act.corrects)
                if act.corrects:
                    await self._unlearn(scene)
                if act.remark and not await self._models.take_the_rest(scene, reading):
                    scene.say(act.remark)
            case meaning.Ask(question):
                scene.say(question)
            case _ if learned := self.learned.find(scene.turn.request.text):
                scene.turn.explanation.append("a learned phrase")
                _remember(scene, await self.performer.act(scene, learned, reading.evidence))
            case other:
                await self._by_model(scene, reading, worth_a_pass=isinstance(other, meaning.Unsure))

    async def _by_model(self, scene: Scene, reading: Reading, worth_a_pass: bool) -> None:
        if isinstance(reading.meaning, meaning.Act):  # with the rules off, their calls are not what "it" means
            _remember(scene, ())
        if (calls := await self._models.take(scene, reading, worth_a_pass)) is not None:
            _remember(scene, calls)
            scene.left.teaches = self._stands_alone(scene, reading)

    async def _take_with_its_condition(self, scene: Scene, found: meaning.Meaning) -> bool:
        provisos = self.provisos(scene.turn.request.text, found)
        return bool(provisos) and await Conditions(self.rules, self._models).take(scene, provisos)

    @property
    def _models(self) -> ModelRoute:
        return ModelRoute(self.caller, self.chat, self.performer, self.fetch_tools)

    async def _run_routine(self, scene: Scene, routine: RoutineSettings) -> None:
        scene.turn.explanation.append(f'the routine "{routine.phrases[0]}"')
        calls, misses = self.routines.calls(routine, scene.area)
        if any(call.name not in self.rules.catalog for call in calls):
            await self._models.gather_tools()
        told: list[Phrase | str] = [*misses]
        quiet = replace(scene, say=told.append, troubled=bool(misses))
        await self.performer.act(quiet, calls, Evidence())
        scene.session.context = Context()
        if routine.reply and not quiet.troubled:  # its own reply must not cover up a failure
            told = [routine.reply, *quiet.answers]
        for sentence in told:
            scene.say(sentence)
        await tell_findings(scene, self.chat, None)

    def _stands_alone(self, scene: Scene, reading: Reading) -> str | None:
        """The sentence, if it led to nothing but a guess, and means the same with no turn before it."""
        text = scene.turn.request.text.strip()
        if scene.turn.calls or not any(one.guessed for one in scene.left.held):
            return None
        if any(isinstance(one.function, Tool) and not isinstance(one.function, OwnFunction) for one in scene.left.held):
            return None  # its arguments, such as a date, may hold only for today
        return (
            text if self.rules.read(text, scene.area, Context()).evidence.devices == reading.evidence.devices else None
        )

    async def _confirm(self, scene: Scene) -> None:
        before = scene.before
        if scene.turn.request.arrived < before.ended:  # it was sent before the question was put
            scene.left.held, scene.left.teaches = before.held, before.teaches
            return
        calls = await self.performer.confirm(scene)
        _remember(scene, calls)
        if before.teaches and not scene.troubled:
            try:
                await self.learned.learn(before.teaches, calls)
                scene.left.learned = before.teaches
            except HousecallError as error:
                log.warning("The phrase was not learned: %s", error)

    async def _unlearn(self, scene: Scene) -> None:
        """A guess that is taken back at once was not right after all."""
        if scene.before.learned:
            await self.learned.forget(scene.before.learned)


def _is_long_talk(text: str) -> bool:
    return len(text) > MOST_WORDS and len(tokens(text)) > MOST_WORDS


def _counts(proviso: Proviso, found: meaning.Meaning) -> bool:
    """A command that was read as one stands, unless it follows "check if"."""
    if isinstance(found, meaning.Act):
        return bool(proviso.check) or all(call.name in LOOK_UPS for call in found.calls)
    return isinstance(found, meaning.Decline | meaning.Unsure | meaning.Chat)


def _amended(act: meaning.Act, done: tuple[Call, ...]) -> meaning.Act:
    """What is left to do: the calls that were added, or else all of them in place of those done."""
    return replace(act, calls=act.calls[len(done) :]) if act.calls[: len(done)] == done else replace(act, corrects=True)


def _remember(scene: Scene, calls: Sequence[Call]) -> None:
    scene.session.context = Context(calls=tuple(calls))
