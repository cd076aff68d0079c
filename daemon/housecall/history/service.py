"""Past turns: the latest in memory, and all of them in the store."""

import base64
from collections import deque
from collections.abc import Callable
from typing import Any

from housecall.errors import HousecallError
from housecall.history.writer import HistoryWriter, moment_of
from housecall.schedules.clock import Clock
from housecall.store.history import MOST_TURNS, Row

IN_MEMORY = 50
_LARGEST_ID = 2**63 - 1


class History:
    def __init__(self, clock: Clock, keep_s: float, writer: HistoryWriter | None) -> None:
        self._clock, self._keep_s, self._writer = clock, keep_s, writer
        self._last_id = writer.last_id if writer else 0
        self._recent = deque[Row](maxlen=IN_MEMORY)

    def add(self, record: dict[str, Any], wav: Callable[[], bytes] | None = None) -> None:
        self._last_id += 1
        wav = wav if self._writer and self._writer.keeps_audio else None
        self._recent.append(row := Row(self._last_id, moment_of(self._clock), record | {"audio": wav is not None}))
        if self._writer:
            self._writer.add(row, wav)

    async def respond(self, request: object) -> Any:
        match request:
            case {"list": int(most), **filters} if most >= 0:
                return await self._find(min(most, MOST_TURNS), only_missed=bool(filters.get("missed")))
            case {"turn": int(number)}:
                if 0 < number <= _LARGEST_ID and (found := await self._find(1, only_id=number)):
                    return found[0]
                raise HousecallError(f"There is no turn {number}. `housecall history` lists those that are kept.")
            case {"audio": int(number)}:
                if 0 < number <= _LARGEST_ID and self._writer and (wav := await self._writer.wav(number)):
                    return base64.b64encode(wav).decode()
                raise HousecallError(f"Turn {number} has no recording. Spoken turns do with `history.audio = true`.")
            case {"clear": True}:
                self._recent.clear()
                if self._writer:
                    await self._writer.clear()
                return {"cleared": True}
            case {"fault": True}:
                return self._writer and self._writer.fault
            case _:
                raise HousecallError("History does not know that request.")

    async def _find(self, most: int, only_id: int | None = None, only_missed: bool = False) -> list[dict[str, Any]]:
        now = moment_of(self._clock)
        while self._keep_s and self._recent and now.uptime - self._recent[0].moment.uptime > self._keep_s:
            self._recent.popleft()
        rows = {row.id: row for row in self._recent if row.matches(only_id, only_missed)}
        if self._writer and len(rows) < most:
            rows = {row.id: row for row in await self._writer.rows(most, only_id, only_missed)} | rows
        return [
            {"id": number, "at": self._clock.local(row.moment.seen_from(now)).isoformat(timespec="seconds")}
            | row.record
            for number, row in sorted(rows.items(), reverse=True)[:most]
        ]
