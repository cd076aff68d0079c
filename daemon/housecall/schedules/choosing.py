"""Which entries words such as "the pasta timer" or "tomorrow's alarms" stand for."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import lru_cache

from housecall.calls.refusal import Refusal
from housecall.languages.language import phrase
from housecall.languages.text import singular, tokens
from housecall.schedules.phrasing.expression import DAY, ConflictingTimes, TimeExpression
from housecall.schedules.phrasing.times import times_of, together
from housecall.schedules.schedules import Schedules
from housecall.store.schedules import Entry

_HOURS = {"am": (0, 12), "morning": (0, 12), "midday": (11, 14), "afternoon": (12, 18), "pm": (12, 24)}


def by_ids(entries: Iterable[Entry]) -> str:
    return " ".join(f"#{entry.id}" for entry in entries)


@dataclass(frozen=True, slots=True)
class ChosenEntries:
    entries: list[Entry]
    kind: str | None = None  # if one was said
    is_plural: bool = False
    is_described: bool = False  # by a name or a time
    is_named: bool = False
    names_a_day: bool = False  # so only that day of one that repeats is meant

    def refusal(self) -> Refusal:
        """For when there are none."""
        kind = self.kind or "any"
        if self.is_described:
            return Refusal("no_match", kind=phrase(f"entry.{kind}"))
        return Refusal("none_set", kinds=phrase(f"entry.{kind}s"))


class EntryChooser:
    def __init__(self, schedules: Schedules, language: str) -> None:
        self._schedules = schedules
        self._language = language

    def kind_words(self, text: str) -> str:
        """Those in it that say which kind is meant, such as "alarms"."""
        patterns = times_of(text, self._language).patterns
        sentence = patterns.sentence(text)
        return " ".join(sentence.quote(*found.span) for found in patterns.within("kind", sentence))

    def word(self, option: str, text: str = "") -> str:
        """`all` or `a_timer`, in the language of the text."""
        return str(times_of(text, self._language).patterns.options[option])

    def choose(self, which: str, among: Iterable[Entry] | None = None) -> ChosenEntries:
        """`which` is words, or ids as `by_ids` writes them."""
        entries = self._schedules.soonest_first() if among is None else list(among)
        if re.fullmatch(r"(#\d{1,18} ?)+", which):
            ids = set(map(int, re.findall(r"\d+", which)))
            return ChosenEntries([entry for entry in entries if entry.id in ids], is_plural=True, is_described=True)
        times = times_of(which, self._language)
        patterns, sentence = times.patterns, times.patterns.sentence(which)
        if patterns.whole("pronoun", sentence):
            return ChosenEntries(entries, is_plural=bool(patterns.within("every_one", sentence)))
        mentions = times.mentions(sentence, bare=not patterns.within("which_one", sentence))
        try:
            said = together(mentions)
        except ConflictingTimes:
            return ChosenEntries([], is_described=True)
        found = {role: patterns.within(role, sentence) for role in ("kind", "every_one", "soonest", "latest", "idle")}
        spans = [one.span for one in mentions] + [one.span for these in found.values() for one in these]
        names = [sentence.quote(n, n + 1) for n in range(len(sentence.words)) if not any(a <= n < b for a, b in spans)]
        kinds = [patterns.key("kind", replace(one, groups={"kind": one.span})) for one in found["kind"]]
        wanted = stems(" ".join(names))
        entries = [entry for entry in entries if self._fits(entry, said) and (not wanted or _is_called(entry, wanted))]
        entries = _of_kinds(entries, kinds, by_name=bool(wanted))
        if found["soonest"] or found["latest"]:
            entries = entries[:1] if found["soonest"] else sorted(entries, key=lambda entry: entry.id)[-1:]
        kind = kinds[0] if len(set(kinds)) == 1 else "any" if kinds else None
        is_one_day = said.names_a_day and not said.repeats
        return ChosenEntries(
            entries, kind, bool(found["every_one"]), bool(wanted or mentions), bool(wanted), is_one_day
        )

    def _fits(self, entry: Entry, said: TimeExpression) -> bool:
        if said == TimeExpression():
            return True
        when, clock = entry.when, self._schedules.clock
        due, today = clock.local(entry.due), clock.local().date()
        span = said.length or said.lasting or said.delay or said.interval
        first, last = _HOURS.get(said.part or "", (17, 24))
        day = None if said.days is None else today + timedelta(days=said.days)
        return all(
            (
                span is None or span == when.seconds,
                said.clock is None or due.hour * 60 + due.minute in [minute % DAY for minute in said.minutes()],
                said.part is None or said.clock is not None or first <= due.hour < last,
                said.sun is None or said.sun == when.sun,
                day is None or day == due.date() or (day > due.date() and day.weekday() in when.weekdays),
                said.date is None or said.date in ((due.month, due.day), (0, when.monthday or due.day)),
                not said.monthly or bool(when.monthday),
                said.weekdays is None or set(said.weekdays) <= {due.weekday(), *when.weekdays},
            )
        )


def _of_kinds(entries: list[Entry], kinds: list[str | None], by_name: bool) -> list[Entry]:
    if not kinds or "any" in kinds:
        return entries
    found = [entry for entry in entries if entry.kind in kinds]
    if found or kinds != ["timer"]:
        return found
    # People also call it a timer when a fan is to stop in an hour.
    return [entry for entry in entries if entry.kind == "command" and (by_name or entry.when.seconds)]


def _is_called(entry: Entry, wanted: frozenset[str]) -> bool:
    return wanted <= stems(f"{entry.label} {entry.said} {entry.area or ''}")


@lru_cache(maxsize=8192)
def stems(text: str) -> frozenset[str]:
    """So that "closing the blind" finds "close the blinds"."""
    return frozenset(singular(word).removesuffix("ing").removesuffix("e") for word in tokens(text))
