"""A sentence that the parser leaves to the models: the function-calling one, and failing a call, chat."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import aclosing, suppress
from dataclasses import dataclass, replace

from housecall.calls.call import Call
from housecall.calls.evidence import Evidence
from housecall.conversation.by_model.chat import Chat
from housecall.conversation.by_model.tool_loop import ToolLoop
from housecall.conversation.execution.executor import CallExecutor
from housecall.conversation.turn_state import TurnState
from housecall.languages.language import Phrase, phrase
from housecall.models.server import ModelFault
from housecall.understanding import meaning
from housecall.understanding.meaning import Reading
from housecall.understanding.model.caller import ModelCaller


@dataclass(frozen=True, slots=True)
class ModelRoute:
    caller: ModelCaller | None
    chat: Chat | None
    executor: CallExecutor
    fetch_tools: Sequence[Callable[[], Awaitable[None]]]

    async def take(self, state: TurnState, reading: Reading, worth_a_pass: bool) -> list[Call] | None:
        """The calls that the guard let by, or None if the model made none."""
        turn, miss = state.turn, _miss(reading)
        turn.route = "none"
        try:
            evidence = await self._with_tools(state, reading)
            if (worth_a_pass or evidence.tools) and (calls := await self._loop(state, evidence)) is not None:
                return calls
            if self.chat and not isinstance(reading.meaning, meaning.Decline):
                await self._talk(state, self.chat)
            else:
                state.say(miss or phrase("turn.no_chat"))
        except ModelFault as fault:
            if miss and turn.route == "none":
                state.say(miss)
            state.say(fault.reason)
        return None

    async def take_the_rest(self, state: TurnState, reading: Reading) -> bool:
        """For the second half of "dim the lights and save a note"."""
        evidence = await self._with_tools(state, replace(reading, evidence=Evidence(veto="the rest has been done")))
        done = {call.name for call in (*state.turn.calls, *(held.call for held in state.left.held))}
        tools = {name: permission for name, permission in evidence.tools.items() if name not in done}
        evidence = replace(evidence, tools=tools)
        with suppress(ModelFault):
            return bool(evidence.tools) and await self._loop(state, evidence) is not None
        return False

    async def look_ups_for(self, *parts: str) -> Evidence:
        await self.gather_tools()
        return self.caller.wanted.only_reading(*parts) if self.caller else Evidence()

    async def gather_tools(self) -> None:
        await asyncio.gather(*(fetch() for fetch in self.fetch_tools))

    async def _with_tools(self, state: TurnState, reading: Reading) -> Evidence:
        if self.caller is None:
            return reading.evidence
        await self.gather_tools()
        return self.caller.wanted.evidence(state.turn.request.text, reading)

    async def _loop(self, state: TurnState, evidence: Evidence) -> list[Call] | None:
        if self.caller is None:
            return None
        if self.chat:
            self.chat.stop_reading()
        return await ToolLoop(self.caller, self.executor).run(state, evidence)

    async def _talk(self, state: TurnState, chat: Chat) -> None:
        with state.turn.timing("chat"):
            async with aclosing(chat.reply(state.turn.request.text, state.session.history)) as sentences:
                async for sentence in sentences:
                    state.turn.route, state.left.was_chat = "chat", True
                    state.say(sentence)


def _miss(reading: Reading) -> Phrase | None:
    """What to say if no model helps. None for plain talk."""
    match reading.meaning:
        case meaning.Unsure(miss) | meaning.Decline(miss):
            return miss
        case meaning.Talk() | meaning.Hesitation():
            return None
        case _:
            return phrase("refusal.not_understood")
