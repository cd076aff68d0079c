"""Tells, unasked, that a command went through after its reply had left that in doubt."""

import asyncio
import logging
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from housecall.app.features.parts import Parts
from housecall.conversation.announcer import Audience
from housecall.conversation.assistant import Assistant
from housecall.conversation.replies.reports import went_through
from housecall.conversation.turn import Request, Turn
from housecall_devices.orders import Outcome

log = logging.getLogger(__name__)


@asynccontextmanager
async def offer_late_orders(parts: Parts) -> AsyncIterator[None]:
    late = asyncio.Queue[Sequence[Outcome]]()
    parts.house.switchboard.late_orders.watchers.append(late.put_nowait)
    telling = asyncio.create_task(_tell(parts.assistant, late))
    try:
        yield
    finally:
        telling.cancel()


async def _tell(assistant: Assistant, late: asyncio.Queue[Sequence[Outcome]]) -> None:
    while outcomes := await late.get():
        text = assistant.language.say_all(went_through(outcomes))
        turn = Turn(Request("", id="late-command"), text, outcomes=list(outcomes))
        try:
            await assistant.announcer.publish(turn)
            await assistant.announcer.say(text, Audience())
        except Exception:
            log.exception("A late command could not be told")
