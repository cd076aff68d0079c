"""Checks the calls in routines, once every feature has offered its tools."""

from collections.abc import Iterator

from housecall.app.features.parts import Parts
from housecall.calls.refusal import Refusal


def step_faults(parts: Parts, more_may_come: bool) -> Iterator[str]:
    """With `more_may_come`, a name that is not known may yet come from an MCP server."""
    for routine in parts.settings.routines:
        for step in (step for step in routine.steps if not isinstance(step, str)):
            name = routine.phrases[0]
            if function := parts.catalog.get(step.call):
                try:
                    function.validate(step.arguments)
                except Refusal as refusal:
                    reason = parts.assistant.language.say(refusal.reason)
                    yield f'"{name}": {step.call} takes {", ".join(function.parameters)}. {reason}'
            elif not more_may_come:
                yield f'"{name}" calls {step.call}, but the functions are: {", ".join(parts.catalog)}'
