"""Finding and opening sound devices. PortAudio is one per process, so microphone and speaker go through here."""

import atexit
import threading
from contextlib import suppress
from functools import cache
from itertools import product
from typing import Any, Literal

from housecall.errors import HousecallError

Direction = Literal["input", "output"]
_CALLED = {"input": "microphone", "output": "speaker"}
_BUFFER_S = 0.1  # how long Python may be busy elsewhere before sound is lost
# ALSA's names for sound servers, which are listed only while one answers. ALSA's default may go round it, as on
# Raspberry Pi OS. PipeWire answers as "pulse" too, and may run for video alone beside PulseAudio.
_SOUND_SERVERS = ("pulse", "pipewire")
_BUSY_OR_GONE = {-9985, -9993}  # PortAudio's error codes

_lock = threading.RLock()
_open_streams: set[Any] = set()
_taken: dict[tuple[str, Direction, int], tuple[int, int]] = {}
_list_in_doubt = threading.Event()


class SoundFault(HousecallError):
    """A microphone or speaker cannot be used just now."""


@cache
def _sounddevice() -> Any:
    try:
        import sounddevice
    except OSError as error:
        raise SoundFault("PortAudio is not installed. Install it: sudo apt install libportaudio2") from error
    except Exception as error:  # importing it starts PortAudio, and its error's class is lost with the module
        raise SoundFault(f"The sound system did not start: {error}") from error
    # At exit it would wait for every stream, and for ever on a sound server that has hung.
    atexit.unregister(sounddevice._exit_handler)
    return sounddevice


def list_devices(direction: Direction) -> list[dict[str, Any]]:
    with _lock:
        sounddevice = _sounddevice()
        try:
            return [device for device in sounddevice.query_devices() if device[f"max_{direction}_channels"] > 0]
        except sounddevice.PortAudioError as error:  # as after a restart that failed
            raise SoundFault(f"The sound system did not start: {error}") from error


def find_device(name: str | None, direction: Direction) -> dict[str, Any]:
    """The device whose name has all the words of `name`, in any letter case; with none, the system's choice."""
    with _lock:
        devices = list_devices(direction)
        default = _sounddevice().default.device[direction]
    if not devices:
        raise SoundFault(f"No {_CALLED[direction]} was found. Plug one in, or start the sound server.")
    if not name:
        servers = [device for server in _SOUND_SERVERS for device in devices if device["name"] == server]
        return next(iter(servers + [device for device in devices if device["index"] == default]), devices[0])
    words = name.casefold().split()
    matching = [device for device in devices if all(word in device["name"].casefold() for word in words)]
    if not matching:
        names = ", ".join(f'"{device["name"]}"' for device in devices)
        raise SoundFault(f'No {_CALLED[direction]} has "{name}" in its name. There are: {names}.')
    return min(matching, key=lambda device: len(device["name"]))


def open_stream(name: str | None, direction: Direction, rate: int, block_s: float = 0, callback: Any = None) -> Any:
    """A started stream of floats: mono at `rate` if the device takes that, otherwise in a form that it does take."""
    with _lock:
        if _list_in_doubt.is_set() and not _open_streams:
            _rescan()
        try:
            return _open(find_device(name, direction), direction, rate, block_s, callback)
        except SoundFault:
            _list_in_doubt.set()
            raise


def needs_rescan() -> bool:
    """Whether a device failed that may have been plugged in since. To find it, every stream must be closed."""
    return _list_in_doubt.is_set()


def close_stream(stream: Any) -> None:
    with _lock:
        stream.close(ignore_errors=True)
        _open_streams.discard(stream)


def _open(device: dict[str, Any], direction: Direction, wanted_rate: int, block_s: float, callback: Any) -> Any:
    sounddevice = _sounddevice()
    kind = sounddevice.InputStream if direction == "input" else sounddevice.OutputStream
    most_channels, key = device[f"max_{direction}_channels"], (device["name"], direction, wanted_rate)
    rates = [wanted_rate, 48000, int(device["default_samplerate"]), 44100, 16000]
    forms = [*product(rates, [1, min(2, most_channels), most_channels])]
    # Each refusal makes PortAudio write to stderr, so the form that was taken last time goes first.
    for rate, channels in dict.fromkeys([_taken.get(key, forms[0]), *forms]):
        stream = None
        try:
            stream = kind(
                device=device["index"],
                samplerate=rate,
                channels=channels,
                dtype="float32",
                blocksize=round(block_s * rate),
                latency=_BUFFER_S,
                callback=callback,
            )
            stream.start()
        except sounddevice.PortAudioError as error:
            refusal = error
            if stream is not None:
                stream.close(ignore_errors=True)
            if _BUSY_OR_GONE.intersection(error.args):
                break
        else:
            _taken[key] = rate, channels
            _open_streams.add(stream)
            return stream
    raise SoundFault(
        f'The {_CALLED[direction]} "{device["name"]}" cannot be opened ({refusal}). '
        "Is it plugged in, and not held by another program?"
    )


def _rescan() -> None:
    """PortAudio lists devices only as it starts. Restarting it frees every stream, so none may be open."""
    sounddevice = _sounddevice()
    with suppress(sounddevice.PortAudioError):
        sounddevice._terminate()
    try:
        sounddevice._initialize()
    except sounddevice.PortAudioError as error:
        raise SoundFault(f"The sound system did not start: {error}") from error
    _list_in_doubt.clear()
