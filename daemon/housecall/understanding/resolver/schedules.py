"""Commands about timers, alarms and reminders."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from housecall.calls.call import Call
from housecall.calls.refusal import Refusal
from housecall.languages.language import phrase
from housecall.schedules.choosing import ChosenEntries, by_ids
from housecall.schedules.clock import Clock
from housecall.schedules.operations import MOST_CHOICES, MOST_READ_OUT, ScheduleTools, which_one
from housecall.schedules.phrasing.expression import TimeExpression
from housecall.schedules.phrasing.start_and_end import HourPreference, ScheduleQuestion, start_of
from housecall.schedules.phrasing.times import times_for
from housecall.schedules.schedules import FURTHEST_S
from housecall.schedules.wording import length
from housecall.store.schedules import Entry
from housecall.understanding.meaning import Pending, Unsure
from housecall.understanding.parser.intents import NEW_SCHEDULES
from housecall.understanding.parser.parse import Slot
from housecall.understanding.resolver.announcements import ringing_where_it_says
from housecall.understanding.resolver.backing import BACKED, is_backed
from housecall.understanding.resolver.resolution import (
    ParseContext,
    Question,
    Resolution,
    Resolved,
    Unresolved,
    declined,
    talk,
)
from housecall.understanding.slots.command import Command

_MOST_IDS = 40  # as many as an argument holds
_OF_A_TIMER = {
    "pause": "pause_timer",
    "on": "resume_timer",
    "resume_music": "resume_timer",
    "stop": "cancel_schedule",
    "more": "extend_schedule",
}
STOP_RINGING = Call("stop_ringing")


@dataclass(frozen=True, slots=True)
class ScheduleResolver:
    operations: ScheduleTools

    @property
    def clock(self) -> Clock:
        return self.operations.schedules.clock

    def resolve(self, command: Command, where: ParseContext) -> Resolved:
        """Raises `Question`, `Refusal` or `Unresolved`."""
        try:
            if command.intent in NEW_SCHEDULES:
                resolved = ringing_where_it_says(self._new(command), command, where)
                return replace(resolved, doubt=None if self._is_named(command) else "unbacked")
            return self._while_ringing(command) or self._about_entries(_by_room(command, where), where)
        except ScheduleQuestion as unclear:
            raise Question(unclear.reason, "time") from None

    def focus(self, where: ParseContext) -> list[Entry]:
        """Those that were just set, changed or told of."""
        return [entry for key in where.context.schedules if (entry := self.operations.schedules.entries.get(key))]

    def as_about_a_schedule(self, command: Command, where: ParseContext) -> Command | None:
        """A command that is about a schedule only because of what rings, or of what was just said."""
        if (
            command.intent == "cancel_schedule"
            and command.cues.has("action", "off")
            and self._names_only_a_device(command)
        ):
            return replace(command, intent="off")
        is_bare = not command.names_a_target and not command.text
        if self.operations.ringer.ringing and is_bare and command.intent in ("fragment", "more") and command.seconds:
            return replace(command, intent="snooze")
        if not (is_bare and (focus := self.focus(where))):
            return None
        has_no_verb = command.intent == "on" and not is_backed("on", command.cues)  # "make it in two minutes"
        if has_no_verb or command.intent in ("fragment", "set"):
            # After "dim it to thirty at nine", "make it fifty" is no time.
            given = (value for entry in focus for step in entry.steps for value in step.arguments.values())
            has_a_level = any(isinstance(value, int | float) for value in given)
            span = focus[0].when.seconds  # "no, fifteen" is in the same unit
            unit = span and next(unit for unit in (3600, 60, 1) if span % unit == 0)
            words = " ".join(command.quoted(Slot.TIME, Slot.VALUE))
            said = times_for(command.language).only(words, unit)
            is_a_time = said and not (has_a_level and command.values)
            return replace(command, intent="move_schedule", time=said, values=()) if said and is_a_time else None
        is_of_timers = all(entry.kind == "timer" for entry in focus)
        return (
            replace(command, intent=_OF_A_TIMER[command.intent])
            if is_of_timers and command.intent in _OF_A_TIMER
            else None
        )

    def _names_only_a_device(self, command: Command) -> bool:
        choice = self.operations.chooser.choose(self._which(command))
        return not (choice.entries or choice.kind) and any(mention.head for mention in command.mentions)

    def answered(self, pending: Pending, text: str) -> Command | None:
        """For the answer to "which one?"."""
        among = [entry for key in pending.choices if (entry := self.operations.schedules.entries.get(int(key)))]
        narrowed = self.operations.chooser.choose(text, among)
        if not narrowed.entries or not (narrowed.is_plural or narrowed.is_described or len(narrowed.entries) == 1):
            return None
        return _about(pending.commands[pending.position], narrowed.entries, narrowed.is_plural)

    def offer_to_cancel(
        self, device_ids: frozenset[str], is_of_it: bool, where: ParseContext
    ) -> tuple[Command, Question] | None:
        """ "Don't unlock it" must not hear "okay" while the unlocking stands. It asks, as the words may mislead."""
        entries = self.focus(where) if device_ids or is_of_it else []
        if device_ids:
            entries = _of_devices(entries, device_ids) or _of_devices(
                self.operations.schedules.soonest_first(), device_ids
            )
        if not (entries := entries[:MOST_CHOICES]):
            return None
        question = phrase("schedule_ask.cancel", entries=list(map(self.operations.wording.name, entries)))
        return _about(Command("cancel_schedule", cues=BACKED), entries, is_plural=True), Question(question, "yes")

    def _is_named(self, command: Command) -> bool:
        """It will ring, so a word in the sentence must ask for that."""
        hints = times_for(command.language).patterns.hints
        has_a_word = command.cues.has("wakes") or any(hints(tool, command.said) for tool in NEW_SCHEDULES)
        return command.intent == "set_timer" or has_a_word

    def _new(self, command: Command) -> Call:
        said = command.time
        if said.unclear == "two_times" and command.intent == "set_reminder":
            raise Refusal("one_time_each")
        if said.unclear == "unreadable":
            raise ScheduleQuestion("how_long" if command.intent == "set_timer" else "when")
        said.check_is_readable()
        if command.intent == "set_timer":
            return self._timer(command.text, said)
        if command.intent == "set_alarm":
            preference: HourPreference = "waking" if command.cues.has("wakes") else "morning"
            return self._at_a_time("set_alarm", {"name": command.text}, preference, said)
        if said.repeats and said.lasting and command.text_if_once and not said.may_be_daily:  # "to run for an hour"
            command, said = replace(command, text=command.text_if_once), replace(said, lasting=None)
        if (span := said.lasting or said.length) and not said.repeats:
            is_its_text = command.text_if_once and (said.has_a_time or said.names_a_day)
            if is_its_text and (not said.may_be_daily or (said.names_a_day and not said.is_first)):
                command, said = replace(command, text=command.text_if_once), replace(said, lasting=None, length=None)
            elif said.may_be_daily and (is_its_text or not said.has_a_time):
                raise ScheduleQuestion("daily_or_once", length=length(span))
        return self._at_a_time("set_reminder", {"text": command.text}, "daytime", said)

    def _timer(self, name: str, said: TimeExpression) -> Call:
        spans = [span for span in (said.length, said.lasting, said.delay) if span is not None]
        if len(spans) > 1 or (spans and (said.clock or said.sun or said.interval)):
            raise Refusal("two_times")
        is_a_bare_number = said.clock is not None and not (said.part or said.is_exact or said.clock % 60)
        if not spans and (said.has_a_time or said.until) and not (is_a_bare_number and not said.names_a_day):
            return self._at_a_time("set_alarm", {"name": name}, "daytime", said.until or said)
        if not spans:
            raise ScheduleQuestion("how_long")
        if not 0 < spans[0] <= FURTHEST_S:
            raise Refusal("too_far_off" if spans[0] else "no_time")
        return Call("set_timer", {"seconds": spans[0]} | ({"name": name} if name else {}))

    def _at_a_time(self, tool: str, words: dict[str, str], preference: HourPreference, said: TimeExpression) -> Call:
        said = said.over_its_days() if said.lasting else said
        when = start_of(said.as_a_start(), self.clock, preference)
        if said.limits_a_repeat(when):
            raise Refusal("no_last_time")
        return Call(tool, {"when": str(when)} | {key: value for key, value in words.items() if value})

    def _while_ringing(self, command: Command) -> Resolved | None:
        """Or just after: then "stop the alarm" must not cancel tomorrow's."""
        ringer, which = self.operations.ringer, self._which(command)
        choice = self.operations.chooser.choose(which, ringer.lately)
        if command.intent == "snooze" and not ringer.lately and command.seconds and self.operations.schedules.entries:
            return None  # "five more minutes", for a timer that still runs
        if command.intent == "snooze" and not (ringer.lately or command.cues.has("snoozes")):
            raise Unresolved(talk("remark"))
        if command.intent == "snooze" or (command.intent == "extend_schedule" and ringer.ringing and choice.entries):
            return Resolved([Call("snooze", {"seconds": command.seconds} if command.seconds else {})])
        silences = command.cues.has("silences") or any(entry.kind == "alert" for entry in ringer.ringing)
        if command.intent != "cancel_schedule" or (choice.is_plural and not silences):
            return None
        if ringer.ringing:  # whoever says "stop the alarm" to a ringing timer wants quiet
            return Resolved([STOP_RINGING]) if choice.entries or (silences and not choice.is_described) else None
        return Resolved([STOP_RINGING]) if choice.entries and silences else None

    def _which(self, command: Command) -> str:
        """The words for the entries. Beside a change, the time is the new one."""
        describes = command.intent in ("list_schedules", "cancel_schedule")
        words = " ".join(command.quoted(Slot.TARGET, Slot.TEXT, *[Slot.TIME] * describes))
        if words.startswith("#"):
            return words
        kind = "" if self.operations.chooser.kind_words(words) else self.operations.chooser.kind_words(command.said)
        every = self.operations.chooser.word("all", command.said) if command.cues.has("every") else ""
        return " ".join(filter(None, (words, kind, every)))

    def _about_entries(self, command: Command, where: ParseContext) -> Resolved:
        choice, which = self._chosen(command, self.focus(where))
        entries = choice.entries
        here = [entry for entry in entries if entry.area == where.area and entry.kind != "command"]
        if (
            where.speaker_rooms[1:]
            and len(here) == 1
            and entries[1:]
            and not choice.is_plural
            and command.intent != "list_schedules"
        ):
            entries, choice, which = here, ChosenEntries(here), by_ids(here)  # "my alarm" is this room's
        if not entries and choice.is_named and choice.kind is None:  # "delete the note" may be for another tool
            raise Unresolved(Resolution(Unsure(choice.refusal().reason), "low_score"))
        if command.intent == "list_schedules":
            told = tuple(entry.id for entry in entries) if len(entries) <= MOST_READ_OUT else ()
            return Resolved([Call("list_schedules", {"which": which} if which else {})], schedules=told)
        if len(entries) > 1 and not choice.is_plural:
            ids = tuple(str(entry.id) for entry in entries)
            raise Question(which_one(entries, self.operations.wording).reason, "schedule", ids)
        name, arguments = self._change(command, choice)
        call = Call(name, {"which": which or self.operations.chooser.word("a_timer", command.said)} | arguments)
        return Resolved([call], doubt=None if is_backed(command.intent, command.cues) else "unbacked")

    def _chosen(self, command: Command, focus: list[Entry]) -> tuple[ChosenEntries, str]:
        which, chooser, intent = self._which(command), self.operations.chooser, command.intent
        choice = chooser.choose(which)
        if choice.kind is None and not choice.is_described and not (choice.is_plural and not focus):
            if focus and not command.cues.has("all"):  # "pause it", "add five minutes"
                return ChosenEntries(focus, is_plural=True), by_ids(focus[:_MOST_IDS])
            which = "" if intent == "list_schedules" else chooser.word("a_timer", command.said)
            return chooser.choose(which), which
        in_focus = [entry for entry in choice.entries if entry in focus]
        if len(in_focus) == 1 and not choice.is_plural and intent != "list_schedules":
            return chooser.choose(which, in_focus), by_ids(in_focus)
        fitting = [entry for entry in choice.entries if (entry.paused_with is None) == (intent == "pause_timer")]
        if intent in ("pause_timer", "resume_timer") and len(fitting) == 1:
            return ChosenEntries(fitting), by_ids(fitting)
        return choice, which

    def _change(self, command: Command, choice: ChosenEntries) -> tuple[str, dict[str, object]]:
        first = next(iter(choice.entries), None)
        match command.intent:
            case "extend_schedule" | "shorten_schedule" | "snooze" if command.seconds:
                return "change_schedule", {"add_seconds": command.seconds * (-1 if "shorten" in command.intent else 1)}
            case "extend_schedule" | "shorten_schedule" if first and not command.time.is_later:
                raise ScheduleQuestion("how_long")
            case "restart_timer" | "pause_timer" | "resume_timer" if command.time.is_later:
                raise Unresolved(declined("cannot.later", "later"))
            case "restart_timer":
                return "change_schedule", {"when": first.rule if first else ""}
            case "pause_timer" | "resume_timer":
                return "pause_timer", {"resume": True} if command.intent == "resume_timer" else {}
            case "cancel_schedule":
                return "cancel_schedule", {"once": True} if command.cues.has("skips") or choice.names_a_day else {}
            case _ if first is None:
                return "change_schedule", {}
            case _ if command.time == TimeExpression():
                raise ScheduleQuestion("when")
            case _:
                command.time.check_is_readable()
                clock = self.clock
                when = start_of(command.time.as_a_start().in_place_of(first.when, clock), clock, "morning")
                return "change_schedule", {"when": str(when)}


def _by_room(command: Command, where: ParseContext) -> Command:
    """Where several rooms ring, a room tells entries apart as a name does."""
    if not where.speaker_rooms[1:]:
        return command
    return replace(
        command, quotes=tuple((Slot.TARGET if slot is Slot.PLACE else slot, text) for slot, text in command.quotes)
    )


def _about(command: Command, entries: Sequence[Entry], is_plural: bool) -> Command:
    """With these entries as its target. Several that were not all meant are asked about again."""
    chosen = entries[: _MOST_IDS if is_plural or len(entries) == 1 else 0]
    kept = tuple(quote for quote in command.quotes if not chosen)
    return replace(command, quotes=(*kept, *[(Slot.TARGET, by_ids(chosen))] * bool(chosen)))


def _of_devices(entries: list[Entry], devices: frozenset[str]) -> list[Entry]:
    return [entry for entry in entries if any(devices & step.devices.keys() for step in entry.steps)]
