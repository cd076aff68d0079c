"""Tells hearing what a sentence would do in this home, and which commands sound like it."""

from collections.abc import Sequence
from dataclasses import replace

from housecall.conversation.dialogue import Dialogue
from housecall.guard.guard import Cleared, only_reads
from housecall.hearing.commands import UNKNOWN_WORD, Candidate, Sense, gist_of
from housecall.languages.numbers import numbers_in, with_values
from housecall.understanding.meaning import Act, Answer, Cancel, Context, Hesitation, Reading, Undo
from housecall.understanding.parser.parse import Clause
from housecall_devices.device import Trait
from housecall_devices.orders import Order

_HOLDING_BACK = ("negation", "condition", "later")
_STOPPING = ("halts", "ringing")  # these must not wait for a question
_BEYOND_DOUBT = 0.98
_ENDS = {"open": 100, "close": 0}


class SpokenCommands:
    def __init__(self, dialogue: Dialogue, area: str | None, language: str) -> None:
        self._decider, self._guard = dialogue.decider, dialogue.executor.guard
        self._home = dialogue.executor.switchboard.home
        self._area, self._language = area, language

    def read(self, text: str) -> Candidate:
        reading, said = self._decider.read(text, self._area, Context()), _in_a_row(text)
        names = (name for name in self._decider.interpreter.vocabulary() if name[:2].casefold() in text.casefold())
        is_unknown = reading.why in ("unknown_target", "unknown_room") or UNKNOWN_WORD in text
        has_a_name = is_unknown or any(_in_a_row(name) in said for name in names)
        is_odd = reading.parse is not None and any(map(_is_odd, reading.parse.clauses))
        candidate = self._candidate(text, reading)
        return replace(candidate, has_a_name=has_a_name, has_an_unknown_name=is_unknown, is_odd=is_odd)

    def near(self, transcripts: Sequence[str]) -> dict[str, bool]:
        from housecall.understanding.near_sentences import near_sentences  # which a typed daemon does without

        phrases = [text for routine in self._decider.routines.all for text in routine.phrases]
        phrases += [learned.text for learned in self._decider.learned.all]
        return near_sentences(transcripts, self._home, phrases, self._language)

    def _candidate(self, text: str, reading: Reading) -> Candidate:
        match reading.meaning:
            case Answer(yes=True):
                return Candidate(text, Sense.YES)
            case Act() if reading.why in _STOPPING:
                return Candidate(text, Sense.HOLDS_BACK)
            case Act(calls) if calls and reading.is_whole and not reading.evidence.is_doubtful:
                return self._as_a_command(text, reading.meaning, reading)
            case Answer() | Cancel() | Undo() | Hesitation():
                return Candidate(text, Sense.HOLDS_BACK)
            case Act() if text.endswith(("?", "？")):  # "kitchen light on?"
                return Candidate(text, Sense.HOLDS_BACK)
            case _:
                return Candidate(text, Sense.HOLDS_BACK if reading.evidence.veto in _HOLDING_BACK else Sense.OTHER)

    def _as_a_command(self, text: str, act: Act, reading: Reading) -> Candidate:
        verdicts = self._guard.check(act.calls, self._area, reading.evidence, said=text)
        cleared = [one for one in verdicts if isinstance(one, Cleared)]
        if not cleared:
            return Candidate(text)
        effect = tuple(sorted({part for one in cleared for part in _effect(one)}))
        if all(only_reads(one.function) for one in cleared):
            return Candidate(text, Sense.READS, effect, is_narrow=all(one.devices for one in cleared))
        orders = [order for one in cleared for order in one.orders]
        is_now = all(one.orders and not one.call.is_timed for one in cleared)
        is_redundant = is_now and all(self._is_so(order) and not _secures(order) for order in orders)
        sense = Sense.REDUNDANT if is_redundant else Sense.CHANGES
        return Candidate(text, sense, effect, is_narrow=len(orders) == 1 and Trait.MEDIA not in orders[0].change)

    def _is_so(self, order: Order) -> bool:
        """By what the device has reported, since what was only sent may have been lost."""
        state, change = self._home.state(order.device), dict(order.change)
        if change.get(Trait.MOTION) in _ENDS:
            change[Trait.POSITION] = _ENDS[str(change.pop(Trait.MOTION))]
        return all(state.get(trait) == value for trait, value in change.items())


def _is_odd(clause: Clause) -> bool:
    return bool(clause.strange) or min(clause.acts[0][1], clause.intents[0][1], clause.span_score) < _BEYOND_DOUBT


def _secures(order: Order) -> bool:
    """People lock and close things again to be sure, so that is no sign of a mishearing."""
    return order.change.get(Trait.LOCKED) is True or order.change.get(Trait.MOTION) == "close"


def _in_a_row(text: str) -> str:
    return f" {' '.join(gist_of(text))} "


def _effect(cleared: Cleared) -> list[str]:
    """Of a tool's texts only those with a number count: how a reminder is spelt is not worth a question. Nor is a
    title, which its player finds by sound.
    """
    call = cleared.call
    if cleared.orders:
        changes = ((one.device.id, {**one.change, Trait.MEDIA: Trait.MEDIA in one.change}) for one in cleared.orders)
        return [repr((device, sorted(change.items()), call.start, call.end)) for device, change in changes]
    given = {name: _as_it_counts(value) for name, value in cleared.arguments.items()}
    return [repr((call.name, [device.id for device in cleared.devices], given))]


def _as_it_counts(value: object) -> object:
    if not isinstance(value, str):
        return value
    return "".join(map(str, with_values(words))) if numbers_in(words := gist_of(value)) else ""
