"""Gathers the evidence that a sentence gives, for narrowing and grounding a model."""

from dataclasses import replace

from housecall.calls.evidence import Evidence
from housecall.functions.catalog import Catalog
from housecall.functions.device_function import DeviceFunction
from housecall.understanding.meaning import Act, Unsure
from housecall.understanding.rules.home.index import HomeIndex
from housecall.understanding.rules.verdict import Verdict
from housecall.understanding.rules.words.parts import Part


def with_functions_of_its_devices(verdict: Verdict, catalog: Catalog, index: HomeIndex) -> Verdict:
    """Where only the device is clear, anything that it can do may be meant."""
    if not isinstance(verdict.meaning, Unsure) or verdict.veto or not verdict.is_about_devices:
        return verdict
    kinds = {device.kind for device in index.listed(verdict.devices)}
    fitting = (f.name for f in catalog.values() if isinstance(f, DeviceFunction) and set(f.kinds) <= kinds)
    return replace(verdict, plausible=verdict.plausible.union(fitting))


def evidence_for(verdict: Verdict, parts: list[Part], index: HomeIndex) -> Evidence:
    calls = verdict.meaning.calls if isinstance(verdict.meaning, Act) else ()
    stated = verdict.stated.union(call.name for call in calls)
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
        calls=calls,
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
