"""Reads what is said of a day, with `dates.toml`."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from housecall.answers.amounts import ordinal_at, whole_at
from housecall.languages.lexicon import Tags, lexicon
from housecall.languages.text import Sentence, sentence_of, without_gaps

_DAYS_IN = {"day": 1, "week": 7, "fortnight": 14}
_MONTHS_IN = {"month": 1, "year": 12}
_FIELDS = ("anchor", "weekday", "month", "monthday", "month_shift", "year_shift")
_FLAGS = frozenset(
    {"past", "ago", "until", "left", "counts", "in_weeks", "asks_if"}
    | {"lunar", "holiday", "term", "week_number", "weekend", "of_the_month", "of_a_year"}
)


@dataclass(slots=True)
class DayWords:
    anchor: int | None = None  # days from today: "tomorrow"
    weekday: int | None = None
    month: int | None = None
    monthday: int | None = None  # -1 is the last
    year: int | None = None
    nth: int | None = None  # of that weekday: -1 is the last
    week_shift: int | None = None  # in weeks of the calendar
    month_shift: int | None = None
    year_shift: int | None = None
    shift: int | None = None  # "next Friday", "last Easter"
    days: int = 0  # to be added, as are the next
    months: int = 0
    feast: str | None = None
    feast_as_said: str = ""
    is_lunar: bool = False  # the month and the day are
    flags: set[str] = field(default_factory=set)
    strange: list[str] = field(default_factory=list)  # the words that are not listed
    stretch: str = ""  # of the text, from the first word that counted to the last

    @property
    def names_a_day(self) -> bool:
        given = (self.weekday, self.month, self.monthday, self.year, self.week_shift, self.month_shift, self.year_shift)
        is_given = any(one is not None for one in given) or bool(self.anchor or self.days or self.months or self.feast)
        return is_given or not self.flags.isdisjoint(("holiday", "term", "weekend"))


@dataclass(frozen=True, slots=True)
class _Symbol:
    tags: Tags
    start: int
    end: int


def day_words(text: str) -> DayWords:
    sentence, said = sentence_of(text), DayWords()
    symbols = _symbols(sentence.words)
    said.strange = [sentence.words[one.start] for one in symbols if not one.tags]
    telling = [one for one in symbols if one.tags.keys() - {"idle"}]
    for one, other in pairwise(list(telling)):  # in "the 22nd, what day" the number counts no days
        if "unit" in other.tags and one.end < other.start and "number" in one.tags:
            telling.remove(other)
    padded = [_Symbol({}, 0, 0), *telling, _Symbol({}, 0, 0)]
    counted = [
        one for at, one in enumerate(telling) if _take(said, padded[at].tags, one, padded[at + 2].tags, sentence)
    ]
    if "of_a_year" in said.flags and said.year is None:
        said.year_shift = said.year_shift or 0
    if "ago" in said.flags:
        said.days, said.months = -said.days, -said.months
    said.stretch = without_gaps(sentence.quote(counted[0].start, counted[-1].end)) if counted else ""
    return said


def _symbols(words: Sequence[str]) -> list[_Symbol]:
    found, at = list[_Symbol](), 0
    while at < len(words):
        options: list[tuple[int, Tags]] = [(at + 1, {})]
        if number := _year_at(words, at) or whole_at(words, at):
            options.append((number[1], {"number": int(number[0])}))
        if ordinal := ordinal_at(words, at):
            options.append((ordinal[1], {"number": ordinal[0], "is_ordinal": True}))
        end, tags = max(
            reversed([*options, *lexicon("dates").matches(words, at, plurals=True)]), key=lambda one: one[0]
        )
        found.append(_Symbol(tags, at, end))
        at = end
    return found


def _year_at(words: Sequence[str], start: int) -> tuple[int, int] | None:
    """ "Nineteen sixty nine", 一九六九."""
    digits = [found[0] for word in words[start : start + 4] if (found := whole_at([word], 0)) and found[0] < 10]
    if len(digits) == 4 and not words[start].isascii():
        return int("".join(map(str, digits))), start + 4
    pair = whole_at(words, start, in_pairs=True)
    return (int(pair[0]), pair[1]) if pair and 1500 <= pair[0] < 2200 else None


def _take(said: DayWords, before: Tags, symbol: _Symbol, after: Tags, sentence: Sentence) -> bool:
    """Whether it counted."""
    tags = symbol.tags
    if "number" in tags or ("one" in tags and "unit" in after):
        return _take_a_number(said, before, {"number": 1, **tags}, after)
    if "shift" in tags:
        return _take_a_shift(said, tags, after)
    if "also_a_verb" in tags and not ("number" in before or "number" in after or symbol.start > 1):  # "may I"
        return False
    if "feast" in tags:
        said.feast, said.feast_as_said = tags["feast"], without_gaps(sentence.quote(symbol.start, symbol.end))
    for name in (name for name in _FIELDS if name in tags and getattr(said, name) is None):
        setattr(said, name, int(tags[name]))
    said.is_lunar |= "is_lunar" in tags or ("lunar" in before and "month" in tags)
    said.days += int(tags.get("step", 0))
    said.flags |= tags.keys() & _FLAGS
    return bool(tags.keys() - {"unit", "one"}) or not before.keys().isdisjoint(("number", "one", "shift"))


def _take_a_number(said: DayWords, before: Tags, tags: Tags, after: Tags) -> bool:
    number, unit = tags["number"], after.get("unit")
    if "weekday" in after and number <= 5 and ("is_ordinal" in tags or "plural" in after):
        said.nth = number
    elif unit and "is_ordinal" not in tags and not (unit == "year" and number > 1500):
        said.days += number * _DAYS_IN.get(unit, 0)
        said.months += number * _MONTHS_IN.get(unit, 0)
    elif unit and unit != "day" and number < 1000:  # "the third week of May"
        said.flags.add("unreadable")
    elif number > 1000:
        said.year = number
    elif said.monthday is None and ("is_ordinal" in tags or "month" in before or "month" in after or "dates" in after):
        said.monthday = number
    else:
        return False
    return True


def _take_a_shift(said: DayWords, tags: Tags, after: Tags) -> bool:
    shift, unit = int(tags["shift"]), after.get("unit")
    if unit == "day" and shift < 0:  # "the last day of"
        said.monthday = -1
    elif unit in ("week", "month", "year"):
        setattr(said, f"{unit}_shift", shift)
    elif "weekday" in after and "by_the_week" in tags:
        said.week_shift = shift
    elif not after.keys().isdisjoint(("weekday", "month", "feast", "holiday", "term", "weekend")):
        said.shift = shift
    else:
        return False
    return True
