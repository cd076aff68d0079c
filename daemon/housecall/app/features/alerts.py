"""Connects alerts to the sensors, to whoever watches the replies, and to the routine for a cry for help."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace

from housecall.app.features.parts import Parts
from housecall.calls.call import Origin, Pinned
from housecall.conversation.assistant import Assistant
from housecall.conversation.turn import Request, Turn
from housecall.monitoring.alerts import HELP, Alert, Alerts
from housecall.monitoring.changes import ChangeLog
from housecall.monitoring.emergency import RaiseAlarm
from housecall.settings.functions import RoutineSettings

log = logging.getLogger(__name__)


@asynccontextmanager
async def raising_alerts(parts: Parts, changes: ChangeLog) -> AsyncIterator[None]:
    assistant, own, operations = parts.assistant, parts.settings.alerts, parts.surroundings.operations
    routine = assistant.dialogue.decider.routines.find(own.routine) if own.routine else None
    if own.routine and not routine:
        raise parts.settings.fault("alerts.routine", f'no routine has the phrase "{own.routine}"')
    if not parts.is_daemon:
        parts.offer(RaiseAlarm(None))
        yield
        return
    home, news = parts.house.switchboard.home, asyncio.Queue[Alert]()
    alerts = Alerts(home, operations.ringer, operations.schedules, assistant.language)
    parts.offer(RaiseAlarm(alerts))
    alerts.watchers.append(news.put_nowait)
    if own.sensors:
        changes.watchers.append(alerts.note)
        for device in home.devices:
            alerts.note(device)
    telling = asyncio.create_task(_tell(assistant, news, routine))
    try:
        yield
    finally:
        telling.cancel()
        await asyncio.wait([telling])


async def _tell(assistant: Assistant, news: asyncio.Queue[Alert], routine: RoutineSettings | None) -> None:
    while alert := await news.get():
        if alert.state != "raised" or alert.is_relayed:
            continue
        log.warning("An alert was raised: %s", alert.kind)
        try:
            await assistant.announcer.publish(Turn(Request("", alert.room, id=f"alert-{alert.id}"), alert.text))
            if routine and alert.kind == HELP:
                await _run(routine, assistant, alert)
        except Exception:
            log.exception("An alert could not be told")


async def _run(routine: RoutineSettings, assistant: Assistant, alert: Alert) -> None:
    """A scream from the television must not unlock the door, so a step that needs a yes is refused."""
    calls, misses = assistant.dialogue.decider.routine_calls(routine, alert.room)
    unasked = tuple(replace(call, origin=Origin.AUTOMATION, pinned=Pinned({})) for call in calls)
    request = Request(routine.phrases[0], alert.room, id=f"alert-{alert.id}-routine", calls=unasked)
    turn = await assistant.answer(request) if calls else None
    if misses or (turn and turn.is_incomplete):
        log.error("Not all of the routine %r was done", routine.phrases[0])
