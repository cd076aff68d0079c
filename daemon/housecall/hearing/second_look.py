"""Checks a transcript that is in doubt: which of the commands near it fits the sound best, and by how much.

Scores are in nats: one that is 3 lower is twenty times less likely.
"""

import logging
import math
from collections.abc import Awaitable, Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from rapidfuzz.distance import LCSseq, Levenshtein

from housecall.hearing.commands import Candidate, Commands, Sense
from housecall.hearing.opposites import opposites_of
from housecall.hearing.recognisers import Confidence, Transcript
from housecall.languages.numbers import number_at
from housecall.languages.sounds import phonemes_of
from housecall.languages.text import singular, tokens

log = logging.getLogger(__name__)

Scorer = Callable[[Sequence[str]], Awaitable[Sequence[float] | None]]

# The most by which a command may trail the free transcript, to be acted on and to be asked about. The surer the
# recogniser is of other words, the less: those may be talk, or name a device that is not there.
BEHIND = {
    Confidence.CERTAIN: (1.0, 1.0),
    Confidence.SURE: (2.5, 2.5),
    Confidence.FAIR: (4.0, 6.0),
    Confidence.UNSURE: (6.0, 8.0),
    Confidence.GUESS: (3.0, 5.0),
}
AHEAD = 1.5  # the least by which it must lead each rival with another effect
REDUNDANCY = 2.5  # against asking for what is so already
ODDNESS = 2.0  # against a wording that is not a usual one, since the parser also makes sense of some nonsense
HARMLESSNESS = 1.0  # how much further behind a question may be
# Given mere noise, Whisper finds "turn off the kitchen light" likely. So the transcript must sound like the command.
_ALIKE_TO_ACT, _MUCH_ALIKE = 0.55, 0.75
_SHORTEST, _LONGEST = 0.75, 1.6  # a command's sounds, as a share of the transcript's
_MOST_READ = 16
_RESCORED = 6


@dataclass(frozen=True, slots=True)
class Heard:
    text: str  # "" for no words, or a mere guess
    choices: tuple[str, ...] = ()  # if any, it is to ask which was said, and `text` must not be acted on
    is_settled: bool = False  # a closer decoding would add nothing


@dataclass(frozen=True, slots=True)
class _Scored:
    candidate: Candidate
    is_usual: bool
    behind: float  # the free transcript, by the sound alone
    weight: float  # by the sound, the wording and the house


