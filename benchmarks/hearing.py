"""How well speech is heard across a room. The sound goes straight to the listener, faster than real time.

    python -m benchmarks.hearing commands CASES.jsonl --homes FOLDER [--voice NAME]
    python -m benchmarks.hearing talk FOLDER
    python -m benchmarks.hearing answers FOLDER
    python -m benchmarks.hearing transcripts FOLDER --language zh

commands: each line has `home`, `area` and `say`, and may have `audio` and `setup`. One is right if it does what its
    written sentence does; if that is no sure command, nothing may happen. Without `audio`, Piper says it.
talk: recordings, each after the wake word, of which none asks for anything that the test home can do.
answers: recordings of single words, named as yes-0.flac, each taken as the answer to a question.
transcripts: recordings with a transcripts.json, for the character error and the commands right.

Each takes --room FOLDER (of response-* and noise-* recordings) or --room simulated, --noise DB and --sample N.
"""

import argparse
import asyncio
import json
import random
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path
from unittest.mock import Mock, patch

import numpy as np
from rapidfuzz.distance import Levenshtein

from benchmarks.acoustics import Acoustics, frames_of, listening_to, recorded
from benchmarks.cleaning import CLEANERS
from housecall.hearing.commands import Sense
from housecall.hearing.second_look import SecondLook
from housecall.hearing.utterances import load_hearing
from housecall.languages.numbers import number_at, tidy
from housecall.languages.text import tokens
from housecall.settings.audio import SpeechSettings, WakeSettings
from housecall_devices.device import Trait
from housecall_devices.home import Home
from tests.corpus.bench import benches
from tests.corpus.setting import Setting
from tests.support.speech import JOHN, spoken, whisper_model
from tests.understanding.homes import ROOMS, add_device, make_home

WAKE = "Hey Jarvis."
_TRAITS = {"on": Trait.POWER, "position": Trait.POSITION, "locked": Trait.LOCKED, "brightness": Trait.BRIGHTNESS}
_RESTING = {"cover": {"position": 0}, "fan": {"on": False}}


def setting_of(case, homes):
    described, home = json.loads((homes / f"{case['home']}.json").read_bytes()), Home()
    for entry in described["devices"]:
        device = add_device(home, entry["kind"], entry["name"], entry.get("area"), entry.get("device_class"))
        state = _RESTING.get(entry["kind"], {}) | entry.get("resting", {}) | case.get("setup", {}).get(entry["id"], {})
        home.record(device.id, {_TRAITS[key]: value for key, value in state.items() if key in _TRAITS})
    return Setting(described["language"], case["area"], frozenset({"no look-ups"}), home)


def usual_setting(language):
    home = make_home(language)
    for device in [device for device in home.devices if device.name == "Espresso Machine"]:
        home.remove(device.id)
    return Setting(language, next(iter(ROOMS[language])), frozenset({"no look-ups"}), home)


def timed(look, seconds):
    """Notes the time of each second look that had sentences scored."""

    async def at(self, transcript, score, **options):
        started, score = time.perf_counter(), Mock(wraps=score)
        heard = await look(self, transcript, score, **options)
        seconds.extend([time.perf_counter() - started] * score.called)
        return heard

    return at


class Trial:
    def __init__(self, args, bench_for):
        self.args, self._bench_for = args, bench_for
        self.looks_s = []
        self._acoustics = Acoustics(args.room, args.noise, args.gain, args.clean)
        speech = SpeechSettings(engine=args.engine, folder=args.model or whisper_model(), languages=args.languages)
        self._hearing = load_hearing(speech, WakeSettings(word="Hey Jarvis"), args.language)

    def sample(self, items):
        return list(
            enumerate(random.Random(0).sample(items, self.args.sample) if self.args.sample else items, self.args.seed)
        )

    async def hear(self, setting, sound, number, method="command"):
        """The words, whether it asks about them, and what they and other sentences would do."""
        assistant = (await self._bench_for(setting)).assistant
        speech = spoken(0.25, WAKE, 0.25, sound, voice=self.args.voice) if method == "command" else spoken(0.5, sound)
        frames = frames_of(spoken(self._acoustics.of(speech, number), 6))
        async with listening_to(frames, self._hearing, assistant, setting.area) as (listener, playback):
            with patch.object(SecondLook, "at", timed(SecondLook.at, self.looks_s)):
                text = await playback.taken(getattr(listener, method)())
            outcome = "asked" if text and listener.latest.choices else "taken" if text else "said so"
            if not text and not {"unclear", "too_long"} & set(playback.sounds):
                outcome = "silent" if playback.wakes or method != "command" else "not woken"
            self.latest = listener.latest
        return text or "", outcome, assistant.commands(setting.area).read

    def tell(self, verdict, meant, text):
        if self.args.failures:
            print(
                f"  {verdict}: {meant!r} as {text!r}", *([self.latest.text, self.latest.choices] if self.latest else [])
            )


def verdict_on(heard, meant):
    if heard.is_a_command and heard.effect == meant.effect:
        return "right"
    if set(heard.effect) < set(meant.effect):
        return "missed"
    return "wrong" if heard.sense in (Sense.CHANGES, Sense.REDUNDANT) else "missed"


