"""Finds the words that give a time, wherever they stand in a sentence."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

from housecall.languages.language import language_of, load_language
from housecall.languages.text import tokens
from housecall.schedules.phrasing.expression import ALL_WEEK, MONTH, ConflictingTimes, TimeExpression
from housecall.schedules.phrasing.patterns import PatternMatch, Patterns, SentenceInDigits, TokenRange

# On a tie the first wins.
KINDS = (
    *(
        "not_a_time",
        "unsupported",
        "vague_start",
        "vague_end",
        "monthly",
        "of_a_month",
        "months",
        "first_day",
        "months_on",
        "next_month",
        "delay",
        "lasting",
        "interval",
        "bare_length",
    ),
    *("sunlit", "clock", "weak_clock", "daily", "weekly", "week", "day", "dated", "part_of_day", "only_part"),
    *("in_minutes", "only_sun", "number", "until", "range"),
)
_NO_DAY = 32
_MOST_MONTHS = 300
_LONGEST_S = 999_999_999
_CLOCKS = ("clock", "weak_clock", "number", "sunlit", "only_sun")
_DAYS = ("daily", "week", "day", "dated", "of_a_month", "part_of_day")
_ONLY_BESIDE_OTHERS = ("number", "only_part", "only_sun", "until", "range")


@dataclass(frozen=True, slots=True)
class TimeMention:
    kind: str
    span: TokenRange
    said: TimeExpression


def together(mentions: Sequence[TimeMention]) -> TimeExpression:
    """Raises `ConflictingTimes`."""
    said = TimeExpression()
    for mention in mentions:
        said = said.joined(mention.said)
    return said


class TimeReader:
    def __init__(self, patterns: Patterns) -> None:
        self.patterns = patterns

    def mentions(self, sentence: SentenceInDigits, bare: bool = False) -> list[TimeMention]:
        """With `bare`, a time is expected, so "seven" or "morning" alone is one."""
        found: list[TimeMention] = []
        at = 0
        while at < len(sentence.words):
            matches = ((kind, match) for kind in KINDS if (match := self.patterns.at(kind, sentence, at)))
            kind, match = max(matches, key=lambda one: one[1].span[1], default=("", None))
            if match and kind != "not_a_time" and not sentence.is_a_price(at):
                found.append(TimeMention(kind, match.span, self._said(kind, match)))
            at = match.span[1] if match else at + 1
        found = _with_ends(found)
        return [one for n, one in enumerate(found) if _stands(one, found[max(n - 1, 0) : n + 2], bare)]

    def only(self, text: str, unit: int | None = None) -> TimeExpression | None:
        """For words that are nothing but a time. With `unit`, in seconds, a bare number counts those."""
        sentence = self.patterns.sentence(text)
        if unit and self.patterns.whole("count", sentence):
            return TimeExpression(length=round(min(float(sentence.words[0]) * unit, _LONGEST_S)))
        found = self.mentions(sentence, bare=True)
        rest = self.patterns.sentence(sentence.without(one.span for one in found))
        try:
            return together(found) if found and self.patterns.whole("closing", rest) else None
        except ConflictingTimes:
            return None

    def apart(self, text: str) -> tuple[str, TimeExpression] | None:
        """The text without the time that begins or ends it, and that time."""
        sentence = self.patterns.sentence(text)
        found = self.mentions(sentence)
        left = [at for at in range(len(sentence.words)) if not any(at in range(*one.span) for one in found)]
        if not (found and left) or left[-1] - left[0] >= len(left):
            return None
        try:
            return sentence.without(one.span for one in found), together(found)
        except ConflictingTimes:
            return None

    def may_hold_one(self, words: Sequence[str]) -> bool:
        """A quick look, since the patterns take long to compile and most sentences have no time."""
        return self.patterns.hints("time", " ".join(words))

    def is_idle(self, words: Sequence[str]) -> bool:
        """Whether these words add nothing to a time beside them."""
        return bool(self.patterns.whole("beside_a_time", self.patterns.sentence(" ".join(words))))

    def is_cut_short(self, sentence: SentenceInDigits, mention: TimeMention) -> bool:
        """ "Twenty to" is not twenty o'clock."""
        rest = self.patterns.at("cut_short", sentence, mention.span[1]) if mention.said.clock is not None else None
        return bool(rest and rest.span[1] == len(sentence.words))

    def day_of_a_month(self, text: str) -> TimeExpression | None:
        """For the answer to "On which day of the month?"."""
        found = self.patterns.whole("only_monthday", self.patterns.sentence(text))
        return TimeExpression(date=(0, self._monthday(found))) if found else self.only(text)

    def is_once(self, text: str) -> bool:
        return bool(self.patterns.whole("once", self.patterns.sentence(text)))

    def seconds(self, found: PatternMatch, name: str = "length") -> int:
        words = self.patterns.sentence(found.quote(name))
        total, unit, at = 0.0, 0, 0
        for piece in self.patterns.within("piece", words) or self.patterns.within("each", words):
            unit, at = int(self._key("unit", piece)), piece.span[1]
            fraction = float(self._key("fraction", piece) or 0)
            count = piece["count"] + f".{piece['decimals'].replace(' ', '')}" * bool(piece["decimals"])
            total += (float(count or self._key("several", piece) or not fraction) + fraction) * unit
        minor = words.words[at:][-1:]  # "an hour twenty"
        return round(min(total + sum(int(word) * unit / 60 for word in minor), _LONGEST_S))

    def _key(self, table: str, found: PatternMatch) -> str:
        return (found[table] and self.patterns.key(table, found)) or ""

    def _said(self, kind: str, found: PatternMatch) -> TimeExpression:
        part = self._key("part", found) or None
        match kind:
            case "delay" | "lasting" | "interval" | "bare_length":
                seconds = self.seconds(found, "each" if found["each"] else "length")
                return replace(TimeExpression(), **{kind.removeprefix("bare_"): seconds})  # type: ignore[arg-type]
            case "in_minutes":
                return TimeExpression(delay=round(min(float(found["count"]) * 60, _LONGEST_S)))
            case "clock" | "weak_clock" | "number":
                return self._clock(found, part)
            case "sunlit" | "only_sun":
                rises = self.patterns.whole("rises", self.patterns.sentence(found.quote("sun_moves")))
                minutes = self.seconds(found) // 60 if found["length"] else 0
                sun = self._key("sun", found) or ("sunrise" if rises else "sunset")
                daily = TimeExpression(repeats=True, weekdays=ALL_WEEK) if found["every"] else TimeExpression()
                return replace(daily, sun=sun, offset=-minutes if found["before"] else minutes)
            case "week":
                return self._week(found, part)
            case "first_day":
                return replace(self._day(found, part), is_first=True)
            case "monthly" | "of_a_month" | "months" | "months_on" | "next_month":
                return self._by_months(kind, found, part)
            case "daily" | "weekly":
                return TimeExpression(repeats=True, weekdays=ALL_WEEK if kind == "daily" else None, part=part)
            case "day" | "dated" | "part_of_day" | "only_part":
                return self._day(found, part)
            case _:
                return TimeExpression(unclear=kind)

    def _clock(self, found: PatternMatch, part: str | None) -> TimeExpression:
        named = self._key("named_hour", found)
        written = (found["digital"] or found["compact"]).replace(":", "").replace(".", "")
        hour, minute = (
            written[:-2] or named or found["hour"],
            written[-2:] or self._key("to_go", found) or found["minute"],
        )
        minutes = int(hour) * 60 + int(minute or 0) * (-1 if found["before"] else 1)
        is_exact = bool(named) or hour.startswith("0") or int(hour) > 12
        return TimeExpression(clock=minutes, is_exact=is_exact, part=part)

    def _week(self, found: PatternMatch, part: str | None) -> TimeExpression:
        listed = self.patterns.sentence(found.quote("weekdays"))
        days: list[int] = []
        at = 0
        for one in self.patterns.within("weekday", listed):
            these = [int(day) for day in self._key("weekday", replace(one, groups={"weekday": one.span}))]
            if days and at < one.span[0] and self.patterns.at("through", listed, at):
                these = [(days[-1] + step) % 7 for step in range((these[0] - days[-1]) % 7 + 1)]
            days, at = days + these, one.span[1]
        repeats = bool(found["every"] or len(set(days)) > 1 or self.patterns.within("plural_day", listed))
        return TimeExpression(
            weekdays=tuple(sorted(set(days))), repeats=repeats, next_week=bool(found["next"]), part=part
        )

    def _by_months(self, kind: str, found: PatternMatch, part: str | None) -> TimeExpression:
        match kind:
            case "monthly":
                return TimeExpression(repeats=True, monthly=True)
            case "of_a_month":
                return TimeExpression(date=(0, self._monthday(found)), part=part)
            case "months" | "months_on":
                count = min(float(found["count"] or self._key("several", found) or 1), _MOST_MONTHS)
                return (
                    TimeExpression(lasting=round(count * MONTH * 86400))
                    if kind == "months"
                    else TimeExpression(months=round(count))
                )
            case _:
                return TimeExpression(months=1, unclear="some_day")

    def _monthday(self, found: PatternMatch) -> int:
        day = int(found["monthday"] or 0) + int(self._key("ordinal", found) or 0)
        return day if 0 < day <= 31 else 31 if found["last_day"] else _NO_DAY

    def _day(self, found: PatternMatch, part: str | None) -> TimeExpression:
        if found["month"]:
            return TimeExpression(date=(int(self._key("month", found)), self._monthday(found)), part=part)
        if found["this"]:
            _, end = found.groups["this"]
            return TimeExpression(days=0, part=self._key("part", replace(found, groups={"part": (end - 1, end)})))
        return TimeExpression(days=int(self._key("relative_day", found)) if found["relative_day"] else None, part=part)


