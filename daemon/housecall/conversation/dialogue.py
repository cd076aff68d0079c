"""Carries out what was decided for a sentence."""

import logging
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field, replace

from housecall.calls.call import Call, Origin
from housecall.calls.evidence import Evidence
from housecall.calls.tool import Tool
from housecall.conversation.by_model.chat import Chat
from housecall.conversation.by_model.findings import tell_findings
from housecall.conversation.by_model.route import ModelRoute
from housecall.conversation.conditions import ConditionChecker
from housecall.conversation.deciding import Action, Decider, Decision, amended
from housecall.conversation.disambiguation import disambiguate
from housecall.conversation.execution.executor import CallExecutor
from housecall.conversation.turn_state import TurnState
from housecall.errors import HousecallError
from housecall.functions.catalog import Catalog
from housecall.functions.user_functions import UserFunction
from housecall.languages.language import Phrase, SpeakersLanguage, phrase
from housecall.understanding.meaning import LONGEST_TEXT, Act, Answer, Conditional, Context, Reading, Undo, Unsure
from housecall.understanding.model.caller import ModelCaller

log = logging.getLogger(__name__)
LONGEST_WAIT_S = 15  # behind slow turns; by then nobody expects the command


@dataclass(frozen=True, slots=True)
class Dialogue:
    decider: Decider
    caller: ModelCaller | None
    chat: Chat | None
    executor: CallExecutor
    fetch_tools: list[Callable[[], Awaitable[None]]] = field(default_factory=list)  # before tools are looked for

    @property
    def catalog(self) -> Catalog:
        return self.decider.interpreter.catalog

    async def serve(self, state: TurnState) -> None:
        request = state.turn.request
        if request.calls:
            await self._take_calls(state, request.calls)
        elif not request.text.strip():
            state.say(phrase("turn.heard_nothing"))
        elif len(request.text) > LONGEST_TEXT:
            state.say(phrase("turn.too_long", limit=LONGEST_TEXT))
        elif time.monotonic() - request.arrived > LONGEST_WAIT_S:
            state.say(phrase("turn.too_late"))
        elif disambiguate(state):
            await self._take_sentence(state)
            self.executor.conclude(state)

    def routine_faults(self, area: str | None) -> list[tuple[str, Phrase]]:
        """Each routine with a step that would not run in the home as it is now, and why."""
        faults = []
        for routine in self.decider.routines.all:
            calls, misses = self.decider.routine_calls(routine, area)
            calls = [call for call in calls if call.name in self.catalog]  # MCP servers add the others later
            faults += [(routine.phrases[0], why) for why in (*misses, *self.executor.objections(calls, area))]
        return faults

    async def _take_calls(self, state: TurnState, calls: Sequence[Call]) -> None:
        await self.executor.act(state, calls, Evidence())
        if state.left.held and calls[0].origin is Origin.MCP:  # an agent must not be the one to say yes
            state.left.held, state.turn.missed = (), True
            state.say(phrase("mcp.needs_a_person"))
        state.turn.found = [each.result.data for each in state.findings if each.result.data and each.result.informs]
        await tell_findings(state, self.chat, None)
        self.executor.conclude(state)

    async def _take_sentence(self, state: TurnState) -> None:
        turn, session, text = state.turn, state.session, state.turn.request.text
        context = session.context if state.before.held else replace(session.context, asked=None)
        with turn.timing("rules"):
            decision = self.decider.decide(text, state.area, context, state.before)
        reading = decision.reading
        SpeakersLanguage.spoken.set(reading.language)
        turn.explanation += reading.explanation
        turn.route = "rules"
        asked = context.asked if decision.action in (Action.CONFIRM, Action.DROP, Action.ASK_AGAIN) else None
        session.context = reading.context
        await self._execute(state, decision)
        await tell_findings(state, self.chat, asked or text)
        session.context = replace(session.context, language=reading.language)
        if state.left.held:
            session.context = replace(session.context, asked=asked or text)
        if self.chat and not state.left.was_chat and turn.stage_ms.keys() & {"model", "chat"}:
            self.chat.read_again(session.history)

    async def _execute(self, state: TurnState, decision: Decision) -> None:
        before, reading = state.before, decision.reading
        match decision.action, reading.meaning:
            case Action.CONFIRM, _ if state.turn.request.arrived >= before.ended:
                await self._confirm(state)
            case Action.CONFIRM | Action.ASK_AGAIN, _:  # that yes was sent before the question was put
                state.left.held, state.left.teaches = before.held, before.teaches
            case Action.REPEAT, _:
                state.left = replace(before, held=())  # so that "no, the other one" can still follow
                state.say(state.session.last_reply or phrase("turn.nothing_said"))
            case Action.DROP, meaning:
                state.session.context = Context()
                state.say(phrase("turn.dropped"))
                if before.executed and isinstance(meaning, Undo):
                    await self.executor.undo(state)
            case Action.SILENCE, Act(calls):
                await self.executor.act(replace(state, say=lambda _: None), calls, Evidence())
                state.session.context = Context()
                state.say(phrase("schedule.only_stopped"))
            case Action.UNDO, _:
                await self.executor.undo(state)
                await self._unlearn(state)
            case Action.SAY, meaning if decision.reply:
                state.turn.route = "none" if isinstance(meaning, Answer) else "rules"
                state.say(decision.reply)
            case Action.ROUTINE, Act() as routine:
                await self._run_routine(state, routine)
            case Action.ACT, Act() as act:
                await self._act(state, amended(act, state.turn.request.amends), reading)
            case Action.CHECK, Conditional() as conditional:
                await ConditionChecker(self._models, self.catalog).take(state, conditional)
            case _:
                await self._by_model(state, reading)

    async def _act(self, state: TurnState, act: Act, reading: Reading) -> None:
        if not act.calls:
            state.say(phrase("turn.okay"))
        await self.executor.act(state, act.calls, reading.evidence, corrects=act.corrects)
        if act.corrects:
            await self._unlearn(state)
        if act.remark and not await self._models.take_the_rest(state, reading):
            state.say(act.remark)
        if reading.evidence.is_doubtful and reading.why != "guess":  # a hint stays one, whatever was said to it once
            state.left.teaches = self._stands_alone(state, reading)

    async def _by_model(self, state: TurnState, reading: Reading) -> None:
        is_unsure = isinstance(reading.meaning, Unsure)
        if isinstance(reading.meaning, Act):  # with the parser off, its calls are not what "it" means
            _remember(state, ())
        worth_a_pass = is_unsure if self.decider.parser_acts else bool(reading.evidence.plausible)
        if (calls := await self._models.take(state, reading, worth_a_pass)) is not None:
            _remember(state, calls)
            state.left.teaches = self._stands_alone(state, reading)
        state.turn.missed |= is_unsure and state.turn.route == "chat"

    @property
    def _models(self) -> ModelRoute:
        return ModelRoute(self.caller, self.chat, self.executor, self.fetch_tools)

    async def _run_routine(self, state: TurnState, routine: Act) -> None:
        if any(call.name not in self.catalog for call in routine.calls):
            await self._models.gather_tools()
        told: list[Phrase | str] = [routine.remark] if routine.remark else []
        quiet = replace(state, say=told.append, is_incomplete=bool(told))
        await self.executor.act(quiet, routine.calls, Evidence())
        state.session.context = Context()
        if routine.reply and not quiet.is_incomplete:  # its own reply must not cover up a failure
            told = [routine.reply, *quiet.answers]
        for sentence in told:
            state.say(sentence)
        await tell_findings(state, self.chat, None)

    def _stands_alone(self, state: TurnState, reading: Reading) -> str | None:
        """The sentence, if it led to nothing but a guess, and means the same with no turn before it."""
        text, held = state.turn.request.text.strip(), state.left.held
        if state.turn.calls or not any(one.guessed for one in held) or any(one.call.is_timed for one in held):
            return None
        if any(isinstance(one.function, Tool) and not isinstance(one.function, UserFunction) for one in held):
            return None  # its arguments, such as a date, may hold only for today
        alone = self.decider.read(text, state.area, Context()).evidence
        return text if (alone.devices, alone.calls) == (reading.evidence.devices, reading.evidence.calls) else None

    async def _confirm(self, state: TurnState) -> None:
        before = state.before
        calls = await self.executor.confirm(state)
        _remember(state, calls)
        if before.teaches and not state.is_incomplete:
            try:
                await self.decider.learned.learn(before.teaches, calls)
                state.left.learned = before.teaches
            except HousecallError as error:
                log.warning("The phrase was not learned: %s", error)

    async def _unlearn(self, state: TurnState) -> None:
        """A guess that is taken back at once was not right after all."""
        if state.before.learned:
            await self.decider.learned.forget(state.before.learned)


def _remember(state: TurnState, calls: Sequence[Call]) -> None:
    state.session.context = Context(calls=tuple(calls))
