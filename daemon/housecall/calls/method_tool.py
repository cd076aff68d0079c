"""A tool made from an async method, whose name, docstring and parameters are the tool's."""

from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from housecall.calls.function import Fields, fields_of, summary_of
from housecall.calls.refusal import Refusal
from housecall.calls.tool import Asker, Result, Tool
from housecall.languages.language import Phrase, phrase


class MethodTool(Tool):
    def __init__(self, body: Callable[..., Awaitable[Result]], read_only: bool) -> None:
        super().__init__(body.__name__, summary_of(body))
        self.read_only = read_only
        self._body = body

    def fields(self) -> Fields:
        return fields_of(self._body, skip=0)

    async def run(self, arguments: Mapping[str, Any], asker: Asker) -> Result:
        try:
            return await self._body(**arguments)
        except Refusal as refusal:
            return Result(refusal.reason, failed=True)

    def describe_call(self, arguments: Mapping[str, Any]) -> Phrase:
        return phrase(f"action.{self.name}")
