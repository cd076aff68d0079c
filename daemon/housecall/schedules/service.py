"""What the page, health and `housecall schedules` see of the schedules, and ask of them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from housecall.calls.refusal import Refusal
from housecall.calls.tool import Asker, Result
from housecall.errors import HousecallError
from housecall.languages.language import phrase
from housecall.schedules.choosing import by_ids
from housecall.schedules.operations import ScheduleTools, needs_a_yes
from housecall.schedules.phrasing.start_and_end import ScheduleQuestion
from housecall.schedules.shut_offs import shut_offs
from housecall.store.schedules import Entry

_ASKER = Asker("", None, "housecall schedules")
_MOST_RESTORABLE = 100


class ScheduleService:
    def __init__(self, operations: ScheduleTools) -> None:
        self._operations, self._schedules, self._language = operations, operations.schedules, operations.language
        self._removed: dict[int, Entry] = {}

    def notices(self) -> list[dict[str, Any]]:
        return [{"id": key, "text": text} for key, text in self._schedules.untold().items()]

    def ringing(self) -> list[dict[str, Any]]:
        return [
            {
                "id": one.id,
                "kind": one.kind,
                "label": one.label,
                "text": self._language.say_all([self._operations.wording.ring(one)]),
            }
            for one in self._operations.ringer.ringing
        ]

    def countdowns(self) -> list[tuple[Entry, int, bool]]:
        """For a device that shows them: each timer with its seconds left, and whatever rings."""
        ringing, now = {one.id: one for one in self._operations.ringer.ringing}, self._schedules.clock.now()
        timers = (one for one in self._schedules.entries.values() if one.kind == "timer" and one.id not in ringing)
        left = [(one, one.seconds_left(now)) for one in timers]
        return [
            *((one, max(round(seconds), 0), False) for one, seconds in left),
            *((one, 0, True) for one in ringing.values()),
        ]

    def faults(self) -> dict[str, str | None]:
        """By part, as health takes them."""
        schedules = self._schedules
        causes = [
            self._language.say_all([schedules.fault]) if schedules.fault else schedules.write_fault,
            *schedules.unconfirmed.values(),
        ]
        return {"schedules": " ".join(filter(None, causes)) or None}

    @contextmanager
    def watching(self, watcher: Callable[[], None]) -> Iterator[None]:
        """It is called when the schedules, the notices or what rings have changed."""
        lists = (self._schedules.watchers, self._operations.ringer.watchers)
        for watchers in lists:
            watchers.append(watcher)
        try:
            yield
        finally:
            for watchers in lists:
                watchers.remove(watcher)

    async def respond(self, request: Any) -> dict[str, Any]:
        """JSON in, JSON out. Raises `HousecallError`."""
        if self._schedules.fault:
            raise HousecallError(self._language.say(self._schedules.fault))
        try:
            async with self._schedules.writing:
                question = self._question(request)
                result = None if question else await self._change(request)
        except Refusal as refusal:
            raise HousecallError(self._language.say(refusal.reason)) from None
        except ScheduleQuestion as unclear:
            raise HousecallError(f"{self._language.say(unclear.reason)} Give the time in full.") from None
        finally:
            change = self._schedules.changes.pop(_ASKER.conversation, None)
        removed = {key: old for key, old in change.before.items() if old and key in change.dropped} if change else {}
        self._removed = dict([*self._removed.items()][-_MOST_RESTORABLE:]) | removed
        return {
            "reply": result.reply if result else "",
            "question": question,
            "removed": list(removed),
            "schedules": list(map(self._listed, self._schedules.soonest_first()[: request.get("most")])),
            "missed": list(self._schedules.untold().values()),
            "notices": self.notices(),
            "ringing": self.ringing(),
        }

    def _question(self, request: Any) -> str | None:
        if not request.get("yes") and needs_a_yes(entries := self._to_cancel(request)):
            return self._language.say_all(
                [phrase("turn.shall_i", actions=self._operations.wording.cancelling(entries))]
            )
        return None

    async def _change(self, request: Any) -> Result | None:
        match request:
            case {"cancel": list() | "all" as which}:
                entries = self._to_cancel(request)
                told = [(await self._operations.cancel_schedule(_ASKER, by_ids(entries))).reply] if entries else []
                kept = shut_offs(self._schedules.soonest_first()) if which == "all" else []
                if kept and not told:
                    raise Refusal("secures", entries=self._operations.wording.names(kept))
                told += [phrase("refusal.secures", entries=self._operations.wording.names(kept))] * bool(kept)
                return Result(self._language.say_all(told))
            case {"change": int(key), "to": str(when)} if when.strip():
                return await self._operations.change_schedule(_ASKER, by_ids(self._entries([key])), when)
            case {"restore": list(ids)}:
                return await self._restore(ids)
            case {"dismiss": list(ids)}:
                await self._schedules.record({}, {key: None for key in self._schedules.untold() if key in ids})
            case {"stop": True}:
                return await self._operations.stop_ringing(_ASKER)
            case {"snooze": True}:
                return await self._operations.snooze(_ASKER)
        return None

    def _to_cancel(self, request: Any) -> list[Entry]:
        match request:
            case {"cancel": list(ids)}:
                return self._entries(ids)
            case {"cancel": "all"}:
                return [entry for entry in self._schedules.soonest_first() if not shut_offs([entry])]
            case _:
                return []

    async def _restore(self, ids: list[Any]) -> Result:
        removed = [entry for key, entry in self._removed.items() if key in ids]
        if not (back := list(filter(None, map(self._schedules.revived, removed)))):
            raise Refusal("in_the_past" if removed else "not_restorable")
        await self._schedules.change(_ASKER.conversation, back)
        for entry in removed:
            del self._removed[entry.id]
        return Result(self._language.say_all(self._operations.wording.describe_all(back)))

    def _entries(self, ids: list[Any]) -> list[Entry]:
        if unknown := [key for key in ids if not isinstance(key, int) or key not in self._schedules.entries]:
            raise HousecallError(f"There is no schedule {unknown[0]}. `housecall schedules` lists them.")
        return [self._schedules.entries[key] for key in dict.fromkeys(ids)]

    def _listed(self, entry: Entry) -> dict[str, Any]:
        clock, is_paused = self._schedules.clock, entry.paused_with is not None
        return {
            "id": entry.id,
            "kind": entry.kind,
            "label": entry.label,
            "when": entry.rule,
            "next": None if is_paused else clock.local(entry.due).astimezone(clock.zone).isoformat(timespec="seconds"),
            "seconds_left": round(entry.seconds_left(clock.now())),
            "area": entry.area,
            "text": self._language.say_all([self._operations.wording.describe(entry)]),
        }
