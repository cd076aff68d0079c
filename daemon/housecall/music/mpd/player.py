"""Changes of state as MPD's commands, and its status as a state. All of it blocks, and belongs to one thread."""

import logging
import random
import time
from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

from mpd import CommandError, FailureResponseCode

from housecall.music.backend import PUT_BACK, tracks_skipped
from housecall.music.library import Library, Selection
from housecall.music.mpd.connection import ANSWER_S, MpdCommand, MpdConnection
from housecall_devices.device import State, Trait, Value
from housecall_devices.orders import Status

log = logging.getLogger(__name__)

MpdStatus = Mapping[str, str]
_PLAYBACK = {"play": "playing", "pause": "paused", "stop": "stopped"}
_LONGEST_MIX = 500  # tracks
_ARTISTS_IN_A_MIX = 8  # MPD goes through its whole library for each
_MOST_SPELLINGS = 4
_MOST_PUT_BACK = 3
_UNMUTED = 30  # percent, if it was never heard
_WORK_S = 15
_START_S = 8  # for a stream to be heard


@dataclass(frozen=True, slots=True)
class _Queue:
    files: list[str]
    status: MpdStatus


class MpdPlayer:
    def __init__(self, stations: Mapping[str, str], library: Callable[[], Library]) -> None:
        self._station_at = {address: name for name, address in reversed(list(stations.items()))}
        self._library = library
        self._replaced: deque[_Queue] = deque(maxlen=_MOST_PUT_BACK)
        self._audible = _UNMUTED  # the last volume but zero: MPD has no mute of its own
        self._is_muted = False

    def state(self, mpd: MpdConnection) -> State:
        mpd.wait_at_most(ANSWER_S)
        status, song = mpd.run("status"), mpd.run("currentsong")
        state: dict[Trait, Value] = {
            Trait.PLAYBACK: _PLAYBACK[status["state"]],
            Trait.SHUFFLE: status.get("random") == "1",
            Trait.REPEAT: "off" if status.get("repeat") != "1" else "one" if status.get("single") == "1" else "all",
        }
        if (volume := int(status.get("volume", -1))) >= 0:  # it has a mixer
            self._audible, self._is_muted = volume or self._audible, self._is_muted and not volume
            state |= {Trait.VOLUME: self._audible if self._is_muted else volume, Trait.MUTED: not volume}
        return state | self._described(song) if song and status["state"] != "stop" else state

    def carry_out(self, mpd: MpdConnection, change: State) -> Status:
        mpd.wait_at_most(_WORK_S)
        before = mpd.run("status")
        try:
            adding = self._adding(mpd, change, before)
            if adding == []:
                return Status.NOT_FOUND
            self._set_volume(mpd, change)
            if adding:
                self._replace_queue(mpd, adding, before, bool(change.get(Trait.SHUFFLE)))
            elif commands := self._controls(change, before):
                mpd.run_all(commands)
            _skip(mpd, change)
        except CommandError as error:
            log.warning("MPD refused a command: %s", error)
            return Status.DIFFERENT
        starts = adding or change.get(Trait.PLAYBACK) == "play"
        return Status.DONE if not starts or _is_heard(mpd) else Status.DIFFERENT

    def _described(self, song: Mapping[str, Any]) -> dict[Trait, Value]:
        told = {Trait(tag): song.get(tag) for tag in ("title", "artist", "album")}
        if "://" in (file := song["file"]):
            told[Trait.STATION] = self._station_at.get(file) or song.get("name")
        else:
            told[Trait.TITLE] = told[Trait.TITLE] or PurePosixPath(file).stem
        return {trait: text if isinstance(text, str) else ", ".join(text) for trait, text in told.items() if text}

    def _set_volume(self, mpd: MpdConnection, change: State) -> None:
        if isinstance(volume := change.get(Trait.VOLUME), int | float):
            mpd.run("setvol", round(volume))
            self._audible, self._is_muted = round(volume) or self._audible, False
        if (muted := change.get(Trait.MUTED)) is not None:
            mpd.run("setvol", 0 if muted else self._audible)
            self._is_muted = bool(muted)

    def _adding(self, mpd: MpdConnection, change: State, status: MpdStatus) -> list[MpdCommand] | None:
        """What would fill a new queue: nothing if it is not in the library, and None if the queue is to stay."""
        if Trait.STREAM in change:
            return [("add", change[Trait.STREAM])]
        if words := str(change.get(Trait.MEDIA, "")):
            found = self._library().choose(words, str(change.get(Trait.MEDIA_TYPE, "any")), mpd.tags)
            return _selected(mpd, found) if found else []
        if Trait.MEDIA in change or (change.get(Trait.PLAYBACK) == "play" and status["playlistlength"] == "0"):
            artists = self._library().artists
            if len(artists) > _ARTISTS_IN_A_MIX:
                return [
                    *(("findadd", "artist", one) for one in random.sample(artists, _ARTISTS_IN_A_MIX)),
                    ("shuffle",),
                ]
            return [("add", ""), ("shuffle",)] if int(mpd.run("stats")["songs"]) else []
        return None

    def _replace_queue(self, mpd: MpdConnection, adding: list[MpdCommand], before: MpdStatus, shuffle: bool) -> None:
        self._replaced.append(_Queue([line.removeprefix("file: ") for line in mpd.run("playlist")], before))
        try:
            mpd.run_all([("clear",), *(command for command in adding if command != ("shuffle",))])
        except CommandError as error:
            if error.errno is not FailureResponseCode.PLAYLIST_MAX:  # as much as fits is plenty
                mpd.run_all(self._putting_back())
                raise
        is_a_mix = ("shuffle",) in adding
        commands: list[MpdCommand] = [("shuffle",)] * (shuffle or is_a_mix)
        if is_a_mix and int(mpd.run("status")["playlistlength"]) > _LONGEST_MIX:
            commands.append(("delete", (_LONGEST_MIX,)))
        mpd.run_all([*commands, ("random", int(shuffle)), ("play", 0)])

    def _controls(self, change: State, status: MpdStatus) -> list[MpdCommand]:
        commands: list[MpdCommand] = []
        if Trait.SHUFFLE in change:
            commands.append(("random", int(bool(change[Trait.SHUFFLE]))))
        if repeat := change.get(Trait.REPEAT):
            commands += [("repeat", int(repeat != "off")), ("single", int(repeat == "one"))]
        match change.get(Trait.PLAYBACK):
            case "play" | "stop" as name:
                commands.append((name,))
            case "pause":
                commands.append(("pause", 1))
            case "restart" if "song" in status:
                commands.append(("play", status["song"]))
            case playback if playback == PUT_BACK:
                commands += self._putting_back()
        return commands

    def _putting_back(self) -> list[MpdCommand]:
        if not self._replaced:
            return [("stop",)]
        queue = self._replaced.pop()
        status, commands = queue.status, list[MpdCommand]([("clear",), *(("add", file) for file in queue.files)])
        commands.append(("random", status.get("random", 0)))
        if status["state"] != "stop":
            can_seek = "duration" in status
            commands.append(("seek", status["song"], status["elapsed"]) if can_seek else ("play", status["song"]))
        return [*commands, *[("pause", 1)] * (status["state"] == "pause")]


