"""Connects what comes due to the devices, the loudspeaker and whoever watches the replies."""

import asyncio
import logging
from collections.abc import Sequence

from housecall.app.features.parts import Parts
from housecall.calls.call import RESTORE
from housecall.conversation.announcer import Audience
from housecall.conversation.turn import Request, Turn
from housecall.languages.language import phrase
from housecall.schedules.operations import ScheduleTools
from housecall.schedules.phrasing.times import times_for
from housecall.schedules.runner import RunnerCallbacks, ScheduleRunner
from housecall.schedules.shut_off_runner import ShutOffCallbacks, ShutOffRunner
from housecall.schedules.steps import call_of
from housecall.store.schedules import Entry, Step
from housecall_devices.orders import Outcome

log = logging.getLogger(__name__)
_MOST_TOLD_IN_A_ROUND = 3
_WAIT_FOR_ALL_S = 20


class ScheduleDispatcher:
    def __init__(self, parts: Parts, operations: ScheduleTools) -> None:
        self._assistant, self._switchboard, self._operations = parts.assistant, parts.house.switchboard, operations
        deferrer = parts.assistant.dialogue.executor.deferrer
        assert deferrer
        self._deferrer = deferrer
        self._announcements: asyncio.Queue[Turn] = asyncio.Queue()
        self._wait_for_all_s = min(_WAIT_FOR_ALL_S, parts.settings.schedules.grace_seconds / 2)
        callbacks = RunnerCallbacks(self._is_ready, self._carry_out, self._announce)
        grace_s = parts.settings.schedules.grace_seconds
        self._runner = ScheduleRunner(
            operations.schedules, callbacks, operations.wording, self._assistant.language, grace_s
        )
        ways = ShutOffCallbacks(self._shut_off, self._deferrer.label_of, self._announce)
        self._shut_offs = ShutOffRunner(
            operations.schedules, self._switchboard, ways, operations.wording, self._assistant.language, grace_s
        )
        self._assistant.watchers.append(self._note_turn)

    async def ring(self) -> None:
        """Apart from the rest, since an alert must ring even if the schedules cannot be read."""
        await self._operations.ringer.run(self._ring, self._unanswered)

    async def run(self) -> None:
        try:
            async with asyncio.TaskGroup() as group:
                group.create_task(self._runner.run())
                group.create_task(self._shut_offs.run())
                group.create_task(self._publish())
                group.create_task(self._get_ready())
        except Exception:
            log.exception("Schedules have stopped running")
            self._operations.schedules.fault = phrase("schedule_fault.unusable")

    async def _get_ready(self) -> None:
        await self._switchboard.ready()
        await times_for(self._operations.language.code).patterns.warm_up()

    def _is_ready(self, entry: Entry) -> bool:
        """A backend that is away holds back the other backends' devices only briefly."""
        if entry.kind != "command":
            return True
        ready = [self._switchboard.is_ready(device) for step in entry.steps for device in step.devices]
        if not ready:  # a function of the user's own, which may publish
            return self._switchboard.has_source
        return all(ready) or (any(ready) and self._operations.schedules.clock.now() > entry.due + self._wait_for_all_s)

    async def _carry_out(self, entry: Entry) -> str | None:
        if entry.kind != "command":
            self._operations.ringer.start(entry)
            self._announce(entry, self._words([entry]))
            return None
        calls = tuple(map(call_of, entry.steps))
        turn = await self._assistant.answer(Request(entry.label, entry.area, id=_id(entry), calls=calls))
        return turn.reply if turn.is_incomplete else None

    async def _shut_off(self, entry: Entry, steps: Sequence[Step], as_a_turn: bool) -> Sequence[Outcome]:
        """Only the first try is a turn, or the later ones would fill the history."""
        if not as_a_turn:
            return (await self._switchboard.apply(self._deferrer.orders_of(steps))).outcomes
        request = Request(entry.label, entry.area, id=_id(entry), calls=tuple(map(call_of, steps)))
        return (await self._assistant.answer(request)).outcomes

    def _note_turn(self, turn: Turn) -> None:
        if not any(call.name == RESTORE for call in turn.calls):
            self._shut_offs.note_orders(turn.outcomes, turn.request.arrived)

    def _announce(self, entry: Entry, text: str) -> None:
        self._announcements.put_nowait(Turn(Request("", entry.area, id=_id(entry)), text))

    async def _publish(self) -> None:
        while turn := await self._announcements.get():
            await self._assistant.announcer.publish(turn)

    async def _ring(self, entries: list[Entry]) -> bool:
        """Each in the room where it was set."""
        announcer = self._assistant.announcer
        if alerts := [entry for entry in entries if entry.kind == "alert"]:
            return await announcer.ring(self._words(alerts), Audience(is_everyone=True, is_urgent=True))
        by_room = {entry.area: [one for one in entries if one.area == entry.area] for entry in entries}
        rounds = (announcer.ring(self._words(these), Audience(area)) for area, these in by_room.items())
        return any(await asyncio.gather(*rounds))

    async def _unanswered(self, entry: Entry) -> None:
        if not self._operations.schedules.fault:
            await self._runner.note(entry, "unanswered")

    def _words(self, entries: list[Entry]) -> str:
        language = self._assistant.language
        told = (language.say(self._operations.wording.ring(entry)) for entry in entries)
        return language.join(list(dict.fromkeys(told))[:_MOST_TOLD_IN_A_ROUND])


def _id(entry: Entry) -> str:
    return f"schedule-{entry.id}"
