"""Sets, lists, changes and cancels entries. Each public method is a tool, which its docstring describes to a model."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Annotated

from pydantic import Field

from housecall.calls.call import WHOLE_HOME
from housecall.calls.refusal import Refusal
from housecall.calls.tool import Asker, Result
from housecall.calls.when import When
from housecall.languages.language import AnyOf, Language, Phrase, phrase
from housecall.schedules.choosing import ChosenEntries, EntryChooser
from housecall.schedules.phrasing.start_and_end import HourPreference, ScheduleQuestion, start_of
from housecall.schedules.phrasing.times import times_of
from housecall.schedules.ringer import Ringer, nearest
from housecall.schedules.schedules import FURTHEST_S, Schedules
from housecall.schedules.shut_offs import shut_offs
from housecall.schedules.wording import Wording, length
from housecall.store.schedules import Entry, EntryKind

MOST_READ_OUT = 5
MOST_CHOICES = 3
Seconds = Annotated[int, Field(ge=1, le=FURTHEST_S)]


def which_one(entries: list[Entry], wording: Wording) -> ScheduleQuestion:
    if len(entries) > MOST_CHOICES:
        return ScheduleQuestion("which_of_many", count=len(entries))
    return ScheduleQuestion("which", choices=AnyOf(map(wording.name, entries)))


def needs_a_yes(to_cancel: list[Entry]) -> bool:
    return len(to_cancel) > 1 or bool(shut_offs(to_cancel))


def _rings_in(room: str) -> list[Phrase]:
    return [phrase("announce.rings_everywhere" if room == WHOLE_HOME else "announce.rings_in", room=room)] * bool(room)


def _had_a_yes(entry: Entry) -> bool:
    return any(step.confirmed for step in entry.steps)


@dataclass(frozen=True, slots=True)
class ScheduleTools:
    schedules: Schedules
    ringer: Ringer
    chooser: EntryChooser
    language: Language
    wording: Wording
    snooze_s: int

    async def set_timer(self, asker: Asker, seconds: Seconds, name: str = "", room: str = "") -> Result:
        """Start a countdown timer.

        Args:
            seconds: How long it runs.
            name: What it is for, if that was said.
            room: Where it is to ring, if that was said.
        """
        self._check_available(phrase("schedule.set_timer", length=length(seconds)))
        entry = await self._add(asker, "timer", name, When(seconds), room)
        return self._reply([self.wording.entry("schedule.timer_set", entry), *_rings_in(room)])

    async def set_alarm(self, asker: Asker, when: str, name: str = "", room: str = "") -> Result:
        """Set an alarm clock.

        Args:
            when: The time as it was said, such as "tomorrow at 7 am".
            name: What it is for, if that was said.
            room: Where it is to ring, if that was said.
        """
        time = self._when(when, "morning")
        self._check_available(phrase("schedule.set_alarm", when=self.wording.when(time)))
        entry = await self._add(asker, "alarm", name, time, room)
        return self._reply([self.wording.entry("schedule.alarm_set", entry), *_rings_in(room)])

    async def set_reminder(self, asker: Asker, when: str, text: str = "", room: str = "") -> Result:
        """Remind the user of something at a later time.

        Args:
            when: The time as it was said, such as "in 20 minutes".
            text: What to remind them of.
            room: Where it is to ring, if that was said.
        """
        time = self._when(when, "daytime")
        self._check_available(phrase("schedule.set_reminder", when=self.wording.when(time)))
        return self._reply(
            [self.wording.describe(await self._add(asker, "reminder", text, time, room)), *_rings_in(room)]
        )

    async def list_schedules(self, asker: Asker, which: str = "") -> Result:
        """Tell which timers, alarms, reminders and commands for later are set, and how long is left.

        Args:
            which: The words for them, such as "alarms". Leave it out for all.
        """
        return self._reply(self.wording.describe_all(self._chosen(which, one_unless_plural=False).entries))

    async def cancel_schedule(self, asker: Asker, which: str, once: bool = False) -> Result:
        """Cancel a timer, an alarm, a reminder or a command for later.

        Args:
            which: The words for it, such as "the pasta timer" or "all alarms".
            once: Skip only the next time of one that repeats.
        """
        dropped, kept = self.schedules.after_cancelling(self._chosen(which).entries, once)
        told = [self.wording.cancelled(dropped)] if dropped else []
        for entry in kept[:MOST_READ_OUT]:
            day = self.wording.day(self.schedules.clock.local(entry.last).date())
            told.append(phrase("schedule.skipped", day=day, when=self.wording.instant(entry.due)))
        await self.schedules.change(asker.conversation, kept, dropped)
        return self._reply(told)

    async def change_schedule(self, asker: Asker, which: str, when: str = "", add_seconds: int = 0) -> Result:
        """Move a timer, an alarm, a reminder or a command for later to another time, or add time to it.

        Args:
            which: The words for it, such as "the pasta timer".
            when: The new time as it was said, such as "7:30 am".
            add_seconds: How much later it is to be. Negative is sooner.
        """
        entries = self._chosen(which).entries
        changed = [self._moved(entry, when) if when else self._shifted(entry, add_seconds) for entry in entries]
        for old, new in zip(entries, changed, strict=True):  # a yes holds only for the time that was read out
            if _had_a_yes(old) and not (old.ends and new.due <= old.due):
                raise Refusal("had_a_yes", entry=self.wording.name(old))
        return await self._replace(asker, changed)

    async def pause_timer(self, asker: Asker, which: str, resume: bool = False) -> Result:
        """Pause a timer, or let it go on.

        Args:
            which: The words for it, such as "the pasta timer".
            resume: Let it go on.
        """
        entries, now = self._chosen(which).entries, self.schedules.clock.now()
        if any(entry.kind != "timer" for entry in entries):
            raise Refusal("not_a_timer")
        left = [(entry, entry.seconds_left(now)) for entry in entries]
        if not resume:
            return await self._replace(asker, [entry.but(paused_with=max(seconds, 0)) for entry, seconds in left])
        return await self._replace(
            asker, [self.schedules.timed(e, e.when).but(due=now + seconds) for e, seconds in left]
        )

    async def stop_ringing(self, asker: Asker) -> Result:
        """Silence the timer, alarm or reminder that is ringing."""
        if not self.ringer.ringing:
            raise Refusal("not_ringing")
        self.ringer.stop(asker.area)
        return self._reply([phrase("schedule.stopped")])

    async def snooze(self, asker: Asker, seconds: Seconds | None = None) -> Result:
        """Silence what is ringing, and ring again after a while.

        Args:
            seconds: How long, if that was said.
        """
        if not (rang := nearest(self.ringer.lately, asker.area)):
            raise Refusal("not_ringing")
        if any(entry.kind == "alert" for entry in rang):  # its words may no longer be true by then
            raise Refusal("no_snooze" if self.ringer.ringing else "not_ringing")
        when = When(seconds or self.snooze_s)
        again = [self.schedules.draft(entry.kind, entry.label, when, entry.area) for entry in rang]
        self.ringer.stop(asker.area, remember=False)
        await self.schedules.change(asker.conversation, again)
        return self._reply([phrase("schedule.snoozed", length=length(seconds or self.snooze_s))])

    def _reply(self, told: Iterable[Phrase]) -> Result:
        return Result(self.language.say_all(told))

    def _check_available(self, what: Phrase | None = None) -> None:
        if self.schedules.fault:
            raise Refusal("cannot_schedule" if what else "not_available", what=what, why=self.schedules.fault)

    def _when(self, words: str, preference: HourPreference, old: When | None = None) -> When:
        """From a `When` as it is written, or else from words."""
        try:
            return When.parse(words)
        except ValueError:
            said = times_of(words, self.language.code).only(words)
        if said is None:
            raise Refusal("no_time")
        return start_of(said.as_a_start().in_place_of(old, self.schedules.clock), self.schedules.clock, preference)

    def _chosen(self, which: str, one_unless_plural: bool = True) -> ChosenEntries:
        self._check_available()
        choice = self.chooser.choose(which)
        if not choice.entries and choice.kind == "command" and not choice.is_described and self.schedules.entries:
            # 定时任务 may mean these too.
            kinds = dict.fromkeys(entry.kind for entry in self.schedules.entries.values())
            raise Refusal("only_others", kinds=[phrase(f"entry.{kind}s") for kind in kinds])
        if not choice.entries:
            raise choice.refusal()
        if one_unless_plural and len(choice.entries) > 1 and not choice.is_plural:
            raise which_one(choice.entries, self.wording)
        return choice

    async def _add(self, asker: Asker, kind: EntryKind, label: str, when: When, room: str) -> Entry:
        if self.chooser.kind_words(label) == label:  # a model may call a timer "timer"
            label = ""
        entry = self.schedules.replacing_its_duplicate(self.schedules.draft(kind, label, when, room or asker.area))
        await self.schedules.change(asker.conversation, [entry])
        return entry

    async def _replace(self, asker: Asker, entries: list[Entry]) -> Result:
        await self.schedules.change(asker.conversation, entries)
        return self._reply(map(self.wording.describe, entries[:MOST_READ_OUT]))

    def _moved(self, entry: Entry, words: str) -> Entry:
        when = self._when(words, "morning", entry.when)
        if entry.kind == "timer" and (when.seconds is None or when.again):
            return self.schedules.timed(entry.but(kind="alarm"), when)
        return self.schedules.timed(entry, when)

    def _shifted(self, entry: Entry, seconds: int) -> Entry:
        when = entry.when
        if when.seconds is None and seconds % 60 == 0:
            return self.schedules.timed(entry, when.later_by(seconds))
        left = entry.seconds_left(self.schedules.clock.now()) + seconds
        if not 0 < left <= FURTHEST_S:
            raise Refusal("not_that_long" if left <= 0 else "too_far_off")
        if when.seconds is not None and not when.again:
            when = replace(when, seconds=max(when.seconds + seconds, 1))
        paused_with = None if entry.paused_with is None else left
        return entry.but(rule=str(when), due=entry.due + seconds, paused_with=paused_with)
