"""Does and tells what an automation is for, once its trigger has come about."""

import asyncio
import logging
import time
from collections import defaultdict, deque
from collections.abc import Coroutine, Sequence
from contextlib import suppress
from dataclasses import replace

from housecall.automations.automations import Automations
from housecall.automations.watching import Chain, TriggerWatcher
from housecall.automations.wording import AutomationWording
from housecall.calls.call import Call, Origin
from housecall.calls.evidence import Evidence
from housecall.calls.refusal import Refusal
from housecall.calls.when import When
from housecall.conversation.announcer import Audience
from housecall.conversation.assistant import Assistant
from housecall.conversation.turn import Request, Turn
from housecall.guard.guard import Cleared, only_reads
from housecall.languages.language import LANGUAGES, Phrase, SpeakersLanguage, phrase
from housecall.monitoring.changes import ChangeLog
from housecall.schedules.schedules import Schedules
from housecall.schedules.steps import call_of
from housecall.store.automations import Automation, DelayedStep

log = logging.getLogger(__name__)
MOST_IN_A_MINUTE = 30  # more can only be a loop that the chain of causes does not show, as through a scene


class AutomationRunner:
    def __init__(
        self,
        automations: Automations,
        assistant: Assistant,
        changes: ChangeLog,
        schedules: Schedules,
        wording: AutomationWording,
        idle_watts: float,
    ) -> None:
        self._automations, self._assistant, self._schedules, self._wording = automations, assistant, schedules, wording
        self._home, self._language = assistant.switchboard.home, assistant.language
        self._watcher = TriggerWatcher(automations, assistant.switchboard, changes, idle_watts, self._fire)
        self._due: dict[int, list[str]] = {}  # the devices that set each off at one moment
        self._fired: dict[int, deque[float]] = defaultdict(lambda: deque(maxlen=MOST_IN_A_MINUTE))
        self._notices: dict[int, int] = {}  # each automation has one, which the next replaces
        self._tasks: set[asyncio.Task[None]] = set()
        self._ending: asyncio.TimerHandle | None = None
        automations.watchers.append(self._await_the_next_end)
        self._await_the_next_end()

    async def aclose(self) -> None:
        self._watcher.close()
        self._automations.watchers.remove(self._await_the_next_end)
        if self._ending:
            self._ending.cancel()
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def _fire(self, key: int, device_id: str, chain: Chain) -> None:
        if key not in self._due:
            self._start(self._run(key, chain))
        self._due.setdefault(key, []).append(device_id)

    def _start(self, job: Coroutine[None, None, None]) -> None:
        async def logged() -> None:
            try:
                await job
            except Exception:
                log.exception("An automation failed")

        self._tasks.add(task := asyncio.create_task(logged(), name="automation"))
        task.add_done_callback(self._tasks.discard)

    def _await_the_next_end(self) -> None:
        if self._ending:
            self._ending.cancel()
        if ends := [(one.ends, one.id) for one in self._automations.by_id.values() if one.ends]:
            wait, key = min(ends)[0] - self._schedules.clock.now(), min(ends)[1]
            self._ending = asyncio.get_running_loop().call_later(
                wait, lambda: self._start(self._automations.record(key, None))
            )

    async def _run(self, key: int, chain: Chain) -> None:
        devices, automation = self._due.pop(key), self._automations.by_id.get(key)
        if automation is None or automation.paused or not self._is_in_its_hours(automation):
            return
        SpeakersLanguage.spoken.set(automation.language if automation.language in LANGUAGES else None)
        fired, now = self._fired[key], time.monotonic()
        if len(fired) == MOST_IN_A_MINUTE and now - fired[0] < 60:
            fired.clear()
            log.warning("Automation %d kept firing, and was paused", key)
            await self._automations.record(key, automation.but(paused=True, ran_away=True))
            await self._note(automation, phrase("automation.ran_away", title=automation.title))
            return
        fired.append(now)
        told = self._wording.news(automation, devices) if automation.tells else ""
        if automation.once:  # struck off first, so that a restart cannot run it again
            del self._fired[key]
            await self._automations.record(key, None)
        if told:
            await self._assistant.announcer.publish(Turn(Request("", automation.area, id=_id(automation)), told))
        answer = await self._work(automation, chain | {key}) if automation.steps else ""
        if spoken := self._language.join([told, answer]):
            await self._say(automation, spoken)

    def _is_in_its_hours(self, automation: Automation) -> bool:
        clock = self._schedules.clock
        if automation.ends and clock.now() > automation.ends:
            return False
        if automation.trigger.hours is None:
            return True
        with suppress(Refusal):  # the place was taken out of the settings
            start, end = (clock.next(When.parse(one), clock.now()) for one in automation.trigger.hours)
            return end < start
        return False

    async def _work(self, automation: Automation, chain: Chain) -> str:
        """Returns the reply if it is worth hearing: it answers a question."""
        calls = tuple(map(_call, automation.steps))
        verdicts = self._assistant.dialogue.executor.guard.check(calls, automation.room, Evidence())
        cleared = [one for one in verdicts if isinstance(one, Cleared)]
        self._expect(cleared, chain)
        turn = await self._assistant.answer(Request(automation.title, automation.room, id=_id(automation), calls=calls))
        if turn.is_incomplete:
            await self._note(automation, phrase("automation.failed", title=automation.title, why=turn.reply))
        return turn.reply if any(only_reads(one.function) for one in cleared) else ""

    def _expect(self, cleared: Sequence[Cleared], chain: Chain) -> None:
        clock = self._schedules.clock
        for one in cleared:
            call = one.call
            within_s = sum(clock.next(when, clock.now()) - clock.now() for when in (call.start, call.end) if when)
            for order in one.orders:
                believed = self._home.believed(order.device)
                if call.start or any(believed.get(trait) != value for trait, value in order.change.items()):
                    ids = {order.device.id, *order.device.members}
                    moved = (each for each in self._home.devices if each.id in ids or each.part_of in ids)
                    self._watcher.expect(moved, chain, within_s, changes=2 if call.end else 1)

    async def _say(self, automation: Automation, text: str) -> None:
        if not await self._assistant.announcer.say(text, Audience(automation.area, automation.is_for_everyone)):
            await self._note(automation, phrase("automation.unheard", time=self._wording.now(), text=text))

    async def _note(self, automation: Automation, notice: Phrase) -> None:
        """For the page, and for the end of the next reply."""
        schedules = self._schedules
        if schedules.fault:
            return
        async with schedules.writing:
            key = self._notices[automation.id] = self._notices.get(automation.id) or schedules.new_id()
            await schedules.record({}, {key: self._language.say(notice)})


def _id(automation: Automation) -> str:
    return f"automation-{automation.id}"


def _call(step: DelayedStep) -> Call:
    return replace(call_of(step, Origin.AUTOMATION), start=When(step.delay) if step.delay else None)
