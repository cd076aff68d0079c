"""Gathers the evidence that a sentence gives, for narrowing and grounding a model."""

from housecall.calls.evidence import Evidence
from housecall.understanding.index import HomeIndex
from housecall.understanding.meaning import Act
from housecall.understanding.parts import Part
from housecall.understanding.verdict import Verdict


def evidence_for(verdict: Verdict, parts: list[Part], index: HomeIndex) -> Evidence:
    calls = verdict.meaning.calls if isinstance(verdict.meaning, Act) else ()
    stated = frozenset(call.name for call in calls)
    values: set[float | str] = {
        value for call in calls for name, value in call.arguments.items() if name not in ("device", "room")
    }
    if not any("amount" in part for part in parts):  # the size of "a bit" is ours, and was not said
        values -= {call.arguments["by"] for call in calls if call.name.startswith("adjust_") and "by" in call.arguments}
    if not calls:
        values |= {part.get("amount").value for part in parts if "amount" in part}
        values |= {part.get(role) for part in parts for role in ("color", "mode", "site", "option") if role in part}
        values |= {int(part.get("white")) for part in parts if "white" in part}
    return Evidence(
        veto=verdict.veto,
        stated=stated,
        plausible=stated | verdict.plausible,
        devices=frozenset(device.id for device in index.listed(verdict.devices)),
        values=frozenset(values),
        directions=frozenset(
            (call.name, 1 if call.arguments["by"] > 0 else -1)
            for call in calls
            if call.name.startswith("adjust_") and "by" in call.arguments
        ),
    )
