"""A device's own media player, which plays radio stations."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from aioesphomeapi import (
    APIConnectionError,
    EntityState,
    MediaPlayerCommand,
    MediaPlayerEntityState,
    MediaPlayerState,
)

from housecall.music.backend import ABILITIES, SELF_DUCKING, PlayerBackend
from housecall.stations.esphome.connection import DeviceConnection
from housecall_devices.announcement import Report
from housecall_devices.device import Ability, Device, Kind, State, Trait, Value
from housecall_devices.orders import Status

_REPORTS_WITHIN_S = 5.0
_PLAYBACK = {MediaPlayerState.PLAYING: "playing", MediaPlayerState.PAUSED: "paused"}
_ORDERS = {
    "play": (MediaPlayerCommand.PLAY, "playing"),
    "stop": (MediaPlayerCommand.STOP, "stopped"),
}


class SatellitePlayer(PlayerBackend):
    def __init__(self, station_id: str, name: str, room: str) -> None:
        abilities = {trait: ABILITIES[trait] for trait in (Trait.VOLUME, Trait.MUTED, Trait.STREAM, Trait.STATION)}
        abilities[Trait.PLAYBACK] = Ability(reported=True, choices=("play", "stop"))  # radio is live
        super().__init__(
            Device(f"satellite:{station_id}", name, Kind.PLAYER, abilities, room, (), "speaker", SELF_DUCKING)
        )
        self._live: DeviceConnection | None = None
        self._reported = asyncio.Event()
        self._tuned: tuple[str, Value | None] | None = None  # the address and the name of the latest station
        self._orders: set[asyncio.Task[Status | None]] = set()

    @contextmanager
    def reached_by(self, device: DeviceConnection) -> Iterator[None]:
        self._live, self.connected, self.problem = device, True, None
        device.client.subscribe_states(self._take)
        try:
            yield
        finally:
            self._live, self.connected, self.problem = None, False, "unreachable"
            self.report({})

    def carry_out(self, change: State) -> asyncio.Future[Status | None]:
        self._orders.add(task := asyncio.create_task(self._carry_out(change)))
        task.add_done_callback(self._orders.discard)
        return task

    async def _carry_out(self, change: State) -> Status | None:
        try:
            wanted = self._send(change)
        except APIConnectionError:
            return Status.NOT_SENT
        with suppress(TimeoutError):
            async with asyncio.timeout(_REPORTS_WITHIN_S):
                while any(self._state.get(trait) != value for trait, value in wanted.items()):
                    self._reported.clear()
                    await self._reported.wait()
                self._report(self._state)
                return Status.DONE
        return Status.NO_ANSWER

    def _send(self, change: State) -> dict[Trait, Value]:
        """Returns what it should then report."""
        if not ((device := self._live) and device.player):
            raise APIConnectionError
        key, wanted = device.player.key, dict[Trait, Value]()
        send: Callable[..., None] = device.client.media_player_command
        if isinstance(volume := change.get(Trait.VOLUME), int | float):
            send(key, volume=volume / 100)
            wanted[Trait.VOLUME] = round(volume)
        if (muted := change.get(Trait.MUTED)) is not None:
            send(key, command=MediaPlayerCommand.MUTE if muted else MediaPlayerCommand.UNMUTE)
            wanted[Trait.MUTED] = muted
        if Trait.STREAM in change:
            self._tuned = str(change[Trait.STREAM]), change.get(Trait.STATION)
        is_resumed = change.get(Trait.PLAYBACK) == "play" and self._state.get(Trait.PLAYBACK) == "stopped"
        if self._tuned and (Trait.STREAM in change or is_resumed):
            send(key, media_url=self._tuned[0], announcement=False)
            wanted[Trait.PLAYBACK] = "playing"
        elif Trait.PLAYBACK in change:
            command, wanted[Trait.PLAYBACK] = _ORDERS[str(change[Trait.PLAYBACK])]
            send(key, command=command, announcement=False)
        return wanted

    def _take(self, state: EntityState) -> None:
        player = self._live and self._live.player
        if isinstance(state, MediaPlayerEntityState) and player and state.key == player.key:
            playback = _PLAYBACK.get(state.state or MediaPlayerState.NONE, "stopped")
            if state.state == MediaPlayerState.ANNOUNCING:  # the music goes on beneath it
                playback = str(self._state.get(Trait.PLAYBACK, "stopped"))
            volume = round(state.volume * 100) if 0 <= state.volume <= 1 else None
            self._report({Trait.PLAYBACK: playback, Trait.VOLUME: volume, Trait.MUTED: state.muted})
            self._reported.set()

    def _report(self, state: Report) -> None:
        is_tuned = self._tuned and state.get(Trait.PLAYBACK) != "stopped"
        self.report({**state, Trait.STATION: self._tuned[1] if self._tuned and is_tuned else None})
