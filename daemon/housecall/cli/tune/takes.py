"""One sentence from the microphone, with how loud it and the room were."""

import math
from collections import deque
from dataclasses import dataclass

import numpy as np

from housecall.hearing.background import power_of
from housecall.hearing.frame_buffer import FrameBuffer
from housecall.hearing.voice_detector import VoiceDetector
from housecall.sound.samples import FRAME_S, Samples

WAIT_S = 10.0
_LONGEST_S, _PAUSE_S, _SHORTEST_S = 10.0, 1.0, 0.3
_LEAD_FRAMES = 20
_CLIPPED = 0.99
_QUIETEST = 1e-10


@dataclass(frozen=True, slots=True)
class Take:
    sentence: str
    samples: Samples
    speech_db: float  # below full scale
    noise_db: float
    clipped_share: float


async def take(sentence: str, microphone: FrameBuffer, detector: VoiceDetector) -> Take | None:
    """None if nothing is said in time. Time is counted in sound. Raises `SoundLost`."""
    frames: deque[tuple[Samples, bool]] = deque()
    waited_s = voiced_s = silence_s = 0.0
    detector.reset()
    while (voiced_s < _SHORTEST_S or silence_s < _PAUSE_S) and len(frames) * FRAME_S < _LONGEST_S:
        frame = await microphone.frame()
        frames.append((frame, is_voiced := detector.is_voiced(frame)))
        waited_s += FRAME_S
        voiced_s, silence_s = (voiced_s + FRAME_S, 0) if is_voiced else (voiced_s, silence_s + FRAME_S)
        if voiced_s < _SHORTEST_S and (silence_s >= _PAUSE_S or not voiced_s):  # nothing yet, or only a knock
            voiced_s = 0
            while len(frames) > _LEAD_FRAMES:
                frames.popleft()
            if waited_s > WAIT_S:
                return None
    speech = [frame for frame, is_voiced in frames if is_voiced]
    noise = np.percentile([power_of(frame) for frame, _ in frames], 20)
    clipped = float(np.mean(np.abs(np.concatenate(speech)) >= _CLIPPED))
    samples = np.concatenate([frame for frame, _ in frames])
    return Take(sentence, samples, _decibels(power_of(np.concatenate(speech))), _decibels(float(noise)), clipped)


def _decibels(power: float) -> float:
    return 10 * math.log10(max(power, _QUIETEST))
