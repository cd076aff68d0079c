"""A recorded command, through the same detectors and recogniser as a spoken one."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import soundfile

from housecall.errors import HousecallError
from housecall.hearing.utterances import SpeechModels, load_hearing
from housecall.hearing.voice_detector import CLICK_S
from housecall.settings.audio import SpeechSettings, WakeSettings
from housecall.sound.samples import FRAME, FRAME_S, RATE, Samples, resample

LONGEST_FILE_S = 30
_HIGHEST_RATE = 768_000
_MARGIN_FRAMES = 8
# How libsndfile notes a WAV that is shorter than it says. One from a pipe says 2 GiB or more, which is no fault.
_CUT_OFF = re.compile(r"^data : \d{1,9} \(should be", re.MULTILINE)


def transcribe_file(
    path: Path, speech: SpeechSettings, wake: WakeSettings, language: str, vocabulary: Sequence[str] = ()
) -> str:
    """The command in a WAV or FLAC file, without any leading wake word; "" for silence or noise."""
    samples = read_recording(path)
    return transcribe(samples, load_hearing(speech, wake, language), vocabulary)


def transcribe(samples: Samples, hearing: SpeechModels, vocabulary: Sequence[str] = ()) -> str:
    # The detectors need a moment to settle before the speech, and to decide after it.
    frames = np.pad(samples, (16 * FRAME, 16 * FRAME - len(samples) % FRAME)).reshape(-1, FRAME)
    hearing.detector.reset()
    voiced = np.flatnonzero([hearing.detector.is_voiced(frame) for frame in frames])
    if len(voiced) * FRAME_S <= CLICK_S:
        return ""
    spotter = hearing.wake.spotter
    spotted = spotter is not None and sum(map(spotter.hears_it, frames)) > 0
    transcription = hearing.recogniser.begin(hearing.wake.ahead_of(vocabulary))
    transcription.feed(frames[max(0, voiced[0] - _MARGIN_FRAMES) : voiced[-1] + _MARGIN_FRAMES].ravel())
    return hearing.wake.removed_from(transcription.text(closely=True), spotted=spotted)


def read_recording(path: Path) -> Samples:
    try:
        with path.open("rb") as file, soundfile.SoundFile(file) as sound:
            rate = sound.samplerate
            if sound.frames > LONGEST_FILE_S * min(rate, _HIGHEST_RATE):
                raise HousecallError(f"{path} is too long: a recorded command may last up to {LONGEST_FILE_S} s.")
            if _CUT_OFF.search(sound.extra_info):
                raise HousecallError(f"{path} is damaged: its end is missing.")
            blocks = [block.mean(axis=1) for block in sound.blocks(8192, dtype="float32", always_2d=True)]
    except OSError as error:
        raise HousecallError(f"{path} cannot be read: {error.strerror}.") from error
    except soundfile.LibsndfileError as error:
        raise HousecallError(f"{path} is damaged, or not a WAV or FLAC file: {error.error_string}") from error
    except TypeError as error:  # soundfile's answer to a name that ends in .raw
        raise HousecallError(f"{path} is not a WAV or FLAC file: bare samples do not say their rate.") from error
    samples = np.concatenate(blocks) if blocks else np.zeros(0, np.float32)
    return resample(np.clip(np.nan_to_num(samples), -1, 1), rate, RATE)
