"""Answers to whether devices are in a state: the yes or no, then the exceptions and the unknown, then the rest."""

from collections.abc import Mapping, Sequence

from housecall.conversation.replies.wording import counted, how_many, names
from housecall.functions.states import ACTIVE, LOCKING
from housecall.languages.language import Phrase, phrase
from housecall_devices.device import Device

_OF_OPENING = {"open", "closed", "opening", "closing"}
_FAULTS = {"error", "jammed"}
_MOST_NAMED = 5
_EXAMPLES = 3

StateWords = Mapping[Device, str]  # one word for each


def survey(
    conditions: StateWords, unknown: Sequence[Device], offline: Sequence[Device], asked: str, form: str | None
) -> list[Phrase]:
    """`form` is all, any, which or count. Without one, a single device that is on, open or unlocked decides."""
    verdicts = {device: _is_so(word, asked) for device, word in conditions.items()}
    so, not_so, unclear = (
        {device: word for device, word in conditions.items() if verdicts[device] is verdict}
        for verdict in (True, False, None)
    )
    doubts = [*are(unclear), *not_known(unknown, offline)]
    total = len(conditions) + len(unknown) + len(offline)
    if total == 1 and (doubts or form in ("which", "count")):
        return [*[phrase("answer.unsure")] * ("switched_on" in unclear.values()), *are(so | not_so), *doubts]
    if form in ("which", "count") and so:
        count = phrase("answer.at_least" if doubts else "answer.count", count=len(so), total=total)
        return [*[count] * (form == "count"), *are(so), *doubts]
    of_all = form == "all" or (form is None and asked not in ACTIVE)
    exceptions, rest = (not_so, so) if of_all else (so, not_so)
    if exceptions:
        told = [phrase("answer.no" if of_all else "answer.yes"), *are(exceptions), *doubts]
        return told if form == "any" else [*told, *_the_rest(rest)]
    if doubts:
        return [phrase("answer.unsure"), *doubts, *_the_rest(rest)]
    verdict = phrase("answer.yes" if of_all else "answer.none" if form in ("which", "count") else "answer.no")
    if total > 1 and len(words := set(rest.values())) == 1:
        return [verdict, phrase("answer.all", state=phrase(f"state.{words.pop()}"))]
    return [verdict, *are(rest)]


def are(conditions: StateWords) -> list[Phrase]:
    return [
        counted("answer.is", devices, state=state)
        if len(devices) <= _MOST_NAMED
        else phrase("answer.among", count=how_many(devices), state=state, devices=names(devices[:_EXAMPLES]))
        for state, devices in _by_state(conditions)
    ]


def not_known(unknown: Sequence[Device], offline: Sequence[Device]) -> list[Phrase]:
    told = []
    if unknown:
        told.append(
            phrase("answer.unknown", devices=names(unknown) if len(unknown) <= _MOST_NAMED else how_many(unknown))
        )
    if len(offline) > _MOST_NAMED:
        told.append(phrase("outcome.offline_many", devices=how_many(offline)))
    elif offline:
        told.append(counted("outcome.offline", offline))
    return told


def _is_so(word: str, asked: str) -> bool | None:
    """None where the word does not settle it: a lock cannot tell whether its door is open."""
    if word in _FAULTS:
        return None if asked in ACTIVE else False
    if word == "switched_on" or ({word, asked} & LOCKING and {word, asked} & _OF_OPENING):
        return None
    return (word in ACTIVE) == (asked in ACTIVE)


def _the_rest(conditions: StateWords) -> list[Phrase]:
    return [
        counted("answer.is", devices, state=state)
        if len(devices) <= _EXAMPLES
        else phrase("answer.others", count=len(devices), state=state)
        for state, devices in _by_state(conditions)
    ]


def _by_state(conditions: StateWords) -> list[tuple[Phrase, list[Device]]]:
    return [
        (phrase(f"state.{word}"), [device for device in conditions if conditions[device] == word])
        for word in dict.fromkeys(conditions.values())
    ]
