"""Asks the function-calling model what one sentence calls for. It is given no history, so nothing can leak."""

from contextlib import aclosing
from functools import cached_property

from housecall.calls.call import Call, Origin
from housecall.calls.evidence import Evidence
from housecall.functions.catalog import Catalog
from housecall.functions.questions import get_state
from housecall.languages.language import Language
from housecall.models.server import Model, Prompt, ToolCall, prime
from housecall.understanding.model.offer import Offers
from housecall.understanding.model.pairing import Pairing
from housecall.understanding.model.prompts import MOST_CALLS, Prompts
from housecall.understanding.model.replies import calls_in
from housecall.understanding.model.tidying import Tidier
from housecall_devices.home import Home


class ModelCaller:
    def __init__(self, model: Model, home: Home, catalog: Catalog, language: Language) -> None:
        self._model = model
        self._catalog = catalog
        self._language = language
        self._offers = Offers(home, catalog)
        self._pairing = Pairing(catalog, self._offers)

    @cached_property
    def _prompts(self) -> Prompts:
        return Prompts(self._language)

    async def warm_up(self) -> None:
        await prime(self._model, self._prompts.make(await self._model.calling(), "?", [], Evidence()))

    async def calls(self, text: str, area: str | None, evidence: Evidence) -> list[Call]:
        """Every call in the reply, for the guard to judge. Raises `ModelFault`."""
        if not (offer := self._offers.for_sentence(text, area, evidence)):
            return []
        made = await self._ask(self._prompts.make(await self._model.calling(), text, offer, evidence))
        if evidence.stated == {get_state.name}:  # a question is answered, whatever the model made of it
            made = [call for call in made if call.name == get_state.name] or [ToolCall(get_state.name, {})]
        tidier = Tidier(self._offers, self._prompts.blanks, text, area, evidence)
        calls: list[Call] = []
        for name, arguments in ((call.name, dict(call.arguments)) for call in made):
            if function := self._catalog.get(name):
                tidy = tidier.question if function is get_state else tidier.tidy
                arguments = tidy(self._offers.of(function, area, evidence), arguments)
            if (call := Call(name, arguments, Origin.MODEL)) not in calls:  # a stutter must not turn a servo twice
                calls.append(call)
        return [] if self._pairing.is_mixed_up(calls, area, evidence) else calls[:MOST_CALLS]

    async def _ask(self, prompt: Prompt) -> list[ToolCall]:
        made: list[ToolCall] = []
        written = ""
        async with aclosing(self._model.stream(prompt)) as pieces:
            async for piece in pieces:
                made += piece.calls
                written += piece.text
        return made or calls_in(written)