def _selected(mpd: MpdConnection, found: Selection) -> list[MpdCommand]:
    by, values = found.by or (), found.values
    match found.field:
        case "playlist":
            return [("load", values[0])]
        case "file":
            return [("add", file) for file in values[:_LONGEST_MIX]]
        case "title":  # one recording, and not every cover of it
            return [("add", song["file"]) for song in mpd.run("find", "title", values[0], *by)[:1]]
        case "album":
            return [("findadd", "album", values[0], *by)]
        case field:
            return [*(("findadd", field, value) for value in values[:_MOST_SPELLINGS]), ("shuffle",)]


def _skip(mpd: MpdConnection, change: State) -> None:
    """A track at a time, since only MPD knows a shuffled order. It stops after the last."""
    if (way := change.get(Trait.PLAYBACK)) in ("next", "previous"):
        for _ in range(tracks_skipped(change)):
            if mpd.run("status")["state"] != "stop":
                mpd.run(way)


def _is_heard(mpd: MpdConnection) -> bool:
    """MPD says that it plays before it has opened a stream or the sound card."""
    deadline = time.monotonic() + _START_S
    while (status := mpd.run("status"))["state"] == "play" and "error" not in status:
        if "audio" in status or float(status.get("elapsed", 0)) or time.monotonic() > deadline:
            return True
        time.sleep(0.01)
    log.warning("MPD could not play: %s", status.get("error", "it stopped at once"))
    return False