@cache
def times_for(code: str) -> TimeReader:
    return TimeReader(Patterns(load_language(code)))


def times_of(text: str, default: str) -> TimeReader:
    """For the language that the text is in."""
    return times_for(language_of(tokens(text), default))


def _with_ends(found: list[TimeMention]) -> list[TimeMention]:
    """Makes one mention of "until ten tonight", and of the "to eight" in "from six to eight"."""
    for n, marker in enumerate(found):
        follows_a_clock = n and found[n - 1].kind in _CLOCKS and found[n - 1].span[1] == marker.span[0]
        if marker.kind != "until" and not (marker.kind == "range" and follows_a_clock):
            continue
        end = n + 1
        while end < len(found) and found[end].span[0] == found[end - 1].span[1] and _goes_on(found[n + 1 : end + 1]):
            end += 1
        if end > n + 1:
            ending = TimeMention(
                "ending", (marker.span[0], found[end - 1].span[1]), TimeExpression(until=together(found[n + 1 : end]))
            )
            return [*found[:n], ending, *found[end:]]
    return found


def _goes_on(run: list[TimeMention]) -> bool:
    try:
        return run[-1].kind in (*_CLOCKS, *_DAYS, "only_part") and not together(run).repeats
    except ConflictingTimes:
        return False


def _stands(one: TimeMention, near: list[TimeMention], bare: bool) -> bool:
    """A number is a time only beside a day: "seven tonight", but not "lamp two"."""
    if one.kind not in _ONLY_BESIDE_OTHERS:
        return True
    if one.kind in ("until", "range"):
        return False
    follows = any(other.span[0] == one.span[1] and other.kind in (*_DAYS, "ending") for other in near)
    return bare or (one.kind == "number" and follows)
