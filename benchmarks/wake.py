"""How often the wake word is missed, and what other speech makes the daemon do.

    python -m benchmarks.wake --word alexa --recordings FOLDER [--voices FOLDER ...] [--room FOLDER --noise DB]
    python -m benchmarks.wake --sentences FILE [--minutes 60]

--recordings are of the wake word. --voices are of people who say other things: they are played by themselves for false
wakes, and 10 dB down behind the wake word for missed ones. FILE holds a sentence on each line, which Piper reads in two
voices. The sound goes straight to the listener, faster than real time.
"""

import argparse
import asyncio
import random
from itertools import cycle, islice
from pathlib import Path

import numpy as np

from benchmarks.acoustics import Acoustics, frames_of, listening_to, recorded
from housecall.app.assembly import lone_assistant
from housecall.conversation.turn import Request
from housecall.hearing.utterances import load_hearing
from housecall.settings.root import Settings
from housecall.sound.samples import FRAME_S, RATE
from tests.support.speech import JOHN, LINDA, spoken, whisper_model, words


def recordings_in(*folders):
    return [
        recorded(path) for folder in folders for path in sorted(folder.iterdir()) if path.suffix in (".flac", ".wav")
    ]


def read_aloud(file, minutes):
    sentences = file.read_text(encoding="utf-8").splitlines()
    random.Random(0).shuffle(sentences)

    def frames():
        for sentence, voice in zip(cycle(sentences), cycle([JOHN, LINDA])):
            yield from frames_of(spoken(sentence, 0.7, voice=voice))
            words.cache_clear()

    return islice(frames(), round(minutes * 60 / FRAME_S))


async def wakes_in(frames, hearing, assistant):
    """How often the spotter fired, how many of those were not dropped, how many worked a device, and the minutes."""
    kept = actions = 0
    async with listening_to(frames, hearing, assistant, assistant.area) as (listener, playback):
        while not playback.has_ended:
            sounds = len(playback.sounds)
            text = await playback.taken(listener.command())
            kept += bool(text) or len(playback.sounds) > sounds
            if text:
                actions += bool((await assistant.answer(Request(text, choices=listener.choices))).published)
    return playback.wakes, kept, actions, playback.seconds / 60


async def count_misses(sayings, talk, acoustics, hearing, assistant):
    unspotted = dropped = 0
    for number, saying in enumerate(sayings):
        clip = acoustics.of(spoken(2, saying), number)
        if talk is not None:
            behind = np.resize(talk[number * 4 * RATE % len(talk) :], len(clip))
            clip += behind / behind.std() * saying.std() * 10 ** (-10 / 20)
        spotted, kept, *_ = await wakes_in(frames_of(spoken(clip, 2)), hearing, assistant)
        unspotted, dropped = unspotted + (not spotted), dropped + bool(spotted and not kept)
    behind = "" if talk is None else ", with voices behind"
    print(f"of {len(sayings)} recordings{behind}: {unspotted} not spotted, and {dropped} more taken for false wakes")


async def measure(args):
    speech, off = {"engine": "whisper", "folder": whisper_model()}, {"enabled": False}
    wake = {"word": args.word, "threshold": args.threshold}
    settings = Settings(demo=True, wake=wake, speech=speech, model=off, chat=off)
    hearing, acoustics = load_hearing(settings.speech, settings.wake, "en"), Acoustics(args.room, args.noise)
    talk = np.concatenate(recordings_in(*args.voices)) if args.voices else None
    async with lone_assistant(settings) as assistant:
        if args.recordings:
            await count_misses(recordings_in(args.recordings), None, acoustics, hearing, assistant)
        if args.recordings and args.voices:
            await count_misses(recordings_in(args.recordings), talk, acoustics, hearing, assistant)
        others = [frames_of(talk)] if args.voices else []
        for frames in others + ([read_aloud(args.sentences, args.minutes)] if args.sentences else []):
            told = "{3:.0f} minutes of other speech: {0} false wakes, {1} of them not dropped, {2} device actions"
            print(told.format(*await wakes_in(frames, hearing, assistant)))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--word", default="Hey Jarvis")
    parser.add_argument("--threshold", type=float, help="as under [wake]")
    parser.add_argument("--recordings", type=Path, metavar="FOLDER")
    parser.add_argument("--voices", type=Path, nargs="+", metavar="FOLDER")
    parser.add_argument(
        "--room", type=Path, metavar="FOLDER", help='of response-* and noise-* recordings, or "simulated"'
    )
    parser.add_argument("--noise", type=float, metavar="DB")
    parser.add_argument("--sentences", type=Path, metavar="FILE")
    parser.add_argument("--minutes", type=float, default=60)
    args = parser.parse_args()
    if not (args.recordings or args.sentences or args.voices):
        parser.error("give --recordings, --voices or --sentences")
    asyncio.run(measure(args))


if __name__ == "__main__":
    main()
