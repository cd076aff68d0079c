"""Lets most sentences by at a glance, so that they wait neither for the reader nor for its loading."""

from collections.abc import Callable
from functools import cached_property

from housecall.schedules.desk import Desk
from housecall.understanding.meaning import Context, Reader, Reading

Read = Callable[[str, str | None, Context], Reading]


def follows_a_timed_call(context: Context) -> bool:
    return bool(context.calls and (context.calls[-1].start or context.calls[-1].end))


class Gate:
    def __init__(self, desk: Desk, read_plainly: Read) -> None:
        """`read_plainly` knows nothing of time."""
        self._desk = desk
        self._read_plainly = read_plainly

    def read(self, text: str, area: str | None, context: Context) -> Reading | None:
        is_in_the_air = context.note is not None or self._desk.ringer.ringing or follows_a_timed_call(context)
        hints = self._desk.patterns.hints
        if is_in_the_air or hints("any", text) or (self._desk.book.entries and hints("countermand", text)):
            return self._reader.read(text, area, context)
        return None

    @cached_property
    def _reader(self) -> Reader:
        from housecall.schedules.reading.reader import ScheduleReader

        return ScheduleReader(self._desk, self._read_plainly)
