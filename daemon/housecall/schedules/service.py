"""What `housecall schedules` asks, of the daemon or in its own process: JSON in, JSON out."""

from typing import Any

from housecall.calls.refusal import Refusal
from housecall.calls.tool import Asker
from housecall.errors import HousecallError
from housecall.schedules.choosing import by_ids
from housecall.schedules.desk import Desk, Told
from housecall.schedules.phrasing.said import Unclear
from housecall.store.schedules import Entry

_ASKER = Asker("", None, "housecall schedules")


class Service:
    def __init__(self, desk: Desk) -> None:
        self._desk, self._book, self._language = desk, desk.book, desk.patterns.language

    async def respond(self, request: Any) -> dict[str, Any]:
        """Raises `HousecallError`."""
        if self._book.fault:
            raise HousecallError(self._language.say(self._book.fault))
        try:
            async with self._book.writing:
                told = await self._change(request)
        except Refusal as refusal:
            raise HousecallError(self._language.say(refusal.reason)) from None
        except Unclear as unclear:
            raise HousecallError(f"{self._language.say(unclear.question)} Give the time in full.") from None
        finally:
            self._book.changes.pop(_ASKER.conversation, None)
        return {
            "reply": self._language.join(list(map(self._language.say, told))),
            "schedules": list(map(self._listed, self._book.soonest_first()[: request.get("most")])),
            "missed": [text for key, text in self._book.notices.items() if key not in self._book.under_way],
        }

    async def _change(self, request: Any) -> Told:
        match request:
            case {"cancel": list(ids)}:
                return await self._desk.cancel_schedule(_ASKER, self._which(ids))
            case {"cancel": "all"} if self._book.entries:
                return await self._desk.cancel_schedule(_ASKER, self._desk.patterns.options["all"])
            case {"change": int(key), "to": str(when)} if when.strip():
                return await self._desk.change_schedule(_ASKER, self._which([key]), when)
            case _:
                return []

    def _which(self, ids: list[int]) -> str:
        if unknown := [key for key in ids if key not in self._book.entries]:
            raise HousecallError(f"There is no schedule {unknown[0]}. `housecall schedules` lists them.")
        return by_ids(self._book.entries[key] for key in ids)

    def _listed(self, entry: Entry) -> dict[str, Any]:
        clock, is_paused = self._book.clock, entry.paused_with is not None
        return {
            "id": entry.id,
            "kind": entry.kind,
            "label": entry.label,
            "when": entry.rule,
            "next": None if is_paused else clock.local(entry.due).astimezone(clock.zone).isoformat(timespec="seconds"),
            "seconds_left": round(entry.due - clock.now() if entry.paused_with is None else entry.paused_with),
            "area": entry.area,
            "text": self._language.join([self._language.say(self._desk.wording.standing(entry))]),
        }