class SecondLook:
    def __init__(self, commands: Commands) -> None:
        self._commands = commands

    async def at(self, transcript: Transcript, score: Scorer, *, is_free: bool = False) -> Heard:
        """`is_free` is for an answer or an afterthought: nothing is mended, and the house is no evidence."""
        if not transcript.text:
            return Heard("")
        said = self._commands.read(transcript.text)
        if said.sense is Sense.YES:
            return self._as_a_yes(said, transcript)
        if self._is_clear(said, transcript):
            return Heard(said.text, is_settled=True)
        as_it_is = _as_it_is(said, transcript)
        if (said.sense is Sense.HOLDS_BACK and as_it_is.text) or (
            is_free and not (said.is_a_command and as_it_is.text)
        ):
            return as_it_is
        free = [text for text in (transcript.text, *transcript.rivals) if text]
        near = self._commands.near(free)
        if not (said.is_a_command or self._is_worth_scoring(transcript, near)):
            return as_it_is
        if (scores := await _scored([*free, *opposites_of(said.text), *near], score)) is None:
            return self._by_likeness(said, transcript.confidence, as_it_is, near)
        ranked = self._ranked(scores, free, near, is_free)
        verdict = _verdict(said, transcript, ranked)
        if verdict and verdict.text != said.text and is_free:
            return Heard(said.text, (verdict.text, said.text), is_settled=True)
        if verdict and verdict.text != said.text:  # it has yet to meet its own rivals
            rivals = dict.fromkeys(opposites_of(verdict.text), False) | {**self._commands.near([verdict.text])}
            if unheard := [text for text in rivals if text not in scores]:
                best = sorted(scores, key=lambda text: -scores[text])[:_RESCORED]
                again = await _scored([*free, *best, verdict.text, *unheard], score) or scores
                ranked = self._ranked(again, free, rivals | {**near}, is_free)
                verdict = _verdict(said, transcript, ranked)
        log.debug("Second look at %r: %s", said.text, [(one.candidate.text, round(one.weight, 1)) for one in ranked])
        return verdict or as_it_is

    def _is_clear(self, said: Candidate, transcript: Transcript) -> bool:
        if transcript.confidence < Confidence.SURE or said.sense not in (Sense.CHANGES, Sense.READS):
            return False
        others = [rival for rival in transcript.close_rivals if tokens(rival) != tokens(said.text)]
        return all(self._commands.read(rival).effect == said.effect for rival in others)

    def _is_worth_scoring(self, transcript: Transcript, near: Collection[str]) -> bool:
        """Talk that was heard well is not held up, unless a command sounds much like it."""
        if transcript.confidence < Confidence.SURE:
            return bool(near)
        alike = (text for text in (*transcript.close_rivals, *near) if _likeness(text, transcript.text) >= _MUCH_ALIKE)
        return any(self._commands.read(text).is_a_command for text in islice(alike, _MOST_READ))

    def _as_a_yes(self, said: Candidate, transcript: Transcript) -> Heard:
        """A yes may unlock a door, so it is taken only where nothing else came close."""
        rivals = [
            self._commands.read(one) for one in transcript.close_rivals if tokens(one) not in ([], tokens(said.text))
        ]
        is_firm = transcript.confidence >= Confidence.UNSURE and all(rival.sense is Sense.YES for rival in rivals)
        return Heard(said.text if is_firm else "", is_settled=is_firm)

    def _ranked(
        self, scores: Mapping[str, float], free: Sequence[str], near: Mapping[str, bool], is_free: bool
    ) -> list[_Scored]:
        """The best sentence for each effect. Reading takes time, so those that cannot matter are left unread."""
        if (top := max(scores[text] for text in free)) == -math.inf:
            return []
        usual = {_letters(text) for text, is_usual in near.items() if is_usual}
        weights = {text: score - top - ODDNESS * (_letters(text) not in usual) for text, score in scores.items()}
        found: dict[tuple[str, ...], _Scored] = {}
        for text, weight in sorted(weights.items(), key=lambda item: -item[1])[:_MOST_READ]:
            if weight <= max((one.weight for one in found.values()), default=-math.inf) - AHEAD:
                break
            if (candidate := self._commands.read(text)).is_a_command or candidate.sense is Sense.HOLDS_BACK:
                weight -= REDUNDANCY * (candidate.sense is Sense.REDUNDANT and not is_free)
                found.setdefault(
                    candidate.effect, _Scored(candidate, _letters(text) in usual, top - scores[text], weight)
                )
        return sorted(found.values(), key=lambda one: -one.weight)

    def _by_likeness(self, said: Candidate, confidence: Confidence, as_it_is: Heard, near: Iterable[str]) -> Heard:
        """For a recogniser that scores nothing. A likeness of letters is never enough to act on."""
        if said.sense is Sense.REDUNDANT and said.is_narrow and confidence < Confidence.SURE:
            turned = [one for one in map(self._commands.read, opposites_of(said.text)) if one.sense is Sense.CHANGES]
            return _asking(said, turned[0], said) if turned else as_it_is
        if said.is_a_command or as_it_is.choices:
            return as_it_is
        for candidate in map(self._commands.read, islice(near, 3)):
            is_alike = _likeness(candidate.text, said.text) >= _MUCH_ALIKE
            if is_alike and candidate.is_a_command and _accounts_for(candidate, said):
                return _asking(said, candidate)
        return as_it_is


