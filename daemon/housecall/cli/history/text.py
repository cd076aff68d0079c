"""Past turns as text: in a line, in full, or as cases."""

import json
from collections.abc import Sequence
from typing import Any

from housecall.errors import HousecallError
from housecall.frontends.printing import printable

Record = dict[str, Any]
_FAILURES = {
    "not_found": "has no such music",
    "no_answer": "no answer",
    "different": "not as asked",
    "offline": "offline",
    "not_sent": "not sent",
    "in_doubt": "in doubt",
}
_UNSCORED = ("schedule", "undo")  # in a case, these come to no call, as does a command for a while
_BAR = 30


def in_brief(turn: Record) -> str:
    failure = next((_FAILURES[one["outcome"]] for one in turn["answers"] if one["outcome"] in _FAILURES), None)
    result = "missed" if turn["missed"] else failure or turn["route"]
    return printable(f'{turn["id"]:>5}  {_when(turn)[5:]}  {result:<12}  "{turn["heard"]}"  {turn["reply"]}')


def in_full(turn: Record) -> str:
    how = "spoken" if turn["spoken"] else f"by {turn['origin']}" if turn["origin"] else "typed"
    loudness = turn["spoken"] and f"{turn['loudness_db']:g} dB above the noise"
    facts = (_when(turn), how, turn["area"], loudness, turn["audio"] and "recorded", turn["missed"] and "missed")
    parts: dict[str, Sequence[str]] = {
        "heard": [turn["heard"] or "(nothing)"],
        "or else": turn["rivals"],
        "why": turn["explanation"],
        "route": [turn["route"]],
        "calls": [f"{call['name']} {_json(call['arguments'])}" for call in turn["calls"]],
        "sent": [f"{message['topic']} {message['payload']}" for message in turn["published"]],
        "answers": list(map(_answer, turn["answers"])),
        "reply": [turn["reply"]],
        "time": [_stage(stage, ms, turn["stage_ms"].get("total")) for stage, ms in turn["stage_ms"].items()],
    }
    lines = [f"Turn {turn['id']}: {', '.join(filter(None, facts))}"]
    lines += [f"  {'' if n else label:<9}{line}" for label, part in parts.items() for n, line in enumerate(part)]
    return "\n".join(map(printable, lines))


def as_cases(turns: Sequence[Record]) -> str:
    from housecall.evaluation.cases import Case, WantedCall, as_toml

    if len({turn["language"] for turn in turns}) > 1:
        raise HousecallError("A file of cases has one language, and these turns have two. Export each by itself.")
    cases = []
    for turn in turns:
        if turn["origin"] or not turn["heard"].strip():
            raise HousecallError(f"Turn {turn['id']} had no sentence, so it makes no case.")
        calls = tuple(
            WantedCall(name=call["name"], arguments={k: v for k, v in call["arguments"].items() if v is not None})
            for call in turn["calls"]
            if call["name"] not in _UNSCORED and "until" not in call
        )
        cases.append(Case(text=printable(turn["heard"]), area=(turn["area"] or "").strip() or None, calls=calls))
    return as_toml(cases, turns[0]["language"])


def _when(turn: Record) -> str:
    return str(turn["at"])[:19].replace("T", " ")


def _answer(answer: Record) -> str:
    outcome = _FAILURES.get(answer["outcome"], answer["outcome"])
    return f"{answer['device']}: {outcome}" + (f" {_json(answer['state'])}" if answer["state"] else "")


def _stage(stage: str, ms: float, total: float | None) -> str:
    bar = "#" * round(_BAR * ms / total) if total and stage != "total" else ""
    return f"{stage:<14}{ms:>9.1f} ms  {bar}".rstrip()


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
