"""The ways in which a sentence is read, in order, until one makes sense of all of it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from housecall.calls.call import Call
from housecall.languages.language import Phrase, phrase
from housecall.languages.text import spelled, tokens
from housecall.understanding.meaning import Act, Answer, Ask, Cancel, Decline, Unsure
from housecall.understanding.rules.follow_ups.recall import Recalled
from housecall.understanding.rules.follow_ups.small_talk import after_cancelling, is_a_firm_yes, talk_verdict, wavers
from housecall.understanding.rules.interpreter import Interpreter
from housecall.understanding.rules.sentences.clauses import Clause, as_a_remark, clauses
from housecall.understanding.rules.sentences.dividing import Division, at_pauses, guesses
from housecall.understanding.rules.verdict import Scene, Verdict
from housecall.understanding.rules.words.mishearing import Mender
from housecall.understanding.rules.words.parts import Part, at, has, implicit
from housecall.understanding.rules.words.senses import settled
from housecall.understanding.rules.words.tagging import Tagger


class Attempt(NamedTuple):
    verdict: Verdict
    parts: Sequence[Part] = ()
    clauses: Sequence[Clause] = ()
    notes: Sequence[Phrase] = ()  # how it was read, by keys of the table `explain`

    @property
    def is_sure(self) -> bool:
        return isinstance(self.verdict.meaning, Act | Ask)


@dataclass(frozen=True, slots=True)
class Attempts:
    tagger: Tagger
    mender: Mender
    scene: Scene
    last: Recalled
    is_asked: bool  # it ends in a question mark

    def best(self, text: str, words: list[str]) -> Attempt:
        tagged = self.tagger.parts(words)
        is_firm = (
            has(tagged, "talk") and {"?", "？"}.isdisjoint(text) and is_a_firm_yes(self.tagger.parts(tokens(text)))
        )
        if verdict := talk_verdict(tagged, self.scene, is_firm):
            return Attempt(verdict)
        stretches = self.tagger.stretches(text, tagged)
        if len(stretches) > 1 and all(stretch == stretches[0] for stretch in stretches):  # recognisers stutter
            tagged, stretches = stretches[0], stretches[:1]
        divided = at_pauses(stretches, self._settled)
        by_pauses = self._read(divided) if divided else None
        if by_pauses and isinstance(by_pauses.verdict.meaning, Act):
            return by_pauses
        plain = self._read(Division(tagged))
        if (plain.is_sure and not self.mender.doubts(tagged)) or isinstance(plain.verdict.meaning, Cancel):
            return plain
        first = by_pauses if by_pauses and (by_pauses.is_sure or by_pauses.verdict.veto) else plain
        others = self._others(first, divided or Division(tagged), stretches)
        return next((attempt for attempt in others if attempt.is_sure), plain if plain.is_sure else first)

    def _others(self, first: Attempt, whole: Division, stretches: list[list[Part]]) -> Iterator[Attempt]:
        """With sound-alikes mended, with names taken apart, and divided where no pause was written."""
        if mended := self.mender.mended(whole.request, self.tagger.parts):
            heard = Division(self.tagger.parts(mended), whole.before, whole.after)
            yield self._read(heard, phrase("heard", text=spelled(mended)))
        if isinstance(first.verdict.meaning, Decline | Unsure) and has(whole.request, "name"):
            apart = self.tagger.parts([word for part in whole.request for word in part.words], whole_names=False)
            yield self._read(Division(apart, whole.before, whole.after), phrase("apart"))
        if not first.is_sure:
            yield from (self._read(division) for division in guesses(stretches, whole, self._settled))

    def _settled(self, tagged: list[Part]) -> list[Part]:
        return settled(tagged, self.scene.index, self.last.all_devices)

    def _read(self, division: Division, *how: Phrase) -> Attempt:
        parts = self._settled(after_cancelling(division.request)) + [implicit(mark=True)] * self.is_asked
        found, notes = [*as_a_remark(division.before), *clauses(parts), *as_a_remark(division.after)], [*how]
        verdict = Interpreter(self.scene, self.last, parts, notes).verdict(found)
        agrees = at(division.request, 0).get("talk") == "yes" and not self.is_asked
        said = [*division.before, *division.request, *division.after]
        if agrees and not wavers(said) and self._repeats_an_opening(verdict):
            verdict = Verdict(Answer(yes=True), "repeats", veto="answer")
        return Attempt(verdict, parts, found, notes)

    def _repeats_an_opening(self, verdict: Verdict) -> bool:
        if not isinstance(verdict.meaning, Act) or verdict.devices != self.last.all_devices:
            return False
        calls = verdict.meaning.calls
        is_the_same = [*map(_effect, calls)] == [*map(_effect, self.scene.context.calls)]
        return is_the_same and all(call.name.startswith(("unlock", "open")) for call in calls)


def _effect(call: Call) -> tuple[str, dict[str, object]]:
    """What a call does, however it names its devices."""
    given = {name: value for name, value in call.arguments.items() if value is not None}
    return call.name, {name: value for name, value in given.items() if name not in ("device", "room")}
