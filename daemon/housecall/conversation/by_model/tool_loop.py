"""The model calls, its results go back to it, and it calls again or leaves them to be told."""

import logging
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace

from housecall.calls.call import Call
from housecall.calls.evidence import Evidence, Leave
from housecall.conversation.performing.performer import Performer
from housecall.conversation.scene import Scene
from housecall.guard.grounding import is_in_words
from housecall.models.server import ModelFault
from housecall.understanding.model.caller import ModelCaller
from housecall.understanding.model.prompts import Step

log = logging.getLogger(__name__)
MOST_STEPS = 4
TIME_LIMIT_S = 45  # from the first request to the model; no later step starts or acts after it


@dataclass(frozen=True, slots=True)
class ToolLoop:
    caller: ModelCaller
    performer: Performer

    async def run(self, scene: Scene, evidence: Evidence) -> list[Call] | None:
        """The first step's calls that the guard let by, or None if the model made none. Raises `ModelFault`."""
        deadline = time.monotonic() + TIME_LIMIT_S
        if not (calls := await self._ask(scene, evidence, [])):
            return None
        scene.turn.route = "model"
        first, steps = calls, list[Step]()
        known = len(scene.findings)
        let_by = await self.performer.act(scene, calls, evidence)
        while not scene.left.held and len(steps) + 1 < MOST_STEPS and time.monotonic() < deadline:
            found, known = scene.findings[known:], len(scene.findings)
            if not any(finding.result.informs for finding in found):
                break
            steps.append(Step(calls, found))
            try:
                proposed = await self._ask(scene, evidence, steps)
            except ModelFault:
                break  # what was found is still told
            later = _after_data(evidence, first, proposed)
            calls = [call for call in proposed if _may_follow(call, steps, later)]
            scene.turn.explanation += [f"loop: dropped {call.name}" for call in proposed if call not in calls]
            if not calls or time.monotonic() > deadline:
                break
            await self.performer.act(scene, calls, later)
        return let_by

    async def look_up(self, scene: Scene, evidence: Evidence) -> None:
        """The first step for an order with a condition: the order itself is neither offered nor taken."""
        calls = await self._ask(scene, evidence, [])
        scene.turn.route = "model"
        await self.performer.act(scene, [call for call in calls if call.name in evidence.tools], evidence)

    async def depending(self, scene: Scene, order: Evidence) -> list[Call]:
        """The second: the order's calls, for the guard to hold against its words, if the model finds cause for them."""
        step = Step([finding.call for finding in scene.findings], [*scene.findings], decides=True)
        calls = await self._ask(scene, order, [step])
        scene.turn.route = "model"
        return [call for call in calls if call.name in order.stated]

    async def _ask(self, scene: Scene, evidence: Evidence, steps: Sequence[Step]) -> list[Call]:
        with scene.turn.timing("model"):
            calls = await self.caller.calls(scene.turn.request.text, scene.area, evidence, steps)
        scene.turn.explanation.append(f"model: {[call.as_json() for call in calls] or 'no call'}")
        return calls


def _after_data(evidence: Evidence, first: Sequence[Call], proposed: Sequence[Call]) -> Evidence:
    """A model that has read data may be acting for its author. Only what came before the data is trusted."""
    tools = {name: Leave.AS_SAID if leave is Leave.FREE else Leave.ASK for name, leave in evidence.tools.items()}
    nested = {call.name for call in proposed if "{" in repr([*call.arguments.values()])}  # its keys could carry data
    tools |= dict.fromkeys(nested & tools.keys(), Leave.ASK)
    words = " ".join([evidence.words, *(str(value) for call in first for value in call.arguments.values())])
    return replace(evidence, tools=tools, words=words)


def _may_follow(call: Call, steps: Sequence[Step], evidence: Evidence) -> bool:
    """Nothing that the words do not ask for is so much as proposed, and nothing is changed twice."""
    before = [made for step in steps for made in step.calls if made.name == call.name]
    if not before:
        return call.name in evidence.tools or call.name in evidence.stated
    only_reads = evidence.tools.get(call.name) is Leave.AS_SAID
    return only_reads and call not in before and is_in_words(call.arguments, evidence)
