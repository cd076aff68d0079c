"""The demo's player. It has a small library and makes no sound."""

import asyncio
import random
import tomllib
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from housecall.languages.language import load_language
from housecall.music.backend import ABILITIES, PUT_BACK, PlayerBackend, tracks_skipped
from housecall.music.library import Library, TagName
from housecall_devices.device import Device, Kind, State, Trait, Value
from housecall_devices.orders import Status

Track = dict[str, str]  # its tags
_STATES = {"play": "playing", "pause": "paused", "stop": "stopped", "restart": "playing"}
_SHOWN = (Trait.TITLE, Trait.ARTIST, Trait.ALBUM, Trait.STATION)


class DemoPlayer(PlayerBackend):
    def __init__(self, language: str, room: str | None, on_change: Callable[[str, str], None] | None = None) -> None:
        """`on_change` is told its name and, in a few words, its new state."""
        plan = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
        name = load_language(language).data("demo")["player"]
        super().__init__(Device("demo:player", name, Kind.PLAYER, ABILITIES, room, (), "speaker", "demo"))
        self._tracks: list[Track] = plan["tracks"]
        self._playlists: dict[str, list[str]] = plan["playlists"]
        self._on_change = on_change
        self._queue: list[Track] = []
        self._place, self._playback = 0, "stopped"
        self._replaced: tuple[list[Track], int, str] = [], 0, "stopped"
        self._settings: dict[Trait, Value] = {Trait.VOLUME: 40, Trait.MUTED: False, Trait.SHUFFLE: False}
        self._settings[Trait.REPEAT] = "off"
        self._report()

    @cached_property
    def _library(self) -> Library:
        return Library(self._tags)

    def carry_out(self, change: State) -> asyncio.Future[Status | None]:
        answer: asyncio.Future[Status | None] = asyncio.get_running_loop().create_future()
        if (queue := self._new_queue(change)) == []:
            answer.set_result(Status.NOT_FOUND)
            return answer
        self._settings |= {trait: change[trait] for trait in self._settings if trait in change}
        if Trait.VOLUME in change:
            self._settings[Trait.MUTED] = False
        if queue:
            self._replaced = self._queue, self._place, self._playback
            self._queue = random.sample(queue, len(queue)) if change.get(Trait.SHUFFLE) else queue
            self._place, self._playback = 0, "playing"
        for _ in range(tracks_skipped(change)):
            self._control(change.get(Trait.PLAYBACK))
        words = self._report()
        if self._on_change:
            self._on_change(self.device.name, words)
        answer.set_result(Status.DONE)
        return answer

    def _new_queue(self, change: State) -> list[Track] | None:
        if Trait.STREAM in change:
            return [{Trait.STATION: str(change.get(Trait.STATION, ""))}]
        if not change.get(Trait.MEDIA):
            starts = Trait.MEDIA in change or (change.get(Trait.PLAYBACK) == "play" and not self._queue)
            return random.sample(self._tracks, len(self._tracks)) if starts else None
        found = self._library.choose(str(change[Trait.MEDIA]), str(change.get(Trait.MEDIA_TYPE, "any")), self._tags)
        if found and found.field == "playlist":
            return [one for title in self._playlists[found.values[0]] for one in self._tracks if one["title"] == title]
        return [track for track in self._tracks if found and track.get(found.field) in found.values]

    def _control(self, playback: Value | None) -> None:
        if playback == PUT_BACK:
            (self._queue, self._place, self._playback), self._replaced = self._replaced, ([], 0, "stopped")
        elif playback == "play" or (playback and self._playback != "stopped"):
            place = max(self._place + {"next": 1, "previous": -1}.get(str(playback), 0), 0)
            is_over = place == len(self._queue) and self._settings[Trait.REPEAT] == "off"
            self._place = place % len(self._queue)
            self._playback = "stopped" if is_over else _STATES.get(str(playback), "playing")

    def _tags(self, field: TagName, by: tuple[TagName, str] | None = None) -> list[str]:
        if field == "playlist":
            return list(self._playlists)
        return sorted({one[field] for one in self._tracks if field in one and (not by or one.get(by[0]) == by[1])})

    def _report(self) -> str:
        track = self._queue[self._place] if self._playback != "stopped" else {}
        shown = {trait: track[trait] for trait in _SHOWN if trait in track}
        self.report({**self._settings, Trait.PLAYBACK: self._playback, **shown})
        volume = "muted" if self._settings[Trait.MUTED] else f"volume {self._settings[Trait.VOLUME]:g}"
        return ", ".join([" ".join([self._playback, *list(shown.values())[:1]]), volume])
