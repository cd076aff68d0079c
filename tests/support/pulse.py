"""A private PulseAudio, whose microphone a test speaks into and whose speaker it records."""

import os
import shutil
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from tests.support.processes import running, wait_until

RATE = 16000
_FORMAT = ["--format=float32le", f"--rate={RATE}", "--channels=1", "--latency-msec=20"]
# The whole of ALSA's configuration, so that no real sound card is touched.
_ALSA = """
pcm.default { type pulse }
ctl.default { type pulse }
pcm.Desk_USB_Microphone { type pulse; device other.monitor }
pcm.Shelf_USB_Speaker { type pulse; device other }
"""


class SoundServer:
    """With `echo`, the microphone hears the speaker. The sink `other` backs two devices that have names."""

    def __init__(self, echo=False):
        self._folder = Path(tempfile.mkdtemp(prefix="pulse"))  # short, as a socket's path must be
        (self._folder / "alsa.conf").write_text(_ALSA)
        self.speaker = "mic" if echo else "speaker"
        self.env = {
            "ALSA_CONFIG_PATH": str(self._folder / "alsa.conf"),
            "PULSE_SERVER": f"unix:{self._folder}/socket",
            "PULSE_RUNTIME_PATH": str(self._folder),
            "PULSE_STATE_PATH": str(self._folder),
            "PULSE_COOKIE": str(self._folder / "cookie"),
            "PULSE_SOURCE": "mic.monitor",
            "PULSE_SINK": self.speaker,
        }
        self._lifetime = ExitStack()

    def start(self):
        command = ["pulseaudio", "-n", "--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no"]
        command += ["--disable-shm=yes", "--realtime=no", "--high-priority=no"]
        for sink in ("mic", "speaker", "other"):
            command += ["-L", f"module-null-sink sink_name={sink} rate={RATE} channels=1 norewinds=1"]
        command += ["-L", f"module-native-protocol-unix socket={self._folder}/socket auth-anonymous=1"]
        no_bus = {f"DBUS_{bus}_BUS_ADDRESS": f"unix:path={self._folder}/no-bus" for bus in ("SESSION", "SYSTEM")}
        env = os.environ | self.env | no_bus | {"HOME": str(self._folder), "XDG_CONFIG_HOME": str(self._folder)}
        self.process = self._lifetime.enter_context(running(command, env=env, stderr=subprocess.DEVNULL))
        wait_until(lambda: self.pactl("info").returncode == 0)

    def stop(self):
        self._lifetime.close()

    def pactl(self, *args):
        return subprocess.run(["pactl", *args], env=os.environ | self.env, capture_output=True)

    def play(self, samples, sink="mic"):
        """Returns when the sound has ended."""
        command = ["pacat", f"--device={sink}", *_FORMAT]
        subprocess.run(command, input=samples.astype("<f4").tobytes(), env=os.environ | self.env, check=True)

    @contextmanager
    def recording(self, sink=None):
        """Yields a function that returns what the speaker has played so far."""
        import numpy as np

        def so_far():
            sound = Path(file.name).read_bytes()
            return np.frombuffer(sound[: len(sound) // 4 * 4], "<f4")

        command = ["parec", f"--device={sink or self.speaker}.monitor", *_FORMAT]
        with tempfile.NamedTemporaryFile() as file, running(command, env=os.environ | self.env, stdout=file):
            wait_until(lambda: len(so_far()))
            yield so_far

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self._folder, ignore_errors=True)


@contextmanager
def _for_this_process(server, monkeypatch):
    from housecall.sound import portaudio

    with server:
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        portaudio._list_in_doubt.set()  # PortAudio still lists the devices of the test before
        yield server


@pytest.fixture
def sound(monkeypatch):
    with _for_this_process(SoundServer(), monkeypatch) as server:
        yield server


@pytest.fixture
def echoing_sound(monkeypatch):
    with _for_this_process(SoundServer(echo=True), monkeypatch) as server:
        yield server


@pytest.fixture
def speakerphone(sound, monkeypatch):
    """Makes every device refuse all but 48 kHz stereo, as many USB speakerphones do. PulseAudio refuses nothing."""
    import sounddevice

    def fussy(stream):
        def open_stream(*, samplerate, channels, **options):
            if (samplerate, channels) != (48000, 2):
                raise sounddevice.PortAudioError("Invalid sample rate", -9997)
            return stream(samplerate=samplerate, channels=channels, **options)

        return open_stream

    for kind in ("InputStream", "OutputStream"):
        monkeypatch.setattr(sounddevice, kind, fussy(getattr(sounddevice, kind)))


def tone(hertz, seconds, rate=RATE):
    import numpy as np

    return (0.3 * np.sin(2 * np.pi * hertz * np.arange(int(seconds * rate)) / rate)).astype(np.float32)


def pitch_and_length(samples):
    """Of the tone in a recording: in hertz, and in seconds."""
    import numpy as np

    loud = samples[np.abs(samples) > 0.1]
    pitch = np.abs(np.fft.rfft(samples)).argmax() * RATE / len(samples)
    return pitch, len(loud) / RATE / 0.784  # a sine is above a third of its peak for this much of the time
