"""Sends one page what differs from what it was last sent. Nothing queues up: a slow page only misses steps."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import nullcontext
from typing import Any

from housecall.calls.call import Call
from housecall.conversation.turn import Turn
from housecall.errors import HousecallError
from housecall.frontends.daemon_view import DaemonView
from housecall.frontends.web.devices import DeviceChanges
from housecall.frontends.web.suggestions import description_of
from housecall.store.phrases import Learned

MOST_TURNS = 30
_TICK_S = 0.1
_LONGEST_SILENCE_S = 2  # a page that hears nothing takes the daemon to be frozen
_DEVICES_EVERY_S = 0.3
_TIMERS_EVERY_S = 0.5
_MOST_SCHEDULES = 100  # wording them holds up the loop
_STORED_EVERY_S = 5  # for what the command line changes


class PageFeed:
    def __init__(self, view: DaemonView, send: Callable[[dict[str, Any]], Awaitable[None]]) -> None:
        self._view, self._assistant, self._send = view, view.assistant, send
        self._one_at_a_time = asyncio.Lock()
        self._devices = DeviceChanges(view.switchboard.home, view.assistant.language)
        self._sent: dict[str, object] = {}
        self._looked: dict[str, float] = {}
        self._phrases: tuple[object, list[dict[str, str]]] = (None, [])
        self._schedules: dict[str, Any] = {}
        self._listed_at = self._sent_at = 0.0
        self._shown = asyncio.Event()
        self._shown.set()

    def set_hidden(self, hidden: bool) -> None:
        (self._shown.clear if hidden else self._shown.set)()

    async def run(self) -> None:
        self._assistant.watchers.append(self._note_turn)
        schedules = self._assistant.schedules
        try:
            with schedules.watching(self._looked.clear) if schedules else nullcontext():
                while await self._shown.wait():
                    await self._send_changes()
                    await asyncio.sleep(_TICK_S)
        finally:
            self._assistant.watchers.remove(self._note_turn)

    async def catch_up(self) -> None:
        self._looked.clear()
        await self._send_changes()

    def _note_turn(self, _: Turn) -> None:
        self._looked.clear()

    async def _send_changes(self) -> None:
        async with self._one_at_a_time:
            if (changes := await self._changes()) or time.monotonic() - self._sent_at >= _LONGEST_SILENCE_S:
                await self._send({"changes": changes, "clock": time.monotonic()})
                self._sent_at = time.monotonic()

    async def _changes(self) -> dict[str, object]:
        now: dict[str, object] = {"status": self._status(), "faults": dict(self._view.faults())}
        if schedules := self._assistant.schedules:
            now |= {"ringing": schedules.ringing(), "notices": schedules.notices()}
        if self._is_due("stored", _STORED_EVERY_S):
            self._schedules = await self._ask("schedules", {"most": _MOST_SCHEDULES})
            self._listed_at = time.monotonic()
            now["turns"] = await self._ask("history", {"list": MOST_TURNS})
            now["names"] = await self._ask("names", {"list": True})
            now["lists"] = await self._ask("lists", {})
            now["automations"] = await self._ask("automations", {"most": _MOST_SCHEDULES})
            now["phrases"] = self._learned()
        if "turns" in now or self._is_due("timers", _TIMERS_EVERY_S):
            now["stations"] = await self._ask("stations", {})
            now["schedules"] = _run_down(self._schedules, int(time.monotonic() - self._listed_at))
        changes = {part: value for part, value in now.items() if self._sent.get(part) != value}
        self._sent |= changes
        if self._is_due("devices", _DEVICES_EVERY_S) and (devices := self._devices.since_last()):
            changes["devices"] = devices
        return changes

    def _is_due(self, part: str, every_s: float) -> bool:
        if is_due := part not in self._looked or time.monotonic() - self._looked[part] >= every_s:
            self._looked[part] = time.monotonic()
        return is_due

    def _status(self) -> dict[str, object]:
        voice = self._view.voice if self._view.voice and self._view.voice.listens else None
        return {
            "language": self._assistant.language.code,
            "area": self._assistant.area,
            "is_demo": self._view.settings.demo,
            "doing": self._assistant.activity.now,
            "muted": self._view.mute.is_muted,
            "hears": voice is not None and not voice.faults.keys() & {"microphone", "recogniser"},
            "has_audio": voice is not None,
            "wake": voice and voice.wake_phrase,
            "level": round(voice.level, 2) if voice else 0,
        }

    async def _ask(self, service: str, request: dict[str, object]) -> Any:
        try:
            return await self._view.services[service](request)
        except HousecallError as error:
            return {"error": str(error)}

    def _learned(self) -> list[dict[str, str]]:
        """Worded again only when they or the devices change, since there can be a thousand."""
        phrases = self._assistant.dialogue.decider.learned.all
        if (source := (phrases, self._view.switchboard.home.revision)) != self._phrases[0]:
            self._phrases = source, [{"text": each.text, "does": self._description(each)} for each in reversed(phrases)]
        return self._phrases[1]

    def _description(self, learned: Learned) -> str:
        calls = [Call(call.name, call.arguments) for call in learned.calls]
        what = description_of(self._assistant.dialogue, calls, self._assistant.area)
        return self._assistant.language.say(what or [call.name for call in calls])


def _run_down(listed: dict[str, Any], since_s: int) -> dict[str, Any]:
    """Only a timer is shown running down. That is counted here, since wording every schedule is slow."""

    def seconds_left(entry: dict[str, Any]) -> int | None:
        return entry["seconds_left"] - (since_s if entry["next"] else 0) if entry["kind"] == "timer" else None

    entries = listed.get("schedules", ())
    counted = [entry | {"seconds_left": seconds_left(entry)} for entry in entries]
    return {"schedules": counted, "error": listed.get("error")}
