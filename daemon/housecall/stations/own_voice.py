"""What any station is saying, so that a microphone that hears it does not take it for a command."""

import math
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from rapidfuzz import fuzz

from housecall.functions.device_function import plain
from housecall.hearing.sounds_like import after_phrase
from housecall.hearing.stop_words import StopWords
from housecall.stations.link import ReplyText

_LINGERS_S = 1.0  # in a device's buffer and in the room
_MOST_REMEMBERED = 64
_ALIKE = 75  # percent


@dataclass(slots=True)
class _Saying:
    reply_text: ReplyText
    station: object
    is_unasked: bool
    ended: float = math.inf

    def holds(self, heard: str) -> bool:
        return fuzz.partial_ratio(plain(heard), plain(self.reply_text.text)) >= _ALIKE


class OwnVoice:
    def __init__(self) -> None:
        self._sayings: deque[_Saying] = deque(maxlen=_MOST_REMEMBERED)

    @contextmanager
    def saying(self, reply_text: ReplyText, station: object, *, is_unasked: bool) -> Iterator[None]:
        self._sayings.append(saying := _Saying(reply_text, station, is_unasked))
        try:
            yield
        finally:
            saying.ended = time.monotonic()

    def may_have_said(
        self, heard: str, seconds_ago: float, wake_phrase: str | None, stop_words: StopWords, but: object
    ) -> bool:
        """`seconds_ago` is when the speech began. The station `but` knows its own voice.

        A reply repeats the words of a command that somebody else may be giving, so without the wake word only
        announcements count.
        """
        sayings = self._since(seconds_ago, but)
        if stop_words.are_all_of(heard):  # which must get through a ring that merely has the word in it
            return any(stop_words.are_all_of(one.reply_text.text) for one in sayings)
        return any(
            (wake_phrase is not None and after_phrase(one.reply_text.text, wake_phrase) is not None)
            or (one.is_unasked and one.holds(heard))
            for one in sayings
        )

    def another_may_have_said(self, heard: str, seconds_ago: float, than: object) -> bool:
        """For an answer, which needs no wake word: the next room's reply may well be "Yes"."""
        return any(one.holds(heard) for one in self._since(seconds_ago, than))

    def _since(self, seconds_ago: float, but: object) -> list[_Saying]:
        since = time.monotonic() - seconds_ago - _LINGERS_S
        return [one for one in self._sayings if one.ended > since and one.station is not but]
