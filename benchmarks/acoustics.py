"""Speech as it reaches a microphone across a room, and a listener that takes it faster than real time."""

from contextlib import asynccontextmanager, closing, suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import numpy as np

from benchmarks.cleaning import CLEANERS, OF_AN_ARRAY
from housecall.hearing.listener import Listener, NotCaught
from housecall.hearing.recording import read_recording
from housecall.hearing.stop_words import StopWords
from housecall.hearing.utterances import UtteranceDetector
from housecall.settings.audio import SpeechSettings
from housecall.sound.samples import FRAME, RATE
from housecall.worker import Worker
from tests.support.speech import pink_noise, spoken


def recorded(path):
    """As loud as the synthetic voices, with a fifth of a second around the speech."""
    samples = read_recording(path)
    samples *= 0.5 / np.abs(samples).max()
    loud = np.flatnonzero(np.abs(samples) > 0.05)
    return samples[max(0, loud[0] - RATE // 5) : loud[-1] + RATE // 5]


@cache
def simulated_responses(number, microphones=1):
    """A room of 12 to 42 square metres that rings for 0.3 to 0.7 s. The microphones stand 4 cm apart."""
    import pyroomacoustics

    random = np.random.default_rng(number)
    size = random.uniform([4, 3, 2.4], [7, 6, 3])
    absorption, order = pyroomacoustics.inverse_sabine(random.uniform(0.3, 0.7), size)
    room = pyroomacoustics.ShoeBox(
        size, fs=RATE, materials=pyroomacoustics.Material(absorption), max_order=min(order, 40)
    )
    room.add_source(size * random.uniform([0.55, 0.2, 0.5], [0.85, 0.8, 0.65]))
    first = size * random.uniform([0.1, 0.2, 0.3], [0.3, 0.7, 0.4])
    room.add_microphone_array(np.array([first + np.array([0, 0.04 * at, 0]) for at in range(microphones)]).T)
    room.compute_rir()
    return [responses[0] for responses in room.rir]


def convolved(samples, response):
    response = response[max(0, np.abs(response).argmax() - RATE // 1000) :]
    size = 1 << (len(samples) + len(response)).bit_length()
    heard = np.fft.irfft(np.fft.rfft(samples, size) * np.fft.rfft(response, size))[: len(samples)]
    return heard * samples.std() / heard.std()


@dataclass
class Acoustics:
    """`room` is a folder of response-* and noise-* recordings, or "simulated". Each `number` is another draw."""

    room: Path | None = None
    noise_db: float | None = None
    gain_db: float = 0
    cleaner: str | None = None

    def of(self, speech, number):
        is_an_array = self.cleaner in OF_AN_ARRAY
        channels = np.array(
            [self._channel(speech, number, at, 4 if is_an_array else 1) for at in range(4 if is_an_array else 1)]
        )
        clip = CLEANERS[self.cleaner](channels) if self.cleaner else channels[0]
        return np.round(clip * 10 ** (self.gain_db / 20) * 32767).astype(np.float32) / 32767

    def _channel(self, speech, number, channel, channels):
        clip = spoken(speech, 1.5)
        if responses := self._files("response"):
            clip = convolved(clip, responses[number % len(responses)])
        elif self.room:
            clip = convolved(clip, simulated_responses(number % 12, channels)[channel])
        if self.noise_db is None:
            return clip
        noises = self._files("noise") or [pink_noise(30)]
        noise = np.resize(np.roll(noises[number % len(noises)], -(number * 3 + channel * 7) * RATE), len(clip))
        return clip + noise / noise.std() * speech.std() * 10 ** (-self.noise_db / 20)

    def _files(self, kind):
        return _recordings(self.room, kind) if self.room else []


@cache
def _recordings(folder, kind):
    import soundfile
    import soxr

    sounds = (soundfile.read(path, always_2d=True) for path in sorted(folder.glob(f"{kind}-*")))
    return [soxr.resample(samples[:, 0], rate, RATE) for samples, rate in sounds]


@dataclass
class Playback:
    """A listener's source and audience."""

    frames: object
    is_complete: object
    wakes: int = 0
    sounds: list = field(default_factory=list)  # what the daemon would have made: "chime", "unclear" or "too_long"
    seconds: float = 0
    has_ended = is_behind = False

    async def frame(self, unhurried=False):
        for frame in self.frames:
            self.seconds += FRAME / RATE
            return frame
        self.has_ended = True
        raise EOFError

    def woken(self, loudness_db):
        self.wakes += 1

    def chime(self):
        self.sounds.append("chime")

    async def taken(self, listening):
        """The text that one of the listener's methods comes to, or None."""
        with suppress(EOFError):
            try:
                return await listening
            except NotCaught as miss:
                self.sounds.append(miss.why)
        return None


def frames_of(samples):
    return iter(samples[: len(samples) // FRAME * FRAME].reshape(-1, FRAME))


@asynccontextmanager
async def listening_to(frames, hearing, assistant, area):
    with closing(Worker("recogniser")) as worker:
        playback = Playback(frames, lambda text: assistant.dialogue.decider.is_complete(text, area))
        detector = UtteranceDetector(playback, hearing, worker, assistant.vocabulary)
        pause, stop_words = SpeechSettings().pause, StopWords(assistant.language)
        yield Listener(detector, playback, assistant.commands(area), pause, stop_words), playback
