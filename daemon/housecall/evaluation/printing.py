"""Scores and progress in a terminal."""

import json
import sys
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, get_args

from rich import box
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TaskID, TextColumn, TimeRemainingColumn
from rich.table import Column, Table
from rich.text import Text

from housecall.evaluation.cases import KINDS
from housecall.evaluation.effects import Grade

Score = Mapping[str, Any]  # one model's part of the JSON
_SECONDS_BETWEEN_LINES = 5
_TITLES = {"model": "The model's own answers", "guard": "After the guard", "served": "Housecall as set up"}


class _ProgressInLines(Progress):
    """For a log or a pipe: a line when a task starts, and then one now and then."""

    _told_at = 0.0

    def add_task(self, *args: Any, **options: Any) -> TaskID:
        self._tell(task := super().add_task(*args, **options))
        return task

    def advance(self, task_id: TaskID, advance: float = 1) -> None:
        super().advance(task_id, advance)
        if time.monotonic() - self._told_at >= _SECONDS_BETWEEN_LINES:
            self._tell(task_id)

    def _tell(self, task_id: TaskID) -> None:
        task, self._told_at = next(task for task in self.tasks if task.id == task_id), time.monotonic()
        print(f"{task.description}: {task.completed:g} of {task.total:g}", file=sys.stderr)


def progress_bar() -> Progress:
    """On stderr."""
    if not (console := Console(stderr=True)).is_terminal:
        return _ProgressInLines(console=console, disable=True)
    columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    return Progress(*columns, console=console, transient=True)


def print_scores(scores: Sequence[Score]) -> None:
    names = [score["name"] or "no model" for score in scores]
    short = [name.rpartition("/")[2].removesuffix("-Instruct") for name in names]
    headings = short if len(set(short)) == len(short) else names
    columns = (Column(Text(heading), justify="right", overflow="fold") for heading in headings)
    table = Table(Column(no_wrap=True), *columns, box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)

    def add(label: str, cell: Callable[[Score], object]) -> None:
        table.add_row(label, *(str(cell(score)) for score in scores))

    def add_stage(stage: str) -> None:
        add(f"[bold]{_TITLES[stage]}", lambda score: f"of {_total(score[stage])}")
        for outcome in get_args(Grade):
            table.add_row(f"  {outcome}", *(str(score[stage][outcome]) for score in scores))

    was_asked = any(score["asked"] for score in scores)
    for stage in ("model", "guard") if was_asked else ():
        add_stage(stage)
        for kind in KINDS:
            if any(map(_total, tallies := [score[stage]["kinds"][kind] for score in scores])):
                label = f"  {kind.replace('_', ' ')}, right"
                table.add_row(label, *(f"{tally['right']}/{_total(tally)}" for tally in tallies), style="dim")
        if stage == "guard":
            add('  right, after "Shall I?"', lambda score: score["asks_first"])
        table.add_section()
    add_stage("served")
    if was_asked:
        table.add_section()
        add("Seconds, median", lambda score: f"{score['median_seconds'] or 0:.2f}")
        add("Seconds, slowest", lambda score: f"{score['slowest_seconds'] or 0:.2f}")
    if any(score["unanswered"] for score in scores):
        add("Out of time", lambda score: score["unanswered"])
    Console().print(table)


def failures(score: Score) -> list[str]:
    """Lines about each case that was not right at some stage."""
    lines = []
    for case in score["cases"]:
        stages = {stage: case[stage] for stage in _TITLES if case[stage]}
        if any(stage["outcome"] != "right" for stage in stages.values()):
            wanted = ", then ".join(_spelled(calls) for calls in (case["calls"], case["then"]) if calls) or "no call"
            lines += ["", f"{score['name'] or 'no model'}: {case['text']}", f"  wanted  {wanted}"]
            for name, stage in stages.items():
                asks = " (asks first)" * stage["asks_first"]
                lines.append(f"  {name:7} {stage['outcome']}: {_spelled(stage['calls']) or 'no call'}{asks}")
            lines += [f"  fault   {case['fault']}"] if case["fault"] else []
    return lines


def _total(tally: Mapping[str, int]) -> int:
    return sum(tally[outcome] for outcome in get_args(Grade))


def _spelled(calls: Iterable[Mapping[str, Any]]) -> str:
    return ", ".join(f"{call['name']} {json.dumps(call['arguments'], ensure_ascii=False)}" for call in calls)
