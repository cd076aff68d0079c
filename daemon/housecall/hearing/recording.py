"""A recorded command, through the same detectors and recogniser as a spoken one."""

import asyncio
import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
import soundfile

from housecall.errors import HousecallError
from housecall.hearing.commands import Commands
from housecall.hearing.second_look import Heard, SecondLook
from housecall.hearing.utterances import SpeechModels
from housecall.hearing.voice_detector import CLICK_S
from housecall.sound.samples import FRAME, FRAME_S, RATE, Samples, raised, resample

LONGEST_FILE_S = 30
_HIGHEST_RATE = 768_000
_MARGIN_FRAMES = 8
# How libsndfile notes a WAV that is shorter than it says. One from a pipe says 2 GiB or more, which is no fault.
_CUT_OFF = re.compile(r"^data : \d{1,9} \(should be", re.MULTILINE)


async def transcribe(samples: Samples, hearing: SpeechModels, vocabulary: Sequence[str], commands: Commands) -> Heard:
    """The command in a recording, without any leading wake word. Silence and noise have no text."""
    speech, spotted = await asyncio.to_thread(_speech_in, samples, hearing)
    if not len(speech):
        return Heard("")
    transcription = hearing.recogniser.begin(hearing.wake.ahead_of(vocabulary))
    await asyncio.to_thread(transcription.feed, speech)
    transcript = await asyncio.to_thread(transcription.decode, closely=True)
    said = transcript.with_each(partial(hearing.wake.removed_from, spotted=spotted))
    lead = transcript.text.removesuffix(said.text)
    return await SecondLook(commands).at(said, lambda texts: asyncio.to_thread(transcription.scores, lead, texts))


def _speech_in(samples: Samples, hearing: SpeechModels) -> tuple[Samples, bool]:
    """The sound from the first word to the last, and whether the wake word is in it."""
    # The detectors need a moment to settle before the speech, and to decide after it.
    frames = np.pad(raised(samples), (16 * FRAME, 16 * FRAME - len(samples) % FRAME)).reshape(-1, FRAME)
    hearing.detector.reset()
    voiced = np.flatnonzero([hearing.detector.is_voiced(frame) for frame in frames])
    if len(voiced) * FRAME_S <= CLICK_S:
        return samples[:0], False
    spotter = hearing.wake.spotter
    spotted = spotter is not None and sum(map(spotter.hears_it, frames)) > 0
    return frames[max(0, voiced[0] - _MARGIN_FRAMES) : voiced[-1] + _MARGIN_FRAMES].ravel(), spotted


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
