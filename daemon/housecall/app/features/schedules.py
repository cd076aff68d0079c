"""Timers, alarms and commands for later."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from housecall import paths
from housecall.app.features.parts import Parts
from housecall.errors import HousecallError
from housecall.languages.language import Language, phrase
from housecall.schedules.choosing import EntryChooser
from housecall.schedules.clock import Clock
from housecall.schedules.operations import ScheduleTools
from housecall.schedules.ringer import Ringer
from housecall.schedules.schedules import Schedules
from housecall.schedules.service import ScheduleService
from housecall.schedules.tool_adapter import tools_of
from housecall.schedules.wording import Wording
from housecall.settings.root import Settings
from housecall.store.schedules import ScheduleStore

log = logging.getLogger(__name__)


def make_schedule_tools(settings: Settings, language: Language) -> ScheduleTools:
    """Its schedules are not loaded yet."""
    own = settings.schedules
    clock = Clock(settings.place, own.timezone)
    schedules = Schedules(clock, None if settings.demo else ScheduleStore(paths.schedules_file(settings.name)))
    ringer, chooser = Ringer(clock, own.ring_minutes * 60), EntryChooser(schedules, language.code)
    return ScheduleTools(schedules, ringer, chooser, language, Wording(clock, language), own.snooze_minutes * 60)


@asynccontextmanager
async def offer_schedules(parts: Parts) -> AsyncIterator[None]:
    assistant, operations = parts.assistant, parts.surroundings.operations
    parts.offer(*tools_of(operations))
    if not parts.is_daemon:
        operations.schedules.fault = phrase("schedule_fault.no_daemon")
        yield
        return

    from housecall.app.features.schedule_dispatch import ScheduleDispatcher

    assistant.schedules = ScheduleService(operations)
    parts.serve("schedules", assistant.schedules.respond)
    assistant.faults.append(assistant.schedules.faults)
    async with AsyncExitStack() as lifetime:
        try:
            await lifetime.enter_async_context(operations.schedules.opened())
        except HousecallError as error:
            log.error("Nothing can be scheduled: %s", error)
            operations.schedules.fault = phrase("schedule_fault.unusable")
        dispatcher = ScheduleDispatcher(parts, operations)
        jobs = [dispatcher.ring(), *([] if operations.schedules.fault else [dispatcher.run()])]
        for keeping in map(asyncio.create_task, jobs):
            lifetime.push_async_callback(asyncio.wait, [keeping])
            lifetime.callback(keeping.cancel)
        yield
