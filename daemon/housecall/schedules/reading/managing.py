"""Reads what is said about entries that exist: asking after them, changing, pausing and cancelling."""

from collections.abc import Callable
from dataclasses import dataclass

from housecall.calls.call import Call
from housecall.calls.refusal import Refusal
from housecall.schedules.choosing import Choice, by_ids
from housecall.schedules.desk import MOST_READ_OUT, Desk, which_one
from housecall.schedules.phrasing.patterns import Found, Patterns, Sentence
from housecall.schedules.phrasing.said import Said, Unclear
from housecall.schedules.reading.asking import Focus, acting, asking, asking_the_time, declining
from housecall.store.schedules import Entry
from housecall.understanding.meaning import Reading

INTENTS = (
    *("extend", "shorten", "move", "pause_timer", "resume_timer", "restart_timer", "cancel_schedule"),
    *("time_left", "list_schedules"),
)
_QUESTIONS = ("time_left", "list_schedules")
_MOST_IDS = 40  # as many as an argument holds


@dataclass(frozen=True, slots=True)
class Managed:
    reading: Reading
    is_sure: bool = False  # even if the rules make a command of it: "cancel the fan"
    finds_none: bool = False


@dataclass(frozen=True, slots=True)
class Managing:
    desk: Desk
    patterns: Patterns

    def while_ringing(self, sentence: Sentence) -> Reading | None:
        """Or just after: then "stop the alarm" must not cancel tomorrow's."""
        if found := self._snooze(sentence):
            seconds = self.desk.times.seconds(found) if found["length"] else 0
            return acting([Call("snooze", {"seconds": seconds} if seconds else {})], "snooze")
        return acting([Call("stop_ringing")], "stop ringing") if self._hushes(sentence) else None

    def read(self, sentence: Sentence, focus: list[Entry]) -> Managed | None:
        if self.patterns.whole("anything_scheduled", sentence):
            return Managed(acting([Call("list_schedules")], "list"))
        for intent in INTENTS:
            if (found := self.patterns.whole(intent, sentence)) and (chosen := self._chosen(intent, found, focus)):
                choice, which = chosen
                is_sure = bool(choice.entries) and not found["stops"] and intent != "list_schedules"
                if reading := self._about(intent, found, choice, which):
                    return Managed(reading, is_sure, finds_none=not choice.entries)
        if focus and (found := self.patterns.whole("correction", sentence)):
            reading = self._about("move", found, Choice(focus, is_plural=True), by_ids(focus[:_MOST_IDS]))
            # After "dim it to thirty at nine", "make it fifty" is no time.
            values = (value for entry in focus for step in entry.steps for value in step.arguments.values())
            has_a_level = any(isinstance(value, int | float) for value in values)
            is_sure = not has_a_level or bool(self.desk.times.mentions(sentence))
            return Managed(reading, is_sure) if reading else None
        return None

    def _snooze(self, sentence: Sentence) -> Found | None:
        ringer = self.desk.ringer
        if found := self.patterns.whole("snooze", sentence):
            return found if ringer.lately or not found["length"] else None
        if ringer.ringing and (found := self.patterns.whole("extend", sentence)):
            return found if self.desk.chooser.choose(found.quote("which"), ringer.ringing).entries else None
        return self.patterns.whole("not_yet", sentence) if ringer.ringing else None

    def _hushes(self, sentence: Sentence) -> bool:
        is_ringing, lately = bool(self.desk.ringer.ringing), self.desk.ringer.lately
        if is_ringing and self.patterns.whole("hush", sentence):
            return True
        if not (lately and (found := self.patterns.whole("cancel_schedule", sentence))):
            return False
        choice = self.desk.chooser.choose(found.quote("which"), lately)
        if choice.kind is None or (choice.is_plural and not found["stops"]):
            return False
        if is_ringing:  # whoever says "stop the alarm" to a ringing timer wants quiet
            return bool(choice.entries or (found["stops"] and not choice.is_described))
        return bool(choice.entries and found["stops"])

    def _chosen(self, intent: str, found: Found, focus: list[Entry]) -> tuple[Choice, str] | None:
        """None if it may well be about something else."""
        which, chooser = found.quote("which"), self.desk.chooser
        choice = chooser.choose(which)
        if choice.kind is None and not choice.is_described:  # "pause it", "add five minutes"
            if focus and intent != "list_schedules" and not found["stops"]:
                return Choice(focus, is_plural=True), by_ids(focus[:_MOST_IDS])
            if choice.is_plural and choice.entries and intent == "cancel_schedule" and not found["stops"]:
                return (choice, which) if not self.patterns.whole("pronoun", self.patterns.sentence(which)) else None
            if which or intent not in ("extend", "shorten", "time_left"):
                return None
            which = self.patterns.options["a_timer"]
            return chooser.choose(which), which
        if choice.kind is None:  # "how long is left on the pasta"
            is_sure = choice.entries and intent != "list_schedules" and not found["stops"]
            return (choice, which) if is_sure and (choice.is_named or intent == "cancel_schedule") else None
        if not choice.entries and choice.is_named and intent in _QUESTIONS and len(found["which"].split()) > 3:
            return None
        in_focus = [entry for entry in choice.entries if entry in focus]
        if len(in_focus) == 1 and not choice.is_plural and intent not in _QUESTIONS:
            return chooser.choose(which, in_focus), by_ids(in_focus)
        fitting = [e for e in choice.entries if (e.paused_with is None) == (intent == "pause_timer")]
        if intent in ("pause_timer", "resume_timer") and len(fitting) == 1:
            return Choice(fitting), by_ids(fitting)
        return choice, which

    def _about(self, intent: str, found: Found, choice: Choice, which: str) -> Reading | None:
        if intent in _QUESTIONS:
            focus = Focus(tuple(entry.id for entry in choice.entries)) if len(choice.entries) <= MOST_READ_OUT else None
            return acting([Call("list_schedules", {"which": which})], intent, note=focus)
        span = choice.entries[0].when.seconds if choice.entries else None  # "no, fifteen" is in the same unit
        unit = span and next(unit for unit in (3600, 60, 1) if span % unit == 0)
        said = self.desk.times.only(found.quote("to"), unit) if intent == "move" else Said()
        if said is None:
            return None

        def act(entries: list[Entry], which: str) -> Reading:
            if intent == "move" and entries:
                return self._moving(entries[0], which, said)
            return acting([self._call(intent, found, choice, entries, which)], intent)

        return act(choice.entries, which) if len(choice.entries) < 2 or choice.is_plural else self._ask(choice, act)

    def _ask(self, choice: Choice, act: Callable[[list[Entry], str], Reading]) -> Reading:
        def answered(text: str) -> Reading | None:
            narrowed = self.desk.chooser.choose(text, choice.entries)
            entries = narrowed.entries[:_MOST_IDS]
            if len(entries) == 1 or (entries and narrowed.is_plural):
                return act(entries, by_ids(entries))
            return self._ask(narrowed, act) if entries and narrowed.is_described else None

        return asking(which_one(choice.entries, self.desk.wording).question, answered)

    def _call(self, intent: str, found: Found, choice: Choice, entries: list[Entry], which: str) -> Call:
        arguments: dict[str, object] = {"which": which}
        match intent:
            case "extend" | "shorten":
                seconds = self.desk.times.seconds(found) * (1 if intent == "extend" else -1)
                return Call("change_schedule", arguments | {"add_seconds": seconds})
            case "restart_timer" | "move":
                return Call("change_schedule", arguments | {"when": entries[0].rule if entries else ""})
            case "pause_timer" | "resume_timer":
                return Call("pause_timer", arguments | ({"resume": True} if intent == "resume_timer" else {}))
            case _:
                return Call(
                    "cancel_schedule", arguments | ({"once": True} if found["skips"] or choice.names_a_day else {})
                )

    def _moving(self, entry: Entry, which: str, said: Said) -> Reading:
        clock = self.desk.book.clock
        try:
            when = said.as_a_start().in_place_of(entry.when, clock).start(clock, "morning")
        except Unclear as unclear:
            return asking_the_time(self.desk.times, unclear, said, lambda whole: self._moving(entry, which, whole))
        except Refusal as refusal:
            return declining(refusal.reason)
        return acting([Call("change_schedule", {"which": which, "when": str(when)})], "move")
