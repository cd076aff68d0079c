"""A tool made from an async method, whose name, docstring and parameters are the tool's."""

import inspect
from collections.abc import Awaitable, Callable, Mapping
from functools import cached_property
from typing import Any

from housecall.calls.function import Fields, fields_of, summary_of
from housecall.calls.tool import Asker, Result, Tool
from housecall.languages.language import Phrase, phrase

Method = Callable[..., Awaitable[Result]]


class MethodTool(Tool):
    """A first parameter called `asker` is no argument, and gets the `Asker`."""

    def __init__(self, body: Method, read_only: bool) -> None:
        super().__init__(body.__name__, summary_of(body))
        self.read_only = read_only
        self._body = body

    @cached_property
    def _takes_the_asker(self) -> bool:
        return "asker" in inspect.signature(self._body).parameters

    def fields(self) -> Fields:
        return fields_of(self._body, skip=int(self._takes_the_asker))

    async def run(self, arguments: Mapping[str, Any], asker: Asker) -> Result:
        return await (self._body(asker, **arguments) if self._takes_the_asker else self._body(**arguments))

    def describe_call(self, arguments: Mapping[str, Any]) -> Phrase:
        return phrase(f"action.{self.name}")
