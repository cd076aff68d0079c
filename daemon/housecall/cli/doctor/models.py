"""Ollama, and the two language models."""

import asyncio
from contextlib import aclosing, suppress

from housecall.cli.doctor.diagnosis import Diagnosis, bounded
from housecall.languages.language import load_language
from housecall.models.backends import open_model
from housecall.models.server import ModelFault
from housecall.settings.models import LanguageModelSettings
from housecall.settings.root import Settings

_START_OLLAMA = "Run `ollama serve` (scripts/start installs it), mend OLLAMA_HOST, or do without: --no-model."
_FIXES = {
    "missing": "Run `housecall setup`.",
    "not_served": "Under [table], give `name` as that server spells it.",
    **dict.fromkeys(("down", "unreachable", "garbled"), "Start that server, or mend `api` and `url` under [table]."),
    **dict.fromkeys(
        ("no_key", "bad_key"), "Export a valid key, and name its variable as `key_variable` under [table]."
    ),
}


async def check_models(settings: Settings) -> list[Diagnosis]:
    """An Ollama at OLLAMA_HOST is a finding of its own, so that its absence is one failure and not two."""
    tables = {table: one for table, one in (("model", settings.model), ("chat", settings.chat)) if one.enabled}
    findings = (
        {"ollama": Diagnosis("ollama", True, "it answers")} if any(not one.url for one in tables.values()) else {}
    )
    for found in await asyncio.gather(*(_within_time(*each) for each in tables.items())):
        findings |= {finding.check: finding for finding in found}
    return list(findings.values())


async def _within_time(table: str, chosen: LanguageModelSettings) -> list[Diagnosis]:
    if chosen.api != "ollama":
        with suppress(ModelFault):  # the check meets it again
            await open_model(chosen).load()  # or a slow import of the SDK would count against the server
    if chosen.url:
        return await bounded(table, _FIXES["down"].replace("[table]", f"[{table}]"), _check(table, chosen))
    return await bounded("ollama", "Restart Ollama, or mend OLLAMA_HOST.", _check(table, chosen))


async def _check(table: str, chosen: LanguageModelSettings) -> list[Diagnosis]:
    try:
        async with aclosing(open_model(chosen)) as model:
            await model.check()
    except ModelFault as fault:
        cause = fault.reason.key.removeprefix("model_fault.")
        if chosen.url is None and cause in ("down", "bad_address", "garbled"):
            return [Diagnosis("ollama", False, str(fault), _START_OLLAMA)]
        fix = _FIXES.get(cause) or load_language("en").say(fault.reason)
        return [Diagnosis(table, False, str(fault), fix.replace("[table]", f"[{table}]"))]
    return [Diagnosis(table, True, f"{chosen.url or 'Ollama'} has {chosen.name}")]
