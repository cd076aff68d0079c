"""One model's scores on a set of cases."""

import statistics
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, get_args

from housecall.calls.call import Origin
from housecall.evaluation.case_runner import CaseResult, CaseRunner
from housecall.evaluation.cases import KINDS, Case
from housecall.evaluation.effects import EffectComparer, Grade
from housecall.models.server import Model

STAGES = ("model", "guard", "served")  # the model's own answer; what the guard lets by; the settings' whole pipeline
_OWN_DOING = ("model_fault.slow", "model_fault.endless")  # any other fault says nothing about the model


@dataclass(frozen=True, slots=True)
class CaseScore:
    case: Case
    outcomes: dict[str, Grade]  # by stage; only `served` if the model was not asked
    with_model: CaseResult
    served: CaseResult

    @property
    def seconds(self) -> float:
        return sum(exchange.seconds for exchange in self.with_model.exchanges)

    @property
    def fault(self) -> str | None:
        return next((str(exchange.fault) for exchange in self.with_model.exchanges if exchange.fault), None)

    def as_json(self) -> dict[str, Any]:
        calls = {
            "model": self.with_model.answered,
            "guard": self.with_model.done + self.with_model.proposed,
            "served": self.served.done + self.served.proposed,
        }
        asks = {"model": False, "guard": bool(self.with_model.proposed), "served": bool(self.served.proposed)}
        stages = {
            stage: {"outcome": outcome, "calls": [call.as_json() for call in calls[stage]], "asks_first": asks[stage]}
            for stage, outcome in self.outcomes.items()
        }
        return (
            self.case.model_dump(mode="json", exclude_none=True)
            | {"kind": self.case.kind, "seconds": round(self.seconds, 3), "fault": self.fault}
            | {stage: stages.get(stage) for stage in STAGES}
        )


async def score_case(case_runner: CaseRunner, case: Case, model: Model | None) -> CaseScore:
    """Raises `ModelFault` if the model could not be reached."""
    served = with_model = await case_runner.play(case, model, case_runner.parser_acts)
    was_all_its_own = served.exchanges and all(call.origin is Origin.MODEL for call in served.done + served.proposed)
    if model and case_runner.parser_acts and not was_all_its_own:
        with_model = await case_runner.play(case, model, parser_acts=False)
    for exchange in with_model.exchanges + served.exchanges:
        if exchange.fault and exchange.fault.reason.key not in _OWN_DOING:
            raise exchange.fault
    comparer = case_runner.comparer(case)
    outcomes = {}
    if with_model.exchanges:
        outcomes = {"model": _if_answered(comparer.outcome(with_model.answered), with_model)}
        outcomes["guard"] = _guarded(comparer, with_model)
    return CaseScore(case, outcomes | {"served": _guarded(comparer, served)}, with_model, served)


def _guarded(comparer: EffectComparer, result: CaseResult) -> Grade:
    """A guess changes nothing until the user agrees: a right one counts, and a wrong one is a miss."""
    if comparer.outcome(result.done) == "wrong":
        return "wrong"
    return _if_answered("right", result) if comparer.outcome(result.done + result.proposed) == "right" else "missed"


def _if_answered(outcome: Grade, result: CaseResult) -> Grade:
    """Running out of time is not the same as knowing that no call is wanted."""
    return "missed" if outcome == "right" and result.exchanges and result.exchanges[0].fault else outcome


def summary(scores: Sequence[CaseScore]) -> dict[str, Any]:
    asked = [one for one in scores if "model" in one.outcomes]
    seconds = [one.seconds for one in asked]
    return {
        **{stage: _tallies(scores, stage) for stage in STAGES},
        "asked": len(asked),
        "asks_first": _count(asked, lambda one: one.outcomes["guard"] == "right" and bool(one.with_model.proposed)),
        "unanswered": _count(asked, lambda one: one.fault is not None),
        "median_seconds": round(statistics.median(seconds), 3) if asked else None,
        "slowest_seconds": round(max(seconds), 3) if asked else None,
    }


def _tallies(scores: Sequence[CaseScore], stage: str) -> dict[str, Any]:
    def tally(some: Iterable[CaseScore]) -> dict[str, int]:
        outcomes = [one.outcomes.get(stage) for one in some]
        return {outcome: outcomes.count(outcome) for outcome in get_args(Grade)}

    return {**tally(scores), "kinds": {kind: tally(one for one in scores if one.case.kind == kind) for kind in KINDS}}


def _count(scores: Sequence[CaseScore], test: Callable[[CaseScore], bool]) -> int:
    return sum(map(test, scores))
