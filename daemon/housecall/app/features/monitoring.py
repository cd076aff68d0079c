"""Alerts, automations, and the questions that need a memory of what devices did."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, aclosing, asynccontextmanager, suppress

from housecall import paths
from housecall.app.features.alerts import raising_alerts
from housecall.app.features.parts import Parts
from housecall.automations.automations import Automations
from housecall.automations.drafting import Drafter
from housecall.automations.running import AutomationRunner
from housecall.automations.service import AutomationHealth, AutomationService
from housecall.automations.tools import AddAutomation, CancelAutomation, ChangeAutomation, ListAutomations
from housecall.automations.wording import AutomationWording
from housecall.errors import HousecallError
from housecall.guard.targets import Targets
from housecall.monitoring.changes import ChangeLog
from housecall.monitoring.questions import HouseQuestions, tools_for
from housecall.store.automations import AutomationStore
from housecall.store.changes import ChangeStore, LastChanges

log = logging.getLogger(__name__)
_SAVED_EVERY_S = 300  # a motion sensor changes all day, and an SD card wears out


@asynccontextmanager
async def offer_monitoring(parts: Parts) -> AsyncIterator[None]:
    switchboard, operations = parts.house.switchboard, parts.surroundings.operations
    targets = Targets(switchboard.home)
    async with _logging_changes(parts) as changes, raising_alerts(parts, changes), _automating(parts, changes, targets):
        questions = HouseQuestions(
            switchboard, targets, changes, operations.schedules.clock, operations.wording, parts.assistant.language
        )
        parts.offer(*tools_for(questions))
        yield


@asynccontextmanager
async def _automating(parts: Parts, changes: ChangeLog, targets: Targets) -> AsyncIterator[None]:
    settings, assistant, switchboard = parts.settings, parts.assistant, parts.house.switchboard
    schedules, language = parts.surroundings.operations.schedules, assistant.language
    store = None if settings.demo else AutomationStore(paths.automations_file(settings.state_folder))
    automations = Automations(store, parts.surroundings.automations) if parts.is_daemon else None
    wording = AutomationWording(switchboard.home, schedules.clock, language)
    guard, own = assistant.dialogue.executor.guard, settings.automations
    parts.offer(
        AddAutomation(automations, Drafter(switchboard.home, guard, targets, schedules.clock, wording, language, own)),
        *(tool(automations, wording, language) for tool in (ListAutomations, ChangeAutomation, CancelAutomation)),
    )
    async with AsyncExitStack() as lifetime:
        if automations:
            if automations.read_fault:
                log.error("%s", automations.read_fault)
            parts.serve("automations", AutomationService(automations, wording, language).respond)
            assistant.faults.append(AutomationHealth(automations, switchboard).faults)
            runner = AutomationRunner(automations, assistant, changes, schedules, wording, own.idle_watts)
            await lifetime.enter_async_context(aclosing(runner))
        yield


@asynccontextmanager
async def _logging_changes(parts: Parts) -> AsyncIterator[ChangeLog]:
    """Whoever keeps no history wants none of the doors either."""
    settings, switchboard = parts.settings, parts.house.switchboard
    is_kept = settings.history.days and not settings.demo
    store = ChangeStore(paths.changes_file(settings.state_folder)) if is_kept else None
    known: dict[str, LastChanges] = {}
    try:
        known = store.load() if store else {}
    except HousecallError as error:
        log.warning("%s", error)
        store = None
    changes, ending = ChangeLog(switchboard.home, parts.surroundings.operations.schedules.clock, known), asyncio.Event()
    switchboard.watchers.append(changes.note)
    saving = [asyncio.create_task(_keep(changes, store, ending))] if store and parts.is_daemon else []
    try:
        yield changes
    finally:
        switchboard.watchers.remove(changes.note)
        ending.set()
        await asyncio.gather(*saving)


async def _keep(changes: ChangeLog, store: ChangeStore, ending: asyncio.Event) -> None:
    is_the_last = False
    while not is_the_last:
        with suppress(TimeoutError):
            await asyncio.wait_for(ending.wait(), _SAVED_EVERY_S)
        is_the_last = ending.is_set()
        try:
            if changes.is_unsaved:
                await asyncio.to_thread(store.save, changes.to_be_saved())
        except HousecallError as error:
            changes.is_unsaved = True
            log.warning("%s", error)
