"""Media players. The numbers are bits of `supported_features`."""

from housecall_devices import units
from housecall_devices.backends.hub.controls import Controls, ServiceCall, call, switch
from housecall_devices.device import Trait

SEARCH = "search_media"
_OFF = ("off", "standby")
_PLAYBACKS = {"playing": "playing", "buffering": "playing", "paused": "paused"} | dict.fromkeys(
    ("idle", *_OFF), "stopped"
)
_PLAYBACK_SERVICES = {
    "play": (16384, "media_play", {}),
    "pause": (1, "media_pause", {}),
    "stop": (4096, "media_stop", {}),
    "next": (32, "media_next_track", {}),
    "previous": (16, "media_previous_track", {}),
    "restart": (2, "media_seek", {"seek_position": 0}),
}
_REPEATS = ("off", "one", "all")


def player(controls: Controls) -> None:
    entity = controls.entity
    if entity.has(128 | 256):
        controls.add(Trait.POWER, None if entity.state == "unknown" else entity.state not in _OFF, switch)
    if entity.has(4):
        level = entity.number("volume_level")
        now = None if level is None else units.to_percent(level, 1)
        controls.add(Trait.VOLUME, now, lambda to: call("volume_set", volume_level=to / 100))
    if entity.has(8):
        controls.add(Trait.MUTED, entity.flag("is_volume_muted"), lambda to: call("volume_mute", is_volume_muted=to))
    if entity.has(32768):
        controls.add(Trait.SHUFFLE, entity.flag("shuffle"), lambda to: call("shuffle_set", shuffle=to))
    if entity.has(262144):
        repeat = entity.text("repeat") if entity.text("repeat") in _REPEATS else None
        controls.add(Trait.REPEAT, repeat, lambda to: call("repeat_set", repeat=to), choices=_REPEATS)
    able = {
        playback: (service, data)
        for playback, (feature, service, data) in _PLAYBACK_SERVICES.items()
        if entity.has(feature)
    }
    command = (lambda playback: call(able[playback][0], **able[playback][1])) if able else None
    controls.add(Trait.PLAYBACK, _PLAYBACKS.get(entity.state), command, choices=tuple(able))
    for trait, name in ((Trait.TITLE, "title"), (Trait.ARTIST, "artist"), (Trait.ALBUM, "album_name")):
        controls.add(trait, entity.text(f"media_{name}"))
    if entity.has(512):
        _sources(controls)


def _sources(controls: Controls) -> None:
    def search(words: str) -> ServiceCall:
        if not words:
            return call("media_play")
        sort = controls.wanted.get(Trait.MEDIA_TYPE)
        only = {"media_filter_classes": ["track" if sort == "song" else sort]} if sort else {}
        return call(SEARCH, search_query=words, **only)

    controls.add_unreported(
        Trait.STREAM, lambda url: call("play_media", media_content_id=url, media_content_type="music")
    )
    controls.add_unreported(Trait.STATION, lambda _: None)
    if controls.entity.has(4194304):
        controls.add_unreported(Trait.MEDIA, search)
        controls.add_unreported(Trait.MEDIA_TYPE, lambda _: None)
