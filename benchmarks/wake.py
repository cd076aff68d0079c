"""How often the wake word is missed, and what other speech makes the daemon do.

    python -m benchmarks.wake --word alexa --recordings FOLDER
    python -m benchmarks.wake --sentences FILE [--minutes 60]

FOLDER holds recordings of the wake word. FILE holds a sentence on each line, which Piper reads in two voices.
The sound goes straight to the listener, faster than real time.
"""

import argparse
import asyncio
import random
from contextlib import closing, suppress
from itertools import cycle, islice
from pathlib import Path

from housecall.app.assembly import lone_assistant
from housecall.conversation.turn import Request
from housecall.hearing.listener import Listener, NotCaught
from housecall.hearing.recording import read_recording
from housecall.hearing.stop_words import StopWords
from housecall.hearing.utterances import UtteranceDetector, load_hearing
from housecall.hearing.wake_word import load_wake_word
from housecall.settings.root import Settings
from housecall.sound.samples import FRAME, FRAME_S
from housecall.worker import Worker
from tests.support.speech import JOHN, LINDA, spoken, whisper_model, words


def frames_of(samples):
    return samples[: len(samples) // FRAME * FRAME].reshape(-1, FRAME)


def count_misses(settings, folder):
    spotter = load_wake_word(settings.wake, "en").spotter
    files = sorted(path for path in folder.iterdir() if path.suffix in (".flac", ".wav"))
    wakes = [sum(map(spotter.hears_it, frames_of(spoken(1, read_recording(file), 1)))) for file in files]
    print(f"missed {wakes.count(0)} of {len(files)} recordings")


class Talk:
    """A listener's source and audience."""

    is_behind = False

    def __init__(self, sentences, minutes, assistant):
        self.is_complete = assistant.is_complete
        self.wakes = 0
        self._frames = islice(self._read(sentences), round(minutes * 60 / FRAME_S))

    def _read(self, sentences):
        for sentence, voice in zip(cycle(sentences), cycle([JOHN, LINDA])):
            yield from frames_of(spoken(sentence, 0.7, voice=voice))
            words.cache_clear()

    async def frame(self, unhurried=False):
        for frame in self._frames:
            return frame
        raise EOFError

    def woken(self, loudness_db):
        self.wakes += 1

    def chime(self):
        pass


async def count_actions(settings, file, minutes):
    sentences = file.read_text(encoding="utf-8").splitlines()
    random.Random(0).shuffle(sentences)
    async with lone_assistant(settings) as assistant:
        with closing(Worker("recogniser")) as worker:
            talk, actions = Talk(sentences, minutes, assistant), 0
            detector = UtteranceDetector(
                talk, load_hearing(settings.speech, settings.wake, "en"), worker, assistant.vocabulary
            )
            listener = Listener(detector, talk, settings.speech.pause, StopWords(assistant.language))
            with suppress(EOFError):
                while True:
                    with suppress(NotCaught):
                        if text := await listener.command():
                            actions += bool((await assistant.answer(Request(text))).published)
    print(f"{detector.clock / 60:.0f} minutes of other speech: {talk.wakes} false wakes, {actions} device actions")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--word", default="Hey Jarvis")
    parser.add_argument("--recordings", type=Path, metavar="FOLDER")
    parser.add_argument("--sentences", type=Path, metavar="FILE")
    parser.add_argument("--minutes", type=float, default=60)
    args = parser.parse_args()
    if not (args.recordings or args.sentences):
        parser.error("give --recordings, --sentences or both")
    speech, off = {"engine": "whisper", "folder": whisper_model()}, {"enabled": False}
    settings = Settings(demo=True, wake={"word": args.word}, speech=speech, model=off, chat=off)
    if args.recordings:
        count_misses(settings, args.recordings)
    if args.sentences:
        asyncio.run(count_actions(settings, args.sentences, args.minutes))


if __name__ == "__main__":
    main()
