"""Sound in memory: mono, as floats from -1 to 1."""

import io
import wave
from collections.abc import Sequence

import numpy as np
import soxr
from numpy.typing import NDArray

Samples = NDArray[np.float32]
Sound = tuple[Samples, int]  # with its rate

RATE = 16000  # of everything that is heard
FRAME = 512  # samples in one step of the voice detector
FRAME_S = FRAME / RATE
SILENT_PEAK, _FAINT_PEAK = 1e-3, 0.2
_BREATH_S = 0.12


def resample(samples: Samples, rate: int, to: int) -> Samples:
    return samples if rate == to else soxr.resample(samples, rate, to)


def joined(sounds: Sequence[Sound], rate: int | None = None) -> Sound:
    """One after another, with a breath between."""
    rate = rate or max(its_rate for _, its_rate in sounds)
    gap = np.zeros(int(_BREATH_S * rate), np.float32)
    return np.concatenate([part for sound in sounds for part in (gap, resample(*sound, rate))][1:]), rate


def gain_for(speech: Samples) -> float:
    """What makes a faint or distant voice as loud as a near one."""
    peak = float(np.abs(speech).max(initial=0))
    return 0.5 / peak if SILENT_PEAK <= peak < _FAINT_PEAK else 1.0


def raised(speech: Samples) -> Samples:
    return speech * gain_for(speech)


def pcm16(samples: Samples) -> bytes:
    return (np.clip(samples, -1, 1) * 32767).astype("<i2").tobytes()


def from_pcm(pcm: bytes, width: int = 2, channels: int = 1) -> Samples:
    """With a column for each channel. A last sample that is not whole is left out."""
    whole = np.frombuffer(pcm, f"<i{width}", len(pcm) // (width * channels) * channels)
    return np.asarray(whole / 2 ** (8 * width - 1), np.float32).reshape(-1, channels)


def meter_level(samples: Samples) -> float:
    """Loudness as a meter shows it: 0 at 60 dB below full scale, 1 at full scale."""
    return float(np.clip(1 + np.log10(np.square(samples).mean() + 1e-12) / 6, 0, 1))


def as_wav(samples: Samples, rate: int = RATE) -> bytes:
    with wave.open(file := io.BytesIO(), "wb") as sound:
        sound.setparams((1, 2, rate, len(samples), "NONE", ""))
        sound.writeframes(pcm16(samples))
    return file.getvalue()
