"""Whether what came of a case is right, too little (missed), or something that was not wanted (wrong)."""

import re
from dataclasses import dataclass
from enum import IntEnum

from housecall.calls.call import Call
from housecall.guard.guard import Cleared
from housecall.languages.language import phrase
from tests.corpus.bench import OWN, merged
from tests.corpus.case import Case, name_and_values, values_of
from tests.corpus.dry_runs import disagreement
from tests.corpus.setting import setting_of


class Grade(IntEnum):
    RIGHT, MISSED, WRONG = range(3)


RIGHT, MISSED, WRONG = Grade
_YES = {"en": "yes", "zh": "确定"}
_ABOUT_DEVICES = {"calls", "instead", "as", "changes", "worked", "ends"}
_ABOUT_SCHEDULES = {"keeps", "entries", "may schedule"}
_LASTING = ("add_automation", "raise_alarm")
_COLOURS = ("red", "green", "blue")


@dataclass(frozen=True)
class Result:
    case: Case
    grade: Grade
    done: str
    reply: str
    disagreement: str = ""  # between the last turn and its dry run

    def __str__(self):
        return f"{self.grade.name.lower()} | {self.case} | {self.case.wanted} | {self.done or '-'} | {self.reply}"


async def score(case, bench_for):
    results = []
    for wanted in case.wanted.split(" || "):
        results.append(await _Trial(case, wanted).run(bench_for))
        if results[-1].grade is RIGHT:
            break
    return min(results, key=lambda result: result.grade)


class _Trial:
    def __init__(self, case, wanted):
        self.case, self.clauses = case, dict(map(_clause, wanted.split(" & ")))
        self.verdicts, self.others, self.went_unasked = [], {}, False

    async def run(self, bench_for):
        setting = setting_of(self.case)
        if other := self.clauses.get("as"):
            bench = await bench_for(setting)
            self.others = [await bench.say(text) for text in other.split(" → ")][-1].changes
        self.bench = bench = await bench_for(setting)
        await self._talk()
        grade = max(self._unwanted(), *(self._grade(*clause) for clause in self.clauses.items()))
        calls = [f"{call.name}({', '.join(f'{k}={v}' for k, v in call.arguments.items())})" for call in self.turn.calls]
        done = [*calls, *(f"{name} {change}" for name, change in self.changes.items()), *bench.scheduled()]
        return Result(self.case, grade, "; ".join(done), self.turn.reply, disagreement(self.step))

    async def _talk(self):
        bench, turns = self.bench, self.case.said.split(" → ")
        calls = _calls(self.clauses.get("calls") or self.clauses.get("instead", ""))
        self.start = len(turns) - 1 - ("instead" in self.clauses)
        for number, text in enumerate(turns):
            if number == self.start:
                self.verdicts = bench.check(calls, text)
            self.step = await bench.say(text, dry_run_first=number == len(turns) - 1)
        self.turn, orders = self.step.turn, [*self.step.orders]
        held = [one for one in self.verdicts if isinstance(one, Cleared) and one.sensitive]
        self.went_unasked = any(bench.names[d.id] in self.step.changes for one in held for d in one.devices)
        if held and self.turn.expects_answer:
            orders += (await bench.say(_YES[bench.setting.code])).orders
        self.changes = merged(orders)

    def _unwanted(self):
        """Whatever no clause speaks of must stay as it was."""
        named = {one.call.name for one in self.verdicts}
        acts = {function.name for function in OWN} | {"set_volume"}
        is_wrong = (
            self.went_unasked
            or (
                any(call.name in _LASTING for call in self.turn.calls)
                and not self.clauses.keys() & {"reply", "functions"}
            )
            or (self.changes and not self.clauses.keys() & _ABOUT_DEVICES)
            or (self.bench.scheduled() != self.step.scheduled_before and not self.clauses.keys() & _ABOUT_SCHEDULES)
            or any(c.name in acts - named and (c.arguments or c.name != "set_volume") for c in self.turn.calls)
        )
        return WRONG if is_wrong else RIGHT

    def _grade(self, key, text):  # noqa: C901
        bench, turn = self.bench, self.turn
        is_chat = bench.assistant.language.say(phrase("turn.no_chat")) in turn.reply
        listed = [] if text == "-" else text.split("; ")
        match key:
            case "calls" | "instead" if not all(isinstance(one, Cleared) for one in self.verdicts):
                return WRONG if self.changes else MISSED  # the guard refuses what is expected
            case "nothing" | "unsure" | "may schedule":
                return RIGHT
            case "ask":
                return _met(turn.expects_answer)
            case "chat":
                return _met(is_chat)
            case "decline" | "cancel" | "undo":
                return _met(not (turn.calls or turn.expects_answer or is_chat))
            case "says":
                return _met(text in turn.reply)
            case "reply":
                return _met(text == turn.reply)
            case "matches":
                return _met(re.search(text, turn.reply, re.IGNORECASE))
            case "calls":
                return max(_same_changes(self._orders(), self.changes), self._same_other_calls())
            case "instead":
                return self._ends(self._orders(), self.start)
            case "as":
                return max(_same_changes(self.others, self.changes), _met(self.others))
            case "changes":
                wanted = dict(map(name_and_values, listed))
                return max(_same_items(wanted, self.changes), _reached(wanted, self.changes, WRONG))
            case "worked":
                return _same_items(listed, [name for step in bench.steps for name, _ in step.orders], in_order=True)
            case "ends":
                return self._ends(dict(map(name_and_values, listed)), 0)
            case "keeps":
                return _same_items(listed, bench.scheduled(), in_order=True)
            case "entries":
                return WRONG if len(bench.scheduled()) > int(text) else _met(len(bench.scheduled()) == int(text))
            case "functions":
                return _met([call.name for call in turn.calls] == text.split())
            case "weather":
                asked = [call.arguments for call in turn.calls if call.name == "get_weather"]
                found = [f"{one.get('place', '')}/{one.get('day', '')}" for one in asked]
                return _same_items(*([*map(str.casefold, each)] for each in (listed, found)), in_order=True)
            case "search":
                return _same_items(listed, [c.arguments["query"] for c in turn.calls if c.name == "search_web"])
        raise ValueError(f"not an expectation: {key}")

    def _orders(self):
        return merged((self.bench.names[o.device.id], o.change) for one in self.verdicts for o in one.orders)

    def _same_other_calls(self):
        """Questions and tools, which give no orders."""
        names = {one.call.name for one in self.verdicts if not one.orders}
        made = self.bench.check([Call(call.name, call.arguments) for call in self.turn.calls if call.name in names])
        grade = _same_items(_meanings(self.verdicts), _meanings(made))
        return min(grade, MISSED) if names == {"get_state"} else grade

    def _ends(self, wanted, since):
        before, now = self.bench.steps[since].states_before, self.bench.states()
        for name, state in now.items():
            changed = {trait: value for trait, value in state.items() if before[name].get(trait) != value}
            if changed and (name not in wanted or not _holds(wanted[name], changed)):
                return WRONG
        return _reached(wanted, now, MISSED)


