"""Runs the tools among a turn's cleared calls. One that raises or hangs harms only its own call."""

import asyncio
import logging
from collections.abc import Sequence
from itertools import groupby

from housecall.calls.tool import Asker, Finding, Result, Tool, result_or_fault
from housecall.conversation.turn_state import TurnState
from housecall.guard.guard import Cleared
from housecall.languages.language import phrase

log = logging.getLogger(__name__)


async def run_tools(state: TurnState, cleared: Sequence[Cleared]) -> None:
    """Neighbours that only read run side by side. Results with data wait in `state`, to be worded together."""
    asker = Asker(state.turn.request.text, state.area, state.turn.request.conversation)
    for only_read, neighbours in groupby(cleared, key=lambda one: _tool(one).read_only):
        for batch in [list(neighbours)] if only_read else [[one] for one in neighbours]:
            results = await asyncio.gather(*(_result(one, asker) for one in batch))
            for one, result in zip(batch, results, strict=True):
                state.is_incomplete |= result.failed
                state.turn.published += result.published
                state.turn.sources += [source for source in result.sources if source not in state.turn.sources]
                state.findings.append(Finding(one.call, result))
                if not result.informs:
                    state.say(result.reply)


async def _result(cleared: Cleared, asker: Asker) -> Result:
    tool = _tool(cleared)
    try:
        async with asyncio.timeout(tool.time_limit_s):
            return await result_or_fault(tool.run(cleared.arguments, asker))
    except TimeoutError:
        log.error("%s did not return within %g s", tool.name, tool.time_limit_s)
        return Result(phrase("tools.too_slow", name=tool.spoken_name), failed=True)
    except Exception:
        log.exception("%s failed", tool.name)
        return Result(phrase("tools.failed", name=tool.spoken_name), failed=True)


def _tool(cleared: Cleared) -> Tool:
    assert isinstance(cleared.function, Tool)
    return cleared.function