async def _scored(sentences: Iterable[str], score: Scorer) -> dict[str, float] | None:
    each_once = list(dict.fromkeys(filter(None, sentences)))
    scores = await score(each_once)
    return None if scores is None else dict(zip(each_once, scores, strict=True))


def _verdict(said: Candidate, transcript: Transcript, ranked: Sequence[_Scored]) -> Heard | None:
    """None leaves the transcript as it is."""
    if not ranked:
        return None
    best, confidence = ranked[0], transcript.confidence
    is_as_said = said.is_a_command and best.candidate.effect == said.effect
    close = [
        one.candidate
        for one in ranked[1:]
        if one.weight > best.weight - AHEAD and not _sound_the_same(one.candidate.text, best.candidate.text)
    ]
    is_harmless = best.candidate.sense is Sense.READS
    # Of sound that it can hardly make out, Whisper makes a common sentence that names nothing, or an odd one.
    is_plausible = confidence >= Confidence.FAIR or (best.is_usual and best.candidate.has_a_name)
    is_pointless = not best.is_usual and best.candidate.sense is Sense.REDUNDANT and confidence < Confidence.CERTAIN
    is_safe = is_plausible and not (close or is_pointless)
    if is_as_said:
        return Heard(said.text, is_settled=True) if is_safe or is_harmless else _asking(said, said, *close[:1])
    to_act, to_ask = BEHIND[confidence]
    behind = best.behind + ODDNESS / 2 * (not best.is_usual) - HARMLESSNESS * is_harmless
    is_whole = best.candidate.is_a_command and _accounts_for(best.candidate, said)
    is_safe = is_safe and _likeness(best.candidate.text, said.text) >= _ALIKE_TO_ACT
    # One word can turn a question into an order, or change what a number means.
    is_safe = is_safe and (best.is_usual or not (said.text.endswith(("?", "？")) or _has_a_number(said.text)))
    if is_whole and behind <= to_act and (is_safe or is_harmless):
        return Heard(best.candidate.text, is_settled=True)
    if said.is_a_command:
        return _asking(said, best.candidate, said)
    is_worth_asking = is_whole or (best.candidate.is_a_command and confidence is Confidence.GUESS)
    return _asking(said, best.candidate, *close[:1]) if is_worth_asking and behind <= to_ask else None


def _asking(said: Candidate, *choices: Candidate) -> Heard:
    return Heard(said.text, tuple(one.text for one in choices if one.is_a_command), is_settled=True)


def _as_it_is(said: Candidate, transcript: Transcript) -> Heard:
    if transcript.confidence is Confidence.GUESS:
        return Heard("")
    turned = [tokens(text) for text in opposites_of(said.text)]
    opposite = next((rival for rival in transcript.close_rivals if tokens(rival) in turned), None)
    heard = Heard(said.text, is_settled=said.is_a_command or transcript.confidence is Confidence.CERTAIN)
    return replace(heard, choices=(said.text, opposite)) if opposite and said.sense is not Sense.HOLDS_BACK else heard


def _accounts_for(command: Candidate, said: Candidate) -> bool:
    """One that leaves words out could turn "the garden light" into "the light"."""
    words = tokens(command.text)
    share = len(phonemes_of(command.text)) / max(1, len(phonemes_of(said.text)))
    has_other_words = LCSseq.similarity(words, tokens(said.text)) < len(words)
    return _SHORTEST <= share <= _LONGEST and has_other_words and command.has_a_name >= said.has_a_name


def _has_a_number(text: str) -> bool:
    words = tokens(text)
    return any(number_at(words, at) for at in range(len(words)))


def _likeness(one: str, other: str) -> float:
    return Levenshtein.normalized_similarity(phonemes_of(one), phonemes_of(other))


def _sound_the_same(one: str, other: str) -> bool:
    """Nobody could answer "the office light or the office lights?" more clearly than they spoke."""
    return [*map(singular, tokens(one))] == [*map(singular, tokens(other))]


def _letters(text: str) -> str:
    return "".join(tokens(text))
