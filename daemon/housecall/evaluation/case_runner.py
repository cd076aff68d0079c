"""Takes a case through the daemon's own dialogue, model caller and guard, with stand-ins for all that would act."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from housecall.calls.call import Call
from housecall.conversation.assistant import Assistant
from housecall.conversation.execution.executor import CallExecutor
from housecall.conversation.session import CarryOver, Session
from housecall.conversation.turn import Request, Turn
from housecall.conversation.turn_state import TurnState
from housecall.evaluation.cases import Case
from housecall.evaluation.effects import EffectComparer
from housecall.evaluation.recorder import ModelExchange, RecordingModel
from housecall.evaluation.stand_ins import stand_in_function
from housecall.functions.device_function import plain
from housecall.guard.guard import Guard
from housecall.models.server import Model
from housecall.understanding.meaning import Context
from housecall.understanding.model.caller import ModelCaller
from housecall_devices.switchboard import Switchboard


@dataclass(frozen=True, slots=True)
class CaseResult:
    exchanges: list[ModelExchange]  # empty if the model was not asked
    done: list[Call]  # what would have run
    proposed: list[Call]  # guesses that the user would have been asked about

    @property
    def answered(self) -> list[Call]:
        """The model's calls as it wrote them."""
        return [Call(call.name, call.arguments) for exchange in self.exchanges for call in exchange.calls]


class CaseRunner:
    def __init__(self, assistant: Assistant, stand_ins: Switchboard) -> None:
        self.home, self.language, self.area = stand_ins.home, assistant.language, assistant.area
        self.parser_acts = assistant.dialogue.decider.parser_acts
        self.catalog = {name: stand_in_function(real, self._canned) for name, real in assistant.catalog.items()}
        self._guard = Guard(self.home, self.catalog)
        self._rooms = sorted({*self.home.rooms, *filter(None, [self.area])})
        self._recorder = RecordingModel()
        self._caller = ModelCaller(self._recorder, self.home, self.catalog, self.language)
        executor = CallExecutor(self._guard, stand_ins, self.language, None)
        self._dialogue = replace(assistant.dialogue, executor=executor, chat=None, caller=None)
        self._case = Case(text="?", calls=())

    async def warm_up(self, model: Model) -> None:
        """Raises `ModelFault`."""
        self._recorder.model = model
        await self._caller.warm_up()

    async def play(self, case: Case, model: Model | None, parser_acts: bool) -> CaseResult:
        self._case, self._recorder.exchanges = case, []
        if model:
            self._recorder.model = model
        state = TurnState(Turn(Request(case.text)), Session(), case.area or self.area, lambda _: None, CarryOver())
        decider = replace(self._dialogue.decider, parser_acts=parser_acts)
        await replace(self._dialogue, caller=self._caller if model else None, decider=decider).serve(state)
        return CaseResult(self._recorder.exchanges, state.turn.calls, [held.call for held in state.left.held])

    def comparer(self, case: Case) -> EffectComparer:
        here = case.area or self.area
        evidence = self._dialogue.decider.read(case.text, here, Context()).evidence
        return EffectComparer(self._guard, self.catalog, self._rooms, case, here, evidence)

    def _canned(self, name: str, arguments: Mapping[str, Any]) -> str | None:
        """The result of the wanted call that is most like this one."""
        given = {plain(str(value)) for value in arguments.values()}
        alike = [call for call in self._case.calls + self._case.then if call.name == name]
        alike.sort(key=lambda call: -sum(plain(str(value)) in given for value in call.arguments.values()))
        return alike[0].result if alike else None
