"""How likely it is that each command was the one said, by the sound, the wording and the house.

The weights are in nats: a sentence with 3 more is twenty times as likely. They were tuned with Whisper base, in rooms.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from housecall.hearing.commands import Candidate, Sense, gist_of
from housecall.hearing.recognisers import Confidence

_USUAL = 2.8
_MEANINGFUL = 2.8  # a command or a "don't", where most of what sounds like one is nonsense
_NAMED = 1.0  # in noise, Whisper finds "the lights" likelier than "basement light"
_REDUNDANT = -2.5  # few ask for what is so already
_NARROWER = 0.3  # in choosing between "the office light" and "the office lights": too little is the smaller fault
# For all the sentences that nobody thought of.
_UNLISTED = {
    Confidence.CERTAIN: -1.3,
    Confidence.SURE: -0.7,
    Confidence.FAIR: -0.3,
    Confidence.UNSURE: 0.5,
    Confidence.GUESS: 2.0,
}
_MOST_READ, _NEGLIGIBLE = 16, 5.0  # reading takes time, so those that cannot matter are left unread


@dataclass(frozen=True, slots=True)
class Ranked:
    candidate: Candidate  # the likeliest sentence with its effect
    chance: float  # of all that have that effect
    behind: float  # the transcript, by the sound alone
    is_usual: bool  # one of them is a usual wording
    may_be_a_dont: bool  # a sentence that holds back fits the sound better


def ranked(
    scores: Mapping[str, float],
    is_usual: Mapping[str, bool],
    confidence: Confidence,
    read: Callable[[str], Candidate],
    *,
    trusts_the_house: bool,
) -> list[Ranked]:
    """The likeliest first. The first of `scores` is the transcript's."""
    own = next(iter(scores.values()))
    if own == -math.inf:
        return []
    weights = {text: score - own + _USUAL * is_usual[text] for text, score in scores.items()}
    order = sorted(weights, key=lambda text: -weights[text])
    candidates = [read(text) for text in order[:_MOST_READ] if weights[text] > weights[order[0]] - _NEGLIGIBLE]
    for one in candidates:
        weights[one.text] += _for_its_sense(one, trusts_the_house)
    top = max(_UNLISTED[confidence], *weights.values())
    total = sum(math.exp(weight - top) for weight in (_UNLISTED[confidence], *weights.values()))
    groups: dict[Candidate, list[str]] = defaultdict(list)
    commands = [one for one in candidates if one.is_a_command]
    for one in sorted(commands, key=lambda one: -weights[one.text] - _NARROWER * one.is_narrow):
        groups[next((first for first in groups if _count_as_one(one, first)), one)].append(one.text)
    holding_back = [one for one in candidates if one.sense is Sense.HOLDS_BACK]
    found = [
        Ranked(
            first,
            chance=sum(math.exp(weights[text] - top) for text in texts) / total,
            behind=own - scores[first.text],
            is_usual=any(is_usual[text] for text in texts),
            may_be_a_dont=any(scores[one.text] > scores[first.text] for one in holding_back),
        )
        for first, texts in groups.items()
    ]
    return sorted(found, key=lambda one: -one.chance)


def _for_its_sense(candidate: Candidate, trusts_the_house: bool) -> float:
    if candidate.sense is Sense.HOLDS_BACK:
        return _MEANINGFUL
    is_redundant = candidate.sense is Sense.REDUNDANT and trusts_the_house
    return (_MEANINGFUL + _NAMED * candidate.has_a_name + _REDUNDANT * is_redundant) * candidate.is_a_command


def _count_as_one(one: Candidate, other: Candidate) -> bool:
    """Nobody could answer "the office light or the office lights?" more clearly than they spoke."""
    return one.effect == other.effect or gist_of(one.text) == gist_of(other.text)
