"""Media players."""

from collections.abc import Mapping
from typing import Annotated, Literal

from pydantic import Field

from housecall.calls.refusal import Refusal, Unable
from housecall.functions.device_function import DeviceFunction, Percent, PercentStep, Subject, works
from housecall.languages.text import tokens
from housecall.music.queries import names_nothing
from housecall.music.radio import Radio, is_any_station
from housecall_devices.device import Kind, State, Trait, Value

MediaType = Literal["song", "artist", "album", "genre", "playlist", "station"]
Tracks = Annotated[int, Field(ge=1, le=50)]


class PlayMusic(DeviceFunction):
    """Only addresses from the settings are ever sent."""

    def __init__(self, stations: Mapping[str, str]) -> None:
        def play_music(
            player: Subject,
            query: str | None = None,
            type: MediaType | None = None,
            shuffle: bool | None = None,
            volume: Percent | None = None,
        ) -> State:
            """Play music or a radio station.

            Args:
                query: The song, artist, album, genre, playlist or station, as it was said. Leave out for any music.
                type: Only if it was said.
                shuffle: Only if it was said.
                volume: Percent, if one was said.
            """
            change = self._media(player, query or "", type)
            if shuffle and Trait.STREAM not in change:
                change[Trait.SHUFFLE] = True
            return change if volume is None else change | {Trait.VOLUME: volume}

        super().__init__(play_music, (Kind.PLAYER,))
        self.radio = Radio(stations)

    def _media(self, player: Subject, query: str, media_type: str | None) -> dict[Trait, Value]:
        words, device = tokens(query), player.device
        has_a_library, is_open = device.can_set(Trait.MEDIA), names_nothing(words) and media_type in (None, "station")
        if is_any_station(words) or (is_open and media_type == "station"):
            return self._tuned(player, None)
        if is_open and (player.state.get(Trait.PLAYBACK) == "paused" or not has_a_library):
            is_idle = player.state.get(Trait.PLAYBACK) != "paused" and device.can_set(Trait.STREAM)
            return self._tuned(player, None) if is_idle and self.radio.stations else {Trait.PLAYBACK: "play"}
        if media_type in (None, "station") and not is_open:
            if station := self.radio.find(words, must_be_one=media_type == "station" or not has_a_library):
                return self._tuned(player, station)
            if media_type:
                raise Refusal("unknown_station", station=query)
        if not has_a_library:
            raise Unable("no_library", device=device.spoken_name)
        typed = {Trait.MEDIA_TYPE: media_type} if media_type and device.can_set(Trait.MEDIA_TYPE) else {}
        return {Trait.MEDIA: "" if is_open else " ".join(query.split()), **typed}

    def _tuned(self, player: Subject, station: str | None) -> dict[Trait, Value]:
        """With no name, the station that it is on, or else the first."""
        stations, now = self.radio.stations, str(player.state.get(Trait.STATION))
        if not stations:
            raise Refusal("no_stations")
        station = station or (now if now in stations else next(iter(stations)))
        named = {Trait.STATION: station} if player.device.can_set(Trait.STATION) else {}
        return {Trait.STREAM: stations[station], **named}


@works(Kind.PLAYER)
def resume_music(player: Subject) -> State:
    """Go on playing what was paused or stopped."""
    return {Trait.PLAYBACK: "play"}


@works(Kind.PLAYER)
def pause_music(player: Subject) -> State:
    """Pause what is playing."""
    return {Trait.PLAYBACK: _offered(player, "pause", "stop")}


@works(Kind.PLAYER)
def stop_music(player: Subject) -> State:
    """Stop what is playing."""
    return {Trait.PLAYBACK: _offered(player, "stop", "pause")}


def _offered(player: Subject, best: str, otherwise: str) -> str:
    player.need(Trait.PLAYBACK)
    choices = player.device.abilities[Trait.PLAYBACK].choices
    return otherwise if otherwise in choices and best not in choices else best


@works(Kind.PLAYER)
def next_track(player: Subject, tracks: Tracks | None = None) -> State:
    """Skip to the next track.

    Args:
        tracks: How many, if more than one.
    """
    return _in_the_queue(player, "next") | _so_many(player, tracks)


@works(Kind.PLAYER)
def previous_track(player: Subject, tracks: Tracks | None = None) -> State:
    """Go back to the track before.

    Args:
        tracks: How many, if more than one.
    """
    return _in_the_queue(player, "previous") | _so_many(player, tracks)


@works(Kind.PLAYER)
def restart_track(player: Subject) -> State:
    """Play this track again from its start."""
    return _in_the_queue(player, "restart")


def _in_the_queue(player: Subject, playback: str) -> dict[Trait, Value]:
    """A stray "next" never starts the music."""
    if player.state.get(Trait.PLAYBACK) == "stopped":
        raise Unable("not_playing", device=player.device.spoken_name)
    if Trait.STATION in player.state:
        raise Unable("is_a_station", station=player.state[Trait.STATION])
    return {Trait.PLAYBACK: playback}


def _so_many(player: Subject, tracks: int | None) -> dict[Trait, Value]:
    if tracks is None or tracks == 1:
        return {}
    if not player.device.can_set(Trait.TRACKS):
        raise Unable("one_at_a_time", device=player.device.spoken_name)
    return {Trait.TRACKS: tracks}


@works(Kind.PLAYER)
def set_shuffle(player: Subject, shuffle: bool) -> State:
    """Play tracks in a random order, or in their own.

    Args:
        shuffle: Whether the order is random.
    """
    return {Trait.SHUFFLE: shuffle}


@works(Kind.PLAYER)
def set_repeat(player: Subject, repeat: Literal["off", "one", "all"]) -> State:
    """Repeat one track or all of them, or stop repeating.

    Args:
        repeat: What is repeated.
    """
    return {Trait.REPEAT: repeat}


@works(Kind.PLAYER)
def set_player_volume(player: Subject, volume: Percent) -> State:
    """Set the volume of a music player, speaker or television.

    Args:
        volume: Percent.
    """
    return {Trait.VOLUME: volume}


@works(Kind.PLAYER)
def adjust_player_volume(player: Subject, by: PercentStep) -> State:
    """Make a music player, speaker or television louder or quieter than it is.

    Args:
        by: Percent to add: 10 is louder, -10 is quieter.
    """
    wanted, now = player.stepped(Trait.VOLUME, by), player.number(Trait.VOLUME) or 0
    if by < 0 and player.state.get(Trait.MUTED):  # a new volume would make it heard
        raise Unable("is_muted", device=player.device.spoken_name)
    return {Trait.VOLUME: min(wanted, 100) if wanted > 0 else -(-now // 2)}  # quieter is never silent


@works(Kind.PLAYER)
def mute_player(player: Subject, muted: bool) -> State:
    """Mute or unmute a music player, speaker or television.

    Args:
        muted: Whether it is to be silent.
    """
    return {Trait.MUTED: muted}


@works(Kind.PLAYER)
def turn_on_player(player: Subject) -> State:
    """Turn on a television or another media player."""
    return {Trait.POWER: True} if player.device.can_set(Trait.POWER) else resume_music.plan(player)


@works(Kind.PLAYER)
def turn_off_player(player: Subject) -> State:
    """Turn off a television or another media player."""
    return {Trait.POWER: False} if player.device.can_set(Trait.POWER) else stop_music.plan(player)
