"""Tools for tests of the loop."""

from contextlib import asynccontextmanager

import pytest

from housecall.calls.tool import Result, Tool


class Probe(Tool):
    """Offered when `cue` is said. `result` is a `Result`, or an async function of the arguments."""

    def __init__(self, name, result=None, cue="", read_only=True, needs_yes=False, **fields):
        super().__init__(name, f"{name.replace('_', ' ').capitalize()}.")
        self.result = result or Result("Done.")
        self.cue, self.read_only, self.needs_yes, self._fields = cue, read_only, needs_yes, fields
        self.runs = []

    def fields(self):
        return {name: (kind, ...) for name, kind in self._fields.items()}

    def could_serve(self, text):
        return bool(self.cue) and self.cue in text.lower()

    async def run(self, arguments, asker):
        self.runs.append(dict(arguments))
        return await self.result(**arguments) if callable(self.result) else self.result


@pytest.fixture
def with_tools(talking, fake_ollama, monkeypatch):
    """Like `talking`, with both models on the fake Ollama and these tools in the catalog."""
    from housecall.app import assembly

    @asynccontextmanager
    async def talk(*tools, more="", calling="tools"):
        catalog_of = assembly.catalog_of
        monkeypatch.setattr(assembly, "catalog_of", lambda s: {**catalog_of(s), **{tool.name: tool for tool in tools}})
        async with talking(f'model.calling = "{calling}"\nchat.enabled = true\n{more}') as say:
            yield say

    return talk
