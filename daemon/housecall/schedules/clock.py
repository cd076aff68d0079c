"""The home's time: the wall clock and its zone, the time since boot, and the sun."""

import secrets
import sys
import time
from datetime import date, datetime, timedelta, tzinfo
from datetime import time as time_of_day
from functools import cached_property
from pathlib import Path

from housecall.calls.refusal import Refusal
from housecall.calls.when import When
from housecall.settings.place import PlaceSettings

_SETTLES_WITHIN_S = 120  # of boot: a clock that has not been set by then may never be
_UNSYNCHRONISED = 5  # adjtimex's TIME_ERROR
_LONGEST_POLAR_NIGHT = 200  # days


class Clock:
    def __init__(self, place: PlaceSettings, zone: str | None = None) -> None:
        self._place = place
        self.zone: tzinfo | None = None  # the system's
        if zone:
            from zoneinfo import ZoneInfo

            self.zone = ZoneInfo(zone)

    @property
    def knows_the_sun(self) -> bool:
        return self._place.latitude is not None and self._place.longitude is not None

    def now(self) -> float:
        return time.time()

    def uptime(self) -> float:
        """Unlike `now`, it never jumps."""
        return time.clock_gettime(time.CLOCK_BOOTTIME) if sys.platform == "linux" else time.monotonic()

    @cached_property
    def boot(self) -> str:
        """Equal for as long as `uptime` goes on counting."""
        return Path("/proc/sys/kernel/random/boot_id").read_text() if sys.platform == "linux" else secrets.token_hex(8)

    def is_settled(self) -> bool:
        """A Raspberry Pi boots with the time at which it stopped, until a time server answers."""
        if sys.platform != "linux" or self.uptime() > _SETTLES_WITHIN_S:
            return True
        import ctypes

        return bool(ctypes.CDLL(None).adjtimex(ctypes.create_string_buffer(512)) != _UNSYNCHRONISED)

    def local(self, instant: float | None = None) -> datetime:
        return datetime.fromtimestamp(self.now() if instant is None else instant, self.zone)

    def next(self, when: When, after: float) -> float:
        """A time on a given day may be in the past. Raises `Refusal` if the sun cannot be placed."""
        if when.seconds is not None:
            return after + when.seconds
        first = self.local(after).date() - timedelta(days=1)  # yesterday's sunset may be after midnight
        for day in [when.day] if when.day else (first + timedelta(days=n) for n in range(_LONGEST_POLAR_NIGHT)):
            instant = self._on(day, when) if when.is_on(day) else None
            if instant is not None and (when.day or instant > after):
                return instant
        raise Refusal("no_sun")

    def has_ended(self, when: When, instant: float) -> bool:
        return bool(when.through and self.local(instant).date() > when.through)

    def _on(self, day: date, when: When) -> float | None:
        if not when.sun:
            # Of a time that comes twice, the first is taken. One that summer time skips comes an hour later.
            return datetime.combine(day, time_of_day(*divmod(when.minute, 60)), self.zone).timestamp()
        if self._place.latitude is None or self._place.longitude is None:
            raise Refusal("no_place")
        from astral import Observer, sun

        zone = self.zone or datetime.combine(day, time_of_day(12)).astimezone().tzinfo
        assert zone
        try:
            event = sun.sunrise if when.sun == "sunrise" else sun.sunset
            instant = event(Observer(self._place.latitude, self._place.longitude), day, zone)
        except ValueError:  # it stays up, or down, all day
            return None
        return round(instant.timestamp()) + when.minute * 60
