"""Sound in memory: mono, as floats from -1 to 1."""

import io
import wave

import numpy as np
import soxr
from numpy.typing import NDArray

Samples = NDArray[np.float32]

RATE = 16000  # of everything that is heard
FRAME = 512  # samples in one step of the voice detector
FRAME_S = FRAME / RATE


def resample(samples: Samples, rate: int, to: int) -> Samples:
    return samples if rate == to else soxr.resample(samples, rate, to)


def pcm16(samples: Samples) -> bytes:
    return (np.clip(samples, -1, 1) * 32767).astype("<i2").tobytes()


def meter_level(samples: Samples) -> float:
    """Loudness as a meter shows it: 0 at 60 dB below full scale, 1 at full scale."""
    return float(np.clip(1 + np.log10(np.square(samples).mean() + 1e-12) / 6, 0, 1))


def as_wav(samples: Samples) -> bytes:
    with wave.open(file := io.BytesIO(), "wb") as sound:
        sound.setparams((1, 2, RATE, len(samples), "NONE", ""))
        sound.writeframes(pcm16(samples))
    return file.getvalue()
