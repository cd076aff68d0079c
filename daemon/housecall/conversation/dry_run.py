"""A decision in plain words. Nothing is published, stored or remembered, and no model is asked."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from housecall.calls.call import Call
from housecall.calls.evidence import Evidence
from housecall.conversation.conditions import state_holds
from housecall.conversation.deciding import Action
from housecall.conversation.dialogue import Dialogue
from housecall.conversation.replies.answers import answer
from housecall.conversation.replies.reports import describe_calls
from housecall.conversation.session import CarryOver
from housecall.functions.questions import StateQuestion
from housecall.guard.guard import Cleared, Refused
from housecall.languages.language import Phrase, phrase
from housecall.understanding.meaning import (
    Act,
    Answer,
    Ask,
    Cancel,
    Conditional,
    Context,
    Decline,
    Reading,
    StateTest,
    Undo,
    Unsure,
)


@dataclass(slots=True)
class DryRun:
    told: list[Phrase] = field(default_factory=list)
    calls: list[Call] = field(default_factory=list)  # those that the guard would let by
    explanation: list[str] = field(default_factory=list)
    can_be_taught: bool = False  # nothing would take it ahead of a learned phrase
    asks_first: bool = False


def dry_run(dialogue: Dialogue, text: str, area: str | None, context: Context) -> DryRun:
    decision = dialogue.decider.decide(text, area, context, CarryOver())
    reading = decision.reading
    is_reserved = reading.why in ("routine", "own_phrase", "too_long", "answer", "undo")
    run = DryRun(explanation=[*reading.explanation], can_be_taught=not is_reserved)
    match decision.action, reading.meaning:
        case (_, Answer() | Undo() | Cancel()) | (Action.REPEAT, _):
            run.told.append(phrase("dry_run.follows_up"))
        case Action.CHECK, Conditional() as said:
            _add_conditional(run, dialogue, said, area, text)
        case Action.MODEL, _:
            run.told.append(_passed_on(dialogue, reading))
        case _:
            _add_reading(run, dialogue, reading, area, text)
    return run


def _add_conditional(run: DryRun, dialogue: Dialogue, said: Conditional, area: str | None, text: str) -> None:
    if not isinstance(said.test, StateTest):
        run.told.append(phrase("dry_run.depends", condition=said.condition))
        _add_reading(later := DryRun(), dialogue, said.order, area, text)
        run.told += later.told
    elif (holds := state_holds(said.test, dialogue.executor.switchboard.home)) is None or holds == said.is_denied:
        run.told.append(phrase("dry_run.unchecked" if holds is None else "dry_run.unmet", condition=said.condition))
    else:
        _add_reading(run, dialogue, said.order, area, text)


def _add_reading(run: DryRun, dialogue: Dialogue, reading: Reading, area: str | None, text: str) -> None:
    match reading.meaning:
        case Act(calls, corrects, remark):
            run.told += [phrase("dry_run.follows_up")] * corrects
            _add_calls(run, dialogue, calls, reading.evidence, area, text)
            run.told += filter(None, [remark])
        case Ask(reply) | Decline(reply):
            run.told.append(phrase("dry_run.would_say", reply=reply))


def _add_calls(
    run: DryRun, dialogue: Dialogue, calls: Sequence[Call], evidence: Evidence, area: str | None, text: str
) -> None:
    executor = dialogue.executor
    for verdict in executor.in_time(executor.guard.check(calls, area, evidence, said=text), None):
        if isinstance(verdict, Refused):
            run.explanation.append(executor.explain(verdict))
            run.told.append(phrase("dry_run.would_say", reply=verdict.reason))
        else:
            run.calls.append(verdict.call)
            run.asks_first |= verdict.needs_yes
            run.told += [*_outcome(dialogue, verdict), *verdict.skip_reasons]


def _outcome(dialogue: Dialogue, cleared: Cleared) -> list[Phrase]:
    if isinstance(cleared.function, StateQuestion):
        known = answer(dialogue.executor.switchboard.home, cleared.devices, cleared.arguments)
        return [phrase("dry_run.would_answer"), *known]
    deferrer = dialogue.executor.deferrer
    what = deferrer.plan([cleared]) if deferrer and cleared.call.is_timed else describe_calls([cleared])
    return [phrase("dry_run.would_ask_first" if cleared.needs_yes else "dry_run.would", what=what)]


def _passed_on(dialogue: Dialogue, reading: Reading) -> Phrase:
    has_a_model = dialogue.caller or dialogue.chat
    match reading.meaning:
        case _ if not dialogue.decider.parser_acts:
            return phrase("dry_run.to_a_model")
        case Decline(reason):
            return phrase("dry_run.would_say", reply=reason)
        case Unsure(miss) if not has_a_model:
            return phrase("dry_run.would_say", reply=miss)
        case _:
            return phrase("dry_run.to_a_model" if has_a_model else "dry_run.is_talk")
