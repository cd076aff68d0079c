"""Reads the setting of a timer, an alarm or a reminder."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from math import inf

from housecall.calls.call import Call
from housecall.calls.refusal import Refusal
from housecall.schedules.book import FURTHEST_S
from housecall.schedules.clock import Clock
from housecall.schedules.phrasing.patterns import Found, Patterns, Sentence
from housecall.schedules.phrasing.said import Clash, Leaning, Said, Unclear
from housecall.schedules.phrasing.times import Mention, Times, together
from housecall.schedules.wording import length


@dataclass(frozen=True, slots=True)
class Setting:
    said: Said
    call: Callable[[Said], Call]  # raises `Unclear` or `Refusal`


class Settings:
    def __init__(self, patterns: Patterns, times: Times, clock: Clock) -> None:
        self._patterns = patterns
        self._times = times
        self._clock = clock

    def read(self, sentence: Sentence) -> Setting | None:
        if self._patterns.hints("set_reminder", sentence.text) and (reminder := self._read_reminder(sentence)):
            return reminder
        for tool in ("set_timer", "set_alarm"):
            if self._patterns.hints(tool, sentence.text):
                mentions = self._times.mentions(sentence, bare=True)
                if tool == "set_timer":  # "for five" gives no time, and in "coffee one" it is no clock
                    mentions = [Mention(m.kind, m.span, Said()) if m.kind == "number" else m for m in mentions]
                with suppress(Clash):
                    if found := self._rest(tool, sentence, mentions):
                        return self._of_bell(tool, found, together(mentions))
        return None

    def _of_bell(self, tool: str, found: Found, said: Said) -> Setting | None:
        name = found.quote("name")
        if said == Said() and self._patterns.whole("bare_noun", found.sentence):  # it asks for nothing
            return None
        if tool == "set_timer":
            return Setting(said, partial(self._timer, name))
        leaning: Leaning = "waking" if found["wakes"] else "morning"
        return Setting(said, partial(self._at_a_time, "set_alarm", {"name": name}, leaning))

    def _read_reminder(self, sentence: Sentence) -> Setting | None:
        runs = self._runs(sentence)
        for mentions in self._when_to_remind(sentence, runs):
            with suppress(Clash):
                said = together(mentions)
                if found := self._rest("set_reminder", sentence, mentions):
                    text = found.quote("text")
                    if self._patterns.whole("not_a_reminder", self._patterns.sentence(text)) or (
                        said == Said() and self._patterns.whole("bare_noun", found.sentence)
                    ):
                        return None
                    if self._lists_times(sentence, runs):
                        return Setting(said, _one_at_a_time)
                    return self._reminder(sentence, mentions, text)
        return None

    def _reminder(self, sentence: Sentence, mentions: list[Mention], text: str) -> Setting:
        """ "For three days" may be for how long to go on reminding, or for how long to book the hotel."""
        said = together(mentions)
        days = next((one for one in self._times.mentions(sentence) if one.said.may_be_daily and one.said.lasting), None)
        if days is None or (said.names_a_day and not (said.repeats or said.is_first)) or said.delay:
            return Setting(said, partial(self._at_a_time, "set_reminder", {"text": text}, "daytime"))
        others = [one for one in mentions if one != days]
        once, daily = (self._rest("set_reminder", sentence, these) for these in (others, [*others, days]))
        is_beside_its_time = any(set(one.span) & set(days.span) for one in others)

        def call(answered: Said) -> Call:
            if answered.may_be_daily and not is_beside_its_time:
                raise Unclear("daily_or_once", length=length(days.said.lasting or 0))
            found = daily if answered.over or answered.may_be_daily else once
            return self._at_a_time(
                "set_reminder", {"text": found.quote("text") if found else text}, "daytime", answered
            )

        return Setting(together([*others, days]), call)

    def _runs(self, sentence: Sentence) -> list[list[Mention]]:
        """Of neighbouring mentions, less those that describe something, as in "the 7 pm table"."""
        runs: list[list[Mention]] = []
        mentions = self._times.mentions(sentence)
        for one in mentions:
            interval = runs[-1][-1].said.interval if runs else None
            ends_a_repeat = (one.said.may_be_daily and one.span[0] == 0) or (one.said.lasting or 0) >= (interval or inf)
            if (
                one.kind in ("lasting", "months", "bare_length", "vague_end")
                and len(mentions) > 1
                and not ends_a_repeat
            ):
                continue
            if runs and runs[-1][-1].span[1] == one.span[0]:
                runs[-1].append(one)
            else:
                runs.append([one])
        return [run for run in runs if not self._describes(sentence, run[0].span[0], run[-1].span[1])] or runs

    def _describes(self, sentence: Sentence, start: int, end: int) -> bool:
        at = self._patterns.at
        is_attached = (start and at("determiner", sentence, start - 1)) or at("described", sentence, end)
        return bool(is_attached) and not at("own_noun", sentence, end)

    def _lists_times(self, sentence: Sentence, runs: list[list[Mention]]) -> bool:
        """As in "at 8 am and 8 pm"."""
        gaps = (sentence.quote(first[-1].span[1], second[0].span[0]) for first, second in pairwise(_timed(runs)[:2]))
        return any(self._patterns.whole("also_at", self._patterns.sentence(gap)) for gap in gaps)

    def _when_to_remind(self, sentence: Sentence, runs: list[list[Mention]]) -> Iterator[list[Mention]]:
        """The likeliest first, as the text may have times of its own."""
        timed = _timed(runs)
        everything = [one for run in runs for one in run]
        if timed and not any(one.said.repeats or one.kind == "unsupported" for one in everything):
            is_whole = any(one.said.delay or one.said.names_a_day for one in timed[0])
            has_its_text = len(timed) > 1 or self._patterns.at("tells", sentence, timed[0][-1].span[1])
            if is_whole or (timed[0] is runs[0] and has_its_text):
                yield timed[0]
        yield everything
        yield from reversed(timed or runs)

    def _rest(self, tool: str, sentence: Sentence, mentions: list[Mention]) -> Found | None:
        return self._patterns.whole(tool, self._patterns.sentence(sentence.without(one.span for one in mentions)))

    def _timer(self, name: str, said: Said) -> Call:
        spans = [span for span in (said.length, said.lasting, said.delay) if span is not None]
        if len(spans) > 1 or (spans and said.as_a_start().has_a_time and (said.clock or said.sun or said.interval)):
            raise Refusal("two_times")
        if not spans and (said.has_a_time or said.until):
            return self._at_a_time("set_alarm", {"name": name}, "daytime", said.until or said)
        if not spans:
            raise Unclear("how_long")
        if not 0 < spans[0] <= FURTHEST_S:
            raise Refusal("too_far_off" if spans[0] else "no_time")
        return Call("set_timer", {"seconds": spans[0]} | ({"name": name} if name else {}))

    def _at_a_time(self, tool: str, words: dict[str, str], leaning: Leaning, said: Said) -> Call:
        said = said.over_its_days() if said.lasting else said
        when = said.as_a_start().start(self._clock, leaning)
        if said.limits_a_repeat(when):
            raise Refusal("no_last_time")
        return Call(tool, {"when": str(when)} | {key: value for key, value in words.items() if value})


def _timed(runs: list[list[Mention]]) -> list[list[Mention]]:
    return [run for run in runs if any(one.said.has_a_time for one in run)]


def _one_at_a_time(_: Said) -> Call:
    raise Refusal("one_time_each")
