"""Holds for a yes the calls that would remove several schedules, or a shut-off."""

from collections.abc import Sequence
from dataclasses import replace

from housecall.guard.guard import Cleared, Verdict
from housecall.languages.language import Phrase, translated
from housecall.schedules.operations import needs_a_yes
from housecall.schedules.tool_adapter import ScheduleTool
from housecall.store.schedules import Entry


def asking_before_removal(verdicts: Sequence[Verdict], last_question: Phrase | None) -> list[Verdict]:
    """The entries are counted over all the calls of a sentence."""
    removed = list(map(_removed_by, verdicts))
    entries = list({entry.id: entry for these in removed for entry in these}.values())
    if not needs_a_yes(entries) or _were_offered(entries, last_question):
        return list(verdicts)
    return [_held(verdict) if these else verdict for verdict, these in zip(verdicts, removed, strict=True)]


def _removed_by(verdict: Verdict) -> list[Entry]:
    if isinstance(verdict, Cleared) and isinstance(verdict.function, ScheduleTool):
        return verdict.function.removes(verdict.arguments)
    return []


def _held(verdict: Verdict) -> Cleared:
    assert isinstance(verdict, Cleared)
    assert isinstance(verdict.function, ScheduleTool)
    return replace(verdict, arguments=verdict.function.pinned(verdict.arguments), sensitive=True)


def _were_offered(entries: list[Entry], question: Phrase | None) -> bool:
    """ "Shall I cancel that?" has named them and asked already."""
    named = question.values["entries"] if question and question.key == "schedule_ask.cancel" else None
    labels = [translated(entry.label, entry.labels) for entry in entries]
    return isinstance(named, list) and [name.values["label"] for name in named] == labels
