"""Cases for this home that are put to the model, and that a model could get right, each with the exchange to learn."""

from collections.abc import AsyncIterator, Collection, Sequence
from dataclasses import dataclass
from itertools import cycle

from pydantic import ValidationError
from rich.progress import Progress

from housecall.errors import HousecallError
from housecall.evaluation.case_runner import CaseRunner
from housecall.evaluation.cases import KINDS, Case, CaseKind, WantedCall
from housecall.evaluation.effects import EffectComparer
from housecall.evaluation.oracle import OracleModel
from housecall.evaluation.recorder import ModelExchange
from housecall.evaluation.sentences import SentenceWriter, Split
from housecall.functions.device_function import TARGET_FIELDS
from housecall.models.server import Calling, ToolCall
from housecall.understanding.courtesy import phrase_key
from housecall.understanding.model.offer import Offers

_MIX: tuple[CaseKind, ...] = ("single", "no_call", "parallel", "single", "serial", "single", "no_call", "single")
_TRIES = 150  # in a row with nothing new, before a kind is taken to be used up
_WAYS: tuple[Calling, ...] = ("schema", "tools")


@dataclass(frozen=True, slots=True)
class TrainingExample:
    case: Case
    exchanges: dict[Calling, list[ModelExchange]]


class ExampleMaker:
    def __init__(self, case_runner: CaseRunner, seed: int, progress: Progress) -> None:
        self._progress = progress
        self._case_runner = case_runner
        self._seed = seed
        self._offers = Offers(case_runner.home, case_runner.catalog)
        self._words = case_runner.language.data("evaluation")

    async def make(
        self, split: Split, count: int, apart_from: Collection[TrainingExample] = ()
    ) -> list[TrainingExample]:
        """Fewer, if a small home runs out of sentences. A larger `count` starts with the same ones."""
        bar = self._progress.add_task("Making up sentences", total=count)
        examples = []
        async for example in self._drawn(split, count, apart_from):
            examples.append(example)
            self._progress.advance(bar)
        self._progress.remove_task(bar)
        if not examples:
            raise HousecallError(
                "This home has nothing to make sentences about. See `housecall devices`, or try --demo."
            )
        return examples

    async def _drawn(
        self, split: Split, count: int, apart_from: Collection[TrainingExample]
    ) -> AsyncIterator[TrainingExample]:
        runner = self._case_runner
        sentences = SentenceWriter(runner.home, runner.catalog, runner.language, split, self._seed)
        taken = {phrase_key(example.case.text) for example in apart_from}  # a "please" makes no new sentence
        tried: set[str] = set()
        left = set(KINDS)
        for kind in cycle(_MIX):
            if not (count and left):
                return
            for _ in range(_TRIES if kind in left else 0):
                if (case := _case(sentences.draw(kind))) and case.text not in tried:
                    tried.add(case.text)
                    if phrase_key(case.text) not in taken and (example := await self.example(case)):
                        count -= 1
                        yield example
                        break
            else:
                left.discard(kind)

    async def example(self, case: Case) -> TrainingExample | None:
        """None if the model is not asked, or if the right answer would not be admitted and let by."""
        comparer = self._case_runner.comparer(case)
        if comparer.objection() or not comparer.is_of_its_kind():
            return None
        comes_back = any(call.result for call in case.calls)  # only data brings the model a second turn
        steps = [case.calls, case.then] if comes_back else [case.calls + case.then]
        exchanges = {}
        for way in _WAYS:
            oracle = OracleModel(way, [self._as_offered(step, comparer) for step in steps], self._words)
            result = await self._case_runner.play(case, oracle, parser_acts=False)
            outcomes = {comparer.outcome(result.answered), comparer.outcome(result.done + result.proposed)}
            if oracle.strayed or not result.exchanges or outcomes != {"right"}:
                return None
            exchanges[way] = result.exchanges
        return TrainingExample(case, exchanges)

    def _as_offered(self, wanted: Sequence[WantedCall], comparer: EffectComparer) -> list[ToolCall]:
        """A prompt offers one spelling of each target, which need not be the one that was said."""
        calls: list[ToolCall] = []
        for call in wanted:
            function = self._case_runner.catalog[call.name]
            offered = self._offers.of(function, comparer.here, comparer.evidence)
            values = {key: value for key, value in call.arguments.items() if key not in TARGET_FIELDS}
            spellings = [call.arguments]
            if offered.target:
                spellings = [{**values, **offered.target}]
            elif offered.devices and "device" not in call.arguments:
                meant = self._offers.addressed(function, call.arguments, comparer.here)
                spellings = [values | {"device": device.name} for device in offered.devices if device.id in meant]
            calls += [made for each in spellings if (made := ToolCall(call.name, each)) not in calls]
        return calls


def _case(fields: dict[str, object] | None) -> Case | None:
    try:
        return Case.model_validate(fields)
    except ValidationError:  # nothing was drawn, or names made the sentence too long
        return None
