"""What each recogniser makes of the takes, and the advice that follows."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median
from typing import Literal

from housecall.cli.tune.takes import Take
from housecall.hearing.commands import Commands, Sense
from housecall.hearing.recording import transcribe
from housecall.hearing.utterances import SpeechModels
from housecall.settings.audio import SpeechSettings

Verdict = Literal["right", "asks", "missed", "WRONG"]

_MUCH_QUICKER = 1.5
_TOO_SLOW_S = 3.0
_QUIET_DB, _NOISY_DB, _CLIPPED_SHARE = -45, 15, 0.002
_GOOD_SHARE = 0.8


@dataclass(frozen=True, slots=True)
class Attempt:
    heard: str
    verdict: Verdict
    seconds: float


@dataclass(frozen=True, slots=True)
class RecogniserScore:
    name: str
    speech: SpeechSettings
    attempts: Sequence[Attempt]

    def count(self, verdict: Verdict) -> int:
        return sum(attempt.verdict == verdict for attempt in self.attempts)

    @property
    def seconds(self) -> float:
        return median(attempt.seconds for attempt in self.attempts)

    @property
    def points(self) -> int:
        """A wrong action is far worse than a miss, and a long wait is as bad as one."""
        return self.count("right") - 3 * self.count("WRONG") - (self.seconds > _TOO_SLOW_S)


async def attempt(take: Take, hearing: SpeechModels, vocabulary: Sequence[str], commands: Commands) -> Attempt:
    started = time.perf_counter()
    heard = await transcribe(take.samples, hearing, vocabulary, commands)
    seconds, taken = time.perf_counter() - started, commands.read(heard.text)
    if heard.choices:
        return Attempt(heard.text, "asks", seconds)
    if taken.is_a_command and taken.effect == commands.read(take.sentence).effect:
        return Attempt(heard.text, "right", seconds)
    return Attempt(heard.text, "WRONG" if taken.sense in (Sense.CHANGES, Sense.REDUNDANT) else "missed", seconds)


def best_of(scores: Sequence[RecogniserScore]) -> RecogniserScore:
    """The first is the one in use, which only a better or a much quicker one displaces."""
    best = max(scores, key=lambda score: (score.points, -score.seconds))
    is_as_good = scores[0].points == best.points and scores[0].seconds < best.seconds * _MUCH_QUICKER
    return scores[0] if is_as_good else best


def advice_on(takes: Sequence[Take], best: RecogniserScore) -> list[str]:
    speech, noise = median(one.speech_db for one in takes), median(one.noise_db for one in takes)
    advice = []
    if median(one.clipped_share for one in takes) > _CLIPPED_SHARE:
        advice.append("Your voice is clipped. Turn the microphone's gain down, with `alsamixer` or the sound settings.")
    if speech < _QUIET_DB:
        advice.append("Your voice is very faint. Turn the microphone's gain up, or move it nearer to where you stand.")
    if speech - noise < _NOISY_DB:
        advice.append("The room is nearly as loud as you. Move the microphone nearer, and away from fans and the TV.")
    if not advice and best.count("right") < _GOOD_SHARE * len(takes):
        advice.append(
            "The level is good, so the room may ring. Move the microphone nearer, into the open and away from bare "
            "walls, or install another recogniser."
        )
    return advice
