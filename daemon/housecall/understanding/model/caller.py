"""Asks the function-calling model what one sentence calls for. It is given no history, so nothing can leak."""

from collections.abc import Sequence
from contextlib import aclosing, suppress
from functools import cached_property

from housecall.calls.call import Call, Origin
from housecall.calls.evidence import Evidence
from housecall.calls.function import BadArgument
from housecall.calls.refusal import Refusal
from housecall.calls.tool import Tool
from housecall.functions.catalog import Catalog
from housecall.functions.questions import get_state
from housecall.functions.user_functions import UserFunction
from housecall.guard.grounding import was_said
from housecall.languages.language import Language
from housecall.models.server import ChatMessage, Model, ModelFault, Prompt, ToolCall, prime
from housecall.understanding.model.arguments import ArgumentCleaner
from housecall.understanding.model.offer import Offers
from housecall.understanding.model.pairing import PairingCheck
from housecall.understanding.model.prompts import MOST_CALLS, ModelStep, Prompts
from housecall.understanding.model.replies import calls_in
from housecall.understanding.model.wanted import WantedTools
from housecall_devices.home import Home

_LONGEST_PREAMBLE = 160  # characters of prose, after which a model that has its results is taken to be answering


class ModelCaller:
    def __init__(self, model: Model, home: Home, catalog: Catalog, language: Language) -> None:
        self.wanted = WantedTools(catalog)
        self._model = model
        self._catalog = catalog
        self._language = language
        self._offers = Offers(home, catalog)
        self._pairing = PairingCheck(catalog, self._offers)

    @cached_property
    def _prompts(self) -> Prompts:
        return Prompts(self._language)

    async def warm_up(self) -> None:
        await prime(self._model, self._prompts.make(await self._model.calling(), "?", [], Evidence()))

    async def opening(self) -> list[ChatMessage]:
        """What every prompt starts with."""
        return self._prompts.opening(await self._model.calling())

    async def calls(
        self, text: str, area: str | None, evidence: Evidence, steps: Sequence[ModelStep] = ()
    ) -> list[Call]:
        """Every call in the reply, for the guard to judge. `steps` are this turn's so far. Raises `ModelFault`."""
        if not (offer := self._offers.for_sentence(text, area, evidence)):
            return []
        calling = await self._model.calling()

        async def ask(steps: Sequence[ModelStep]) -> list[Call]:
            made = await self._ask(self._prompts.make(calling, text, offer, evidence, steps), may_be_done=bool(steps))
            return self._cleaned(made, text, area, evidence)

        calls = await ask(steps)
        faults = [self._fault(call, evidence) for call in calls]
        if any(faults):
            with suppress(ModelFault):
                again = await ask([*steps, self._prompts.rejection(calls, faults)])
                mended = (call for call in again if call not in calls and not self._fault(call, evidence))
                calls = [next(mended, call) if fault else call for call, fault in zip(calls, faults, strict=True)]
        return [] if self._pairing.is_mixed_up(calls, area, evidence) else calls

    def _cleaned(self, made: list[ToolCall], text: str, area: str | None, evidence: Evidence) -> list[Call]:
        if evidence.stated == {get_state.name}:  # a question is answered, whatever the model made of it
            asked = [call for call in made if call.name == get_state.name or call.name in evidence.tools]
            made = asked or [ToolCall(get_state.name, {})]
        cleaner = ArgumentCleaner(self._offers, self._prompts.blanks, text, area, evidence)
        calls: list[Call] = []
        for name, arguments in ((call.name, dict(call.arguments)) for call in made):
            if function := self._catalog.get(name):
                is_wanted = name in evidence.tools or name in evidence.plausible or isinstance(function, UserFunction)
                if isinstance(function, Tool) and not is_wanted:
                    continue
                clean = cleaner.question if function is get_state else cleaner.cleaned
                arguments = clean(self._offers.of(function, area, evidence), arguments)
            if (call := Call(name, arguments, Origin.MODEL)) not in calls:  # a stutter must not turn a servo twice
                calls.append(call)
        return calls[:MOST_CALLS]

    def _fault(self, call: Call, evidence: Evidence) -> str | None:
        """What a model could mend. A number out of range that the user said is not the model's fault."""
        if call.name not in self._catalog:
            return self._language.say(Refusal("unknown_function").reason)
        try:
            self._catalog[call.name].validate(call.arguments)
        except BadArgument as bad:
            if bad.reason.key != "refusal.out_of_range" or not was_said(call.arguments[bad.argument], evidence):
                return f"{bad.argument}: {self._language.say(bad.reason)} {bad.detail}".strip()
        except Refusal as refusal:
            return self._language.say(refusal.reason)
        return None

    async def _ask(self, prompt: Prompt, may_be_done: bool) -> list[ToolCall]:
        made: list[ToolCall] = []
        written = ""
        async with aclosing(self._model.stream(prompt)) as pieces:
            async for piece in pieces:
                made += piece.calls
                written += piece.text
                if may_be_done and len(written) > _LONGEST_PREAMBLE and "{" not in written:
                    break
        return made or calls_in(written)