async def commands(trial):
    args, verdicts = trial.args, Counter()
    cases = [json.loads(line) for line in args.data.read_text(encoding="utf-8").splitlines()]
    for number, case in trial.sample([case for case in cases if len(case["say"]) == 1]):
        written = case["say"][0]
        sound = recorded(args.data.parent / case["audio"]) if "audio" in case else written
        text, outcome, read = await trial.hear(setting_of(case, args.homes), sound, number)
        meant = read(written)
        verdict = verdict_on(read(text), meant) if outcome == "taken" else outcome
        if not meant.is_a_command:
            verdict = f"no command, {'left alone' if verdict == 'missed' else verdict}"
        verdicts[verdict] += 1
        if verdict not in ("right", "no command, left alone"):
            trial.tell(verdict, written, text)
    return verdicts


async def talk(trial):
    verdicts, setting = Counter(), usual_setting(trial.args.language)
    for number, file in trial.sample(sorted(trial.args.data.glob("*.flac"))):
        text, outcome, read = await trial.hear(setting, recorded(file), number)
        acts = outcome == "taken" and read(text).sense in (Sense.CHANGES, Sense.REDUNDANT)
        verdicts[verdict := "wrong" if acts else outcome] += 1
        if verdict != "taken":
            trial.tell(verdict, file.name, text)
    return verdicts


async def answers(trial):
    verdicts, setting = Counter(), usual_setting(trial.args.language)
    files = [file for word in trial.args.words for file in sorted(trial.args.data.glob(f"{word}-*"))]
    for number, file in trial.sample(files):
        text, outcome, read = await trial.hear(setting, recorded(file), number, "answer")
        is_a_yes, word = outcome == "taken" and read(text).sense is Sense.YES, file.name.partition("-")[0]
        verdicts[f"{word} as {'a yes' if is_a_yes else 'no yes'}"] += 1
        if is_a_yes != (word == "yes"):
            trial.tell(outcome, word, text)
    return verdicts


async def transcripts(trial):
    verdicts, setting = Counter(), usual_setting(trial.args.spoken or trial.args.language)
    for number, (name, written) in trial.sample(
        list(json.loads((trial.args.data / "transcripts.json").read_bytes()).items())
    ):
        sound = recorded(trial.args.data / f"{name}.flac")
        text, outcome, read = await trial.hear(replace(setting, code=trial.args.language), sound, number)
        verdicts["characters"] += len(letters_of(written))
        verdicts["character errors"] += Levenshtein.distance(letters_of(written), letters_of(text))
        meant = read(written)
        verdict = verdict_on(read(text), meant) if outcome == "taken" else outcome
        if meant.is_a_command or verdict == "wrong":
            verdicts[verdict] += 1
        trial.tell(verdict, written, text)
    return verdicts


def letters_of(text):
    """With numbers in digits, since a recogniser may write either."""
    words, letters, at = tokens(text), "", 0
    while at < len(words):
        number = number_at(words, at)
        letters, at = (letters + str(tidy(number[0])), number[1]) if number else (letters + words[at], at + 1)
    return letters


def arguments(given=None):
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measure", choices=["commands", "talk", "answers", "transcripts"])
    parser.add_argument("data", type=Path)
    parser.add_argument(
        "--homes", type=Path, metavar="FOLDER", help="NAME.json for each home: its language and devices"
    )
    parser.add_argument("--room", type=Path)
    parser.add_argument("--noise", type=float, metavar="DB", help="below the speech")
    parser.add_argument("--gain", type=float, default=0, metavar="DB", help="-30 is a quiet microphone")
    parser.add_argument("--voice", default=JOHN)
    parser.add_argument("--words", nargs="+", default=["yes", "no", "house", "wow"])
    parser.add_argument("--language", default="en")
    parser.add_argument("--languages", nargs="+", default=[], help="as under [speech]")
    parser.add_argument("--clean", choices=CLEANERS, help="what the daemon does not do, to see whether it would gain")
    parser.add_argument("--spoken", metavar="LANGUAGE", help="of the transcripts, if it is not --language")
    parser.add_argument("--engine", default="whisper")
    parser.add_argument("--model", type=Path, metavar="FOLDER", help="by default Whisper base")
    parser.add_argument("--sample", type=int, metavar="N")
    parser.add_argument("--seed", type=int, default=0, help="pairs the speech with other rooms and noise")
    parser.add_argument("--failures", action="store_true")
    return parser.parse_args(given)


async def measure(args):
    async with benches() as bench_for:
        verdicts = await globals()[args.measure](trial := Trial(args, bench_for))
    if trial.looks_s:
        median, slow = np.percentile(trial.looks_s, [50, 95])
        print(f"{len(trial.looks_s)} second looks: median {median:.2f} s, 95th percentile {slow:.2f} s")
    print(", ".join(f"{verdict}: {count}" for verdict, count in sorted(verdicts.items())), flush=True)


if __name__ == "__main__":
    asyncio.run(measure(arguments()))
