"""Checks a transcript that is in doubt: which of the commands near it was said, and whether that is sure enough."""

import logging
import math
from collections.abc import Awaitable, Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from heapq import nlargest
from itertools import islice

from rapidfuzz.distance import LCSseq, Levenshtein

from housecall.hearing.commands import UNKNOWN_WORD, Candidate, Commands, Sense, gist_of
from housecall.hearing.opposites import opposites_of
from housecall.hearing.ranking import Ranked, ranked
from housecall.hearing.recognisers import Confidence, Transcript
from housecall.languages.numbers import numbers_in
from housecall.languages.sounds import phonemes_of
from housecall.languages.text import singular, tokens

log = logging.getLogger(__name__)

Scorer = Callable[[Sequence[str]], Awaitable[Sequence[float] | None]]

# The least chance that a command needs. Plain is a usual wording that names its device or room.
_TO_ACT_IF_PLAIN, _TO_ACT, _TO_ACT_ON_A_GUESS, _TO_ANSWER = 0.7, 0.82, 0.95, 0.45
_TO_ASK, _TO_OFFER = 0.25, 0.15  # the second is for another choice in the question
# Words that were heard well may be talk, or name a device that is not there. A command may trail them by so many nats.
_MOST_BEHIND = {Confidence.CERTAIN: 2.0, Confidence.SURE: 4.5}
_BEHIND_A_NAME = 2.0
# Given mere noise, Whisper finds "turn off the kitchen light" likely. So the transcript must sound like the command.
_ALIKE_TO_ASK, _ALIKE_TO_ANSWER, _ALIKE_TO_ACT, _MUCH_ALIKE, _ALL_BUT_THE_SAME = 0.3, 0.45, 0.55, 0.7, 0.9
_SHORTEST, _LONGEST = 0.75, 2.0  # a command's sounds, as a share of the transcript's
_MOST_READ, _RESCORED = 16, 8


@dataclass(frozen=True, slots=True)
class Heard:
    text: str  # "" for no words, or a mere guess
    choices: tuple[str, ...] = ()  # if any, it is to ask which was said, and `text` must not be acted on
    is_settled: bool = False  # a closer decoding would add nothing


class SecondLook:
    def __init__(self, commands: Commands) -> None:
        self._commands = commands

    async def at(self, transcript: Transcript, score: Scorer, *, is_free: bool = False) -> Heard:
        """`is_free` is for an answer or an afterthought: nothing is mended, and the house is no evidence."""
        if not tokens(transcript.text):
            return Heard("")
        said = self._commands.read(transcript.text)
        if said.sense is Sense.YES:
            return self._as_a_yes(said, transcript)
        if self._is_clear(said, transcript):
            return Heard(said.text, is_settled=True)
        as_it_is = _as_it_is(said, transcript)
        if said.sense is Sense.HOLDS_BACK or (is_free and not (said.is_a_command and as_it_is.text)):
            return as_it_is
        near = self._commands.near([transcript.text, *transcript.rivals])
        if not (said.is_a_command or self._is_worth_scoring(transcript, near)):
            return as_it_is
        if (scores := await _scored(near, score)) is None:
            return self._by_likeness(said, transcript.confidence, as_it_is, near)
        rank = partial(ranked, confidence=transcript.confidence, read=self._commands.read, trusts_the_house=not is_free)
        verdict = _verdict(said, transcript.confidence, ranking := rank(scores, near))
        if verdict and verdict.text != said.text and is_free:
            return Heard(said.text, (verdict.text, said.text), is_settled=True)
        if verdict and not verdict.choices and (unscored := self._opposites_beyond(verdict.text, near)):
            kept = [*(one.candidate.text for one in ranking), *nlargest(_RESCORED, scores, scores.__getitem__)]
            if scores := await _scored([said.text, *kept, *unscored], score):
                verdict = _verdict(said, transcript.confidence, ranking := rank(scores, {**near, **unscored}))
        log.debug("Second look at %r: %s", said.text, [(one.candidate.text, round(one.chance, 2)) for one in ranking])
        return verdict or as_it_is

    def _opposites_beyond(self, text: str, near: Iterable[str]) -> dict[str, bool]:
        """A mended command has yet to be held against these."""
        if not (missing := {*map(gist_of, opposites_of(text))} - {*map(gist_of, near)}):
            return {}
        return {other: is_usual for other, is_usual in self._commands.near([text]).items() if gist_of(other) in missing}

    def _is_clear(self, said: Candidate, transcript: Transcript) -> bool:
        least = Confidence.CERTAIN if said.is_odd else Confidence.SURE
        if transcript.confidence < least or said.sense not in (Sense.CHANGES, Sense.READS):
            return False
        others = [rival for rival in transcript.close_rivals if tokens(rival) != tokens(said.text)]
        return all(self._commands.read(rival).effect == said.effect for rival in others)

    def _is_worth_scoring(self, transcript: Transcript, near: Collection[str]) -> bool:
        """Talk that was heard well is not held up, unless a command sounds much like it."""
        if transcript.confidence < Confidence.SURE:
            return True
        alike = (text for text in (*transcript.close_rivals, *near) if _likeness(text, transcript.text) >= _MUCH_ALIKE)
        return any(self._commands.read(text).is_a_command for text in islice(alike, _MOST_READ))

    def _as_a_yes(self, said: Candidate, transcript: Transcript) -> Heard:
        """A yes may unlock a door, so it is taken only where nothing else came close."""
        rivals = [
            self._commands.read(one) for one in transcript.close_rivals if tokens(one) not in ([], tokens(said.text))
        ]
        is_firm = transcript.confidence >= Confidence.UNSURE and all(rival.sense is Sense.YES for rival in rivals)
        return Heard(said.text if is_firm else "", is_settled=is_firm)

    def _by_likeness(self, said: Candidate, confidence: Confidence, as_it_is: Heard, near: Mapping[str, bool]) -> Heard:
        """For a recogniser that scores nothing. A likeness of letters is never enough to act on."""
        if said.sense is Sense.REDUNDANT and said.is_narrow and confidence < Confidence.SURE:
            turned = [one for one in map(self._commands.read, opposites_of(said.text)) if one.sense is Sense.CHANGES]
            return _asking(said, turned[0], said) if turned else as_it_is
        if said.is_a_command or as_it_is.choices:
            return as_it_is
        likeness = {text: _likeness(text, said.text) for text in near if near[text]}
        for candidate in map(self._commands.read, nlargest(3, likeness, likeness.__getitem__)):
            if likeness[candidate.text] >= _MUCH_ALIKE and candidate.is_a_command and _accounts_for(candidate, said):
                return _asking(said, candidate)
        return as_it_is


