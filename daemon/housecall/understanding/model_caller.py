"""Asks the function-calling model what a sentence calls for."""

from contextlib import aclosing

from housecall.calls.call import Call, Origin
from housecall.calls.evidence import Evidence
from housecall.functions.catalog import Catalog
from housecall.languages.language import Language
from housecall.models.server import Message, Model, Prompt, ToolCall
from housecall.understanding.model_replies import calls_in
from housecall_devices.home import Home


class ModelCaller:
    def __init__(self, model: Model, home: Home, catalog: Catalog, language: Language) -> None:
        self._model = model
        self._catalog = catalog

    async def warm_up(self) -> None:
        await self._model.load()

    async def calls(self, text: str, area: str | None, evidence: Evidence) -> list[Call]:
        tools = [self._catalog[name].tool() for name in sorted(evidence.plausible)]
        made: list[ToolCall] = []
        written = ""
        async with aclosing(self._model.stream(Prompt([Message("user", text)], 200, tools=tools))) as pieces:
            async for piece in pieces:
                made += piece.calls
                written += piece.text
        return [Call(call.name, call.arguments, Origin.MODEL) for call in made or calls_in(written)]
