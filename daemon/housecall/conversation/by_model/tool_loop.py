"""The model calls, its results go back to it, and it calls again or leaves them to be told."""

import logging
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace

from housecall.calls.call import Call
from housecall.calls.evidence import Evidence, ToolPermission
from housecall.conversation.execution.executor import CallExecutor
from housecall.conversation.turn_state import TurnState
from housecall.guard.grounding import is_in_words
from housecall.models.server import ModelFault
from housecall.understanding.model.caller import ModelCaller
from housecall.understanding.model.prompts import ModelStep

log = logging.getLogger(__name__)
MOST_STEPS = 4
TIME_LIMIT_S = 45  # from the first request to the model; no later step starts or acts after it


@dataclass(frozen=True, slots=True)
class ToolLoop:
    caller: ModelCaller
    executor: CallExecutor

    async def run(self, state: TurnState, evidence: Evidence) -> list[Call] | None:
        """The first step's calls that the guard let by, or None if the model made none. Raises `ModelFault`."""
        deadline = time.monotonic() + TIME_LIMIT_S
        if not (calls := await self._ask(state, evidence, [])):
            return None
        state.turn.route = "model"
        first, steps = calls, list[ModelStep]()
        known = len(state.findings)
        let_by = await self.executor.act(state, calls, evidence)
        while not state.left.held and len(steps) + 1 < MOST_STEPS and time.monotonic() < deadline:
            found, known = state.findings[known:], len(state.findings)
            if not any(finding.result.informs for finding in found):
                break
            steps.append(ModelStep(calls, found))
            try:
                proposed = await self._ask(state, evidence, steps)
            except ModelFault:
                break  # what was found is still told
            later = _after_data(evidence, first, proposed)
            calls = [call for call in proposed if _may_follow(call, steps, later)]
            state.turn.explanation += [f"loop: dropped {call.name}" for call in proposed if call not in calls]
            if not calls or time.monotonic() > deadline:
                break
            await self.executor.act(state, calls, later)
        return let_by

    async def look_up(self, state: TurnState, evidence: Evidence) -> None:
        """The first step for an order with a condition: the order itself is neither offered nor taken."""
        calls = await self._ask(state, evidence, [])
        state.turn.route = "model"
        await self.executor.act(state, [call for call in calls if call.name in evidence.tools], evidence)

    async def depending(self, state: TurnState, order: Evidence) -> list[Call]:
        """The second: the order's calls, for the guard to hold against its words, if the model finds cause for them."""
        step = ModelStep([finding.call for finding in state.findings], [*state.findings], decides=True)
        calls = await self._ask(state, order, [step])
        state.turn.route = "model"
        return [call for call in calls if call.name in order.stated]

    async def _ask(self, state: TurnState, evidence: Evidence, steps: Sequence[ModelStep]) -> list[Call]:
        with state.turn.timing("model"):
            calls = await self.caller.calls(state.turn.request.text, state.area, evidence, steps)
        state.turn.explanation.append(f"model: {[call.as_json() for call in calls] or 'no call'}")
        return calls


def _after_data(evidence: Evidence, first: Sequence[Call], proposed: Sequence[Call]) -> Evidence:
    """A model that has read data may be acting for its author. Only what came before the data is trusted."""
    tools = {
        name: ToolPermission.AS_SAID if permission is ToolPermission.FREE else ToolPermission.ASK
        for name, permission in evidence.tools.items()
    }
    nested = {call.name for call in proposed if "{" in repr([*call.arguments.values()])}  # its keys could carry data
    tools |= dict.fromkeys(nested & tools.keys(), ToolPermission.ASK)
    words = " ".join([evidence.words, *(str(value) for call in first for value in call.arguments.values())])
    return replace(evidence, tools=tools, words=words)


def _may_follow(call: Call, steps: Sequence[ModelStep], evidence: Evidence) -> bool:
    """Nothing that the words do not ask for is so much as proposed, and nothing is changed twice."""
    before = [made for step in steps for made in step.calls if made.name == call.name]
    if not before:
        return call.name in evidence.tools or call.name in evidence.stated
    only_reads = evidence.tools.get(call.name) is ToolPermission.AS_SAID
    return only_reads and call not in before and is_in_words(call.arguments, evidence)