async def _scored(sentences: Iterable[str], score: Scorer) -> dict[str, float] | None:
    each_once = list(dict.fromkeys(sentences))
    scores = await score(each_once) if each_once else None
    return None if scores is None else dict(zip(each_once, scores, strict=True))


def _verdict(said: Candidate, confidence: Confidence, ranking: Sequence[Ranked]) -> Heard | None:
    """None leaves the transcript as it is."""
    if not ranking:
        return _asking(said, said) if said.is_a_command else None
    best, *others = ranking
    command, rivals = best.candidate, [one.candidate for one in others[:1] if one.chance >= _TO_OFFER]
    is_likely = best.chance >= _least_chance(best, confidence) and not best.may_be_a_dont
    if said.is_a_command and command.effect == said.effect:
        return Heard(said.text, is_settled=True) if is_likely else _asking(said, said, *rivals)
    is_whole = _accounts_for(command, said) and best.behind <= _MOST_BEHIND.get(confidence, math.inf)
    if is_likely and is_whole and _is_a_small_mend(said, best, confidence):
        return Heard(command.text, is_settled=True)
    if said.is_a_command:
        return _asking(said, command, *([] if gist_of(command.text) == gist_of(said.text) else [said]))
    may_be_it = is_whole or (confidence <= Confidence.UNSURE and _likeness(command.text, said.text) >= _ALIKE_TO_ASK)
    return _asking(said, command, *rivals) if may_be_it and best.chance >= _TO_ASK else None


def _is_a_small_mend(said: Candidate, best: Ranked, confidence: Confidence) -> bool:
    command, was_heard_well = best.candidate, confidence >= Confidence.SURE
    likeness = _likeness(command.text, said.text)
    if command.sense is Sense.READS or likeness < _ALIKE_TO_ACT:
        return command.sense is Sense.READS and likeness >= _ALIKE_TO_ANSWER
    is_as_long = len(tokens(command.text)) >= len(tokens(said.text)) and likeness >= _ALL_BUT_THE_SAME
    if was_heard_well and len(gist_of(command.text)) < len(gist_of(said.text)) and not is_as_long:
        return False  # "these turn off the light" began with "please", but "I turned off the light" is no order
    if said.text.endswith(("?", "？")) and (was_heard_well or not best.is_usual):
        return False  # one word can turn a question into an order
    if said.has_an_unknown_name and (UNKNOWN_WORD in said.text or (was_heard_well and best.behind > _BEHIND_A_NAME)):
        return False  # the wall light is not the hall light
    numbers = numbers_in(tokens(said.text))
    return not numbers or (best.is_usual and numbers == numbers_in(tokens(command.text)))


def _least_chance(best: Ranked, confidence: Confidence) -> float:
    if best.candidate.sense is Sense.READS:
        return _TO_ANSWER
    if best.is_usual and best.candidate.has_a_name:
        return _TO_ACT_IF_PLAIN if confidence > Confidence.GUESS else _TO_ACT_ON_A_GUESS
    # Of poor sound Whisper makes a common sentence that names nothing, or nonsense that the parser makes sense of.
    is_nonsense = best.candidate.is_odd and not best.is_usual
    return math.inf if confidence <= (Confidence.FAIR if is_nonsense else Confidence.UNSURE) else _TO_ACT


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
    words, heard = ([*map(singular, tokens(one.text))] for one in (command, said))
    share = len(phonemes_of(command.text)) / max(1, len(phonemes_of(said.text)))
    is_a_mere_part = LCSseq.similarity(words, heard) == len(words) < len(heard)
    return _SHORTEST <= share <= _LONGEST and not is_a_mere_part and command.has_a_name >= said.has_a_name


def _likeness(one: str, other: str) -> float:
    return Levenshtein.normalized_similarity(phonemes_of(one), phonemes_of(other))
