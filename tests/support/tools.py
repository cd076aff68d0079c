"""Tools for tests of the loop."""

import json
from contextlib import asynccontextmanager

import pytest

from housecall.calls.tool import Result
from housecall.functions.described import DescribedTool


class Probe(DescribedTool):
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

    def is_named_in(self, text):
        return False

    async def run(self, arguments, asker):
        self.runs.append(dict(arguments))
        return await self.result(**arguments) if callable(self.result) else self.result


def scripted(*steps):
    """For `FakeOllama.on_tools`: each step's calls in turn, in the way that they were asked for, and then none."""
    from tests.support.ollama import calls, says

    left = iter(steps)

    def reply(request):
        step = next(left, [])
        if request.get("format"):
            return says(json.dumps({"calls": [{"name": name, "arguments": given} for name, given in step]}))
        return calls(*step) if step else says("done")

    return reply


@pytest.fixture
def with_tools(talking, fake_ollama):
    """Like `talking`, with both models on the fake Ollama and these tools in the catalog."""

    @asynccontextmanager
    async def talk(*tools, more="", calling="tools"):
        async with talking(f'model.calling = "{calling}"\nchat.enabled = true\n{more}') as say:
            say.assistant.catalog.update({tool.name: tool for tool in tools})
            yield say

    return talk
