"""Timers, alarms and commands for later."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from housecall import paths
from housecall.app.features.parts import Parts
from housecall.calls.evidence import Evidence
from housecall.conversation.performing.deferring import Deferrer
from housecall.errors import HousecallError
from housecall.languages.language import load_language, phrase
from housecall.schedules.book import Book
from housecall.schedules.choosing import Chooser
from housecall.schedules.clock import Clock
from housecall.schedules.desk import Desk
from housecall.schedules.phrasing.patterns import patterns_of
from housecall.schedules.phrasing.times import Times
from housecall.schedules.reading.gate import Gate
from housecall.schedules.ringer import Ringer
from housecall.schedules.service import Service
from housecall.schedules.tools import tools_of
from housecall.schedules.wording import Wording
from housecall.settings.root import Settings
from housecall.store.schedules import ScheduleStore
from housecall.understanding.meaning import Act, Context, Reading

log = logging.getLogger(__name__)


def make_desk(settings: Settings) -> Desk:
    """Its book is still empty."""
    own, language = settings.schedules, load_language(settings.language)
    clock, patterns = Clock(settings.place, own.timezone), patterns_of(language)
    book, times = (
        Book(clock, None if settings.demo else ScheduleStore(paths.schedules_file(settings.name))),
        Times(patterns),
    )
    ringer, chooser = Ringer(clock, own.ring_minutes * 60), Chooser(book, patterns, times)
    return Desk(book, ringer, chooser, patterns, times, Wording(clock, language), own.snooze_minutes * 60)


@asynccontextmanager
async def offer_schedules(parts: Parts) -> AsyncIterator[None]:
    assistant, dialogue, desk = parts.assistant, parts.assistant.dialogue, make_desk(parts.settings)

    def read_plainly(text: str, area: str | None, context: Context) -> Reading:
        if (routine := dialogue.routines.find(text)) and (calls := dialogue.routines.calls(routine, area))[0]:
            return Reading(Act(tuple(calls[0]), remark=next(iter(calls[1]), None)), Evidence(), Context())
        return dialogue.rules.read(text, area, context)

    parts.offer(*tools_of(desk))
    dialogue.readers.append(Gate(desk, read_plainly))
    home = parts.house.switchboard.home
    dialogue.performer.deferrer = Deferrer(desk.book, desk.wording, dialogue.performer.guard, home, assistant.language)
    if not parts.is_daemon:
        desk.book.fault = phrase("schedule_fault.no_daemon")
        yield
        return

    from housecall.app.features.timekeeping import Timekeeper

    assistant.schedules = Service(desk)
    assistant.services["schedules"] = assistant.schedules.respond
    assistant.faults.append(assistant.schedules.faults)
    async with AsyncExitStack() as lifetime:
        try:
            await lifetime.enter_async_context(desk.book.opened())
        except HousecallError as error:
            log.error("Nothing can be scheduled: %s", error)
            desk.book.fault = phrase("schedule_fault.unusable")
        else:
            keeping = asyncio.create_task(Timekeeper(parts, desk).run())
            lifetime.push_async_callback(asyncio.wait, [keeping])
            lifetime.callback(keeping.cancel)
        yield