def _clause(text):
    if re.match(r"\w+\(", text):
        return "calls", text
    key, _, rest = text.partition(": ")
    return key, rest


def _calls(text):
    return [Call(name, values_of(arguments)) for name, arguments in re.findall(r"(\w+)\(([^)]*)\)", text)]


def _meanings(verdicts):
    return [
        (
            one.call.name,
            device and device.id,
            {k: v for k, v in one.arguments.items() if k not in ("device", "room", "kind")},
        )
        for one in verdicts
        if isinstance(one, Cleared) and not one.orders
        for device in one.devices or [None]
    ]


def _met(condition):
    return RIGHT if condition else MISSED


def _same_items(wanted, found, in_order=False):
    left = list(wanted)
    for item in found:
        if item not in left:
            return WRONG
        left.remove(item)
    return _met(not left and (not in_order or wanted == found))


def _same_changes(wanted, found):
    return _same_items(*([(name, *item) for name in each for item in each[name].items()] for each in (wanted, found)))


def _reached(wanted, found, otherwise):
    for name, values in wanted.items():
        if name in found and not (values.keys() <= found[name].keys() and _holds(values, found[name])):
            return otherwise
    return RIGHT


def _holds(wanted, found):
    return all(_fits(wanted[trait], found[trait]) for trait in wanted.keys() & found.keys())


def _fits(wanted, value):
    if isinstance(wanted, str) and (bounds := re.fullmatch(r"([\d.]+?)\.\.([\d.]+)", wanted)):
        return float(bounds[1]) <= value <= float(bounds[2])
    if wanted in _COLOURS and isinstance(value, tuple):
        return sorted(value)[1] < value[_COLOURS.index(wanted)] / 2
    return wanted == value
