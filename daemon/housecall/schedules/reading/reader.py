"""Reads sentences about time, ahead of the rules."""

from dataclasses import replace

from housecall.calls.call import Call
from housecall.languages.language import phrase
from housecall.schedules.book import Change
from housecall.schedules.choosing import by_ids
from housecall.schedules.desk import MOST_CHOICES, Desk
from housecall.schedules.phrasing.patterns import Sentence
from housecall.schedules.reading.asking import Focus, Question, acting, asking
from housecall.schedules.reading.clauses import Clauses
from housecall.schedules.reading.commands import Commands
from housecall.schedules.reading.gate import Read, follows_a_timed_call
from housecall.schedules.reading.managing import Managing
from housecall.schedules.reading.sequence import Sequencer
from housecall.schedules.reading.setting import Settings
from housecall.store.schedules import Entry
from housecall.understanding.meaning import Act, Answer, Ask, Cancel, Context, Decline, Reading, Undo

_NOT_FOLLOWED = {
    "cannot.timers": "cannot.follow_timers",
    "cannot.later": "schedule.not_followed",
    "cannot.clock": "cannot.other_clock",
}


class ScheduleReader:
    def __init__(self, desk: Desk, read_plainly: Read) -> None:
        self._desk = desk
        self._patterns = patterns = desk.patterns
        self._read_plainly = read_plainly
        self._managing = Managing(desk, patterns)
        times, clock = desk.times, desk.book.clock
        clauses, settings = Clauses(patterns, times), Settings(patterns, times, clock)
        self._commands = Commands(patterns, clauses, settings, Sequencer(times, clock), read_plainly)

    def read(self, text: str, area: str | None, context: Context) -> Reading | None:
        note, context = context.note, replace(context, note=None)
        sentence = self._patterns.sentence(text)
        if not sentence.words:
            return None
        if isinstance(note, Question) and (answer := note.answered(text)):
            return answer
        if reading := self._managing.while_ringing(sentence):
            return reading
        plain = self._read_plainly(text, area, context)
        if reading := self._about_the_last(note, plain, sentence) or self._new(sentence, area, context, note, plain):
            return reading
        if follows_a_timed_call(context) and (reading := self._commands.following_up(text, area, context)):
            return reading
        return self._countermanded(sentence, area, context, note, plain) or self._not_followed(plain)

    def _about_the_last(self, note: object, plain: Reading, sentence: Sentence) -> Reading | None:
        if isinstance(note, Question) and plain.meaning in (Answer(yes=False), Undo()):
            return replace(plain, meaning=Cancel(), context=Context())
        if (
            isinstance(note, Change)
            and isinstance(plain.meaning, Cancel)
            and self._patterns.whole("takes_back", sentence)
        ):
            is_new = not any(note.before.values())
            if is_new or not self._patterns.whole("cancel_schedule", sentence):
                return replace(plain, meaning=Undo(), context=Context())
        return None

    def _new(
        self, sentence: Sentence, area: str | None, context: Context, note: object, plain: Reading
    ) -> Reading | None:
        if isinstance(plain.meaning, Act) and not self._desk.book.entries:
            return None
        managed = self._managing.read(sentence, self._focus(note))
        if isinstance(plain.meaning, Act) and not (managed and managed.is_sure):
            return None  # the home may have a device called Alarm, or a scene called Sunset
        if not isinstance(plain.meaning, Act) and (reading := self._of_the_clock(sentence)):
            return reading
        if managed and not managed.finds_none:
            return managed.reading
        return self._commands.read(sentence, area, context) or (managed.reading if managed else None)

    def _focus(self, note: object) -> list[Entry]:
        ids = note.ids if isinstance(note, Focus) else note.before if isinstance(note, Change) else ()
        return [entry for key in ids if (entry := self._desk.book.entries.get(key))]

    def _countermanded(
        self, sentence: Sentence, area: str | None, context: Context, note: object, plain: Reading
    ) -> Reading | None:
        """ "Don't unlock it" must not hear "okay" while the unlocking stands. It asks, as the words may mislead."""
        if isinstance(plain.meaning, Act | Ask):
            return None
        found = self._patterns.whole("countermand", sentence)
        devices = self._read_plainly(found.quote("deed"), area, context).evidence.devices if found else frozenset()
        is_a_no = plain.meaning in (Decline(phrase("turn.dropped")), Answer(yes=False))
        is_of_it = found and (
            not found["deed"] or self._patterns.whole("pronoun", self._patterns.sentence(found["deed"]))
        )
        entries = self._focus(note) if devices or is_a_no or is_of_it else []
        if devices:
            entries = _of_devices(entries, devices) or _of_devices(self._desk.book.soonest_first(), devices)
        if not (entries := entries[:MOST_CHOICES]):
            return None

        def answered(text: str) -> Reading | None:
            is_a_yes = self._read_plainly(text, area, Context()).meaning == Answer(yes=True)
            if is_a_yes or self._patterns.whole("cancel_it", self._patterns.sentence(text)):
                return acting([Call("cancel_schedule", {"which": by_ids(entries)})], "cancel")
            return None

        return asking(phrase("schedule_ask.cancel", entries=list(map(self._desk.wording.name, entries))), answered)

    def _of_the_clock(self, sentence: Sentence) -> Reading | None:
        if self._patterns.whole("get_time", sentence):
            return acting([Call("get_time")], "the time")
        if found := self._patterns.whole("get_date", sentence):
            days = int(self._patterns.key("relative_day", found) or 0)
            return acting([Call("get_date", {"days_ahead": days} if days else {})], "the date")
        if self._patterns.whole("get_both", sentence):
            return acting([Call("get_time"), Call("get_date")], "the time and the date")
        return None

    def _not_followed(self, plain: Reading) -> Reading | None:
        """The rules alone would say that there are no timers."""
        if not isinstance(plain.meaning, Decline) or (key := _NOT_FOLLOWED.get(plain.meaning.reason.key)) is None:
            return None
        return replace(plain, meaning=Decline(phrase(key)))


def _of_devices(entries: list[Entry], devices: frozenset[str]) -> list[Entry]:
    return [entry for entry in entries if any(devices & step.devices.keys() for step in entry.steps)]
