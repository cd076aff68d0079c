"""What `housecall doctor` checks. Each part is really used, as the daemon would use it."""

from collections.abc import Iterator
from contextlib import aclosing
from dataclasses import dataclass
from typing import TYPE_CHECKING

from housecall.settings.root import Settings
from housecall_devices.device import Kind

if TYPE_CHECKING:
    from housecall_devices.switchboard import Switchboard

_BROKER_FAULTS = {
    "unreachable": ("cannot be reached", "Start the broker, or name the right one with --broker HOST:PORT."),
    "refused_login": ("refused the login", "Check `username` and `password` under [broker]."),
    "tls": ("failed the TLS handshake", "Check the port, and `tls` and `ca_file` under [broker]."),
}
_MODEL_FIXES = {
    "missing": "Run `housecall setup`.",
    "not_served": "Under [table], give `name` as that server spells it.",
    **dict.fromkeys(("down", "unreachable", "garbled"), "Start that server, or mend `api` and `url` under [table]."),
    **dict.fromkeys(
        ("no_key", "bad_key"), "Export a valid key, and name its variable as `key_variable` under [table]."
    ),
}


@dataclass(frozen=True, slots=True)
class Finding:
    check: str
    ok: bool
    detail: str
    fix: str = ""


async def examine(settings: Settings) -> list[Finding]:
    """Raises `HousecallError` for a fault in the settings. Parts that are switched off are left out."""
    from housecall.app.advice import room_faults, routine_faults
    from housecall.app.assembly import catalog_of, open_assistant
    from housecall.app.house import open_house
    from housecall.cli.doctor_audio import check_audio

    catalog = catalog_of(settings)
    async with open_house(settings) as house, open_assistant(settings, catalog, house) as assistant:
        await house.switchboard.ready()
        valid = f"valid: language {settings.language}, room {house.area or 'not named'}"
        findings = [Finding("settings", True, valid), *_check_home(settings, house.switchboard)]
        if (settings.area or settings.floors) and house.switchboard.link.connected:
            faults = room_faults(house.switchboard.home, house.area)
            findings.append(_check_names("rooms", list(faults), "each has a device"))
        if settings.routines and house.switchboard.link.connected:
            findings.append(_check_names("routines", list(routine_faults(assistant)), "every step would run"))
    if settings.audio:
        findings += await check_audio(settings)
    return findings + await _check_models(settings)


def _check_home(settings: Settings, switchboard: "Switchboard") -> Iterator[Finding]:
    link, home = switchboard.link, switchboard.home
    address = f"{link.settings.host}:{link.settings.port}"
    if not link.connected:
        fault, fix = _BROKER_FAULTS[link.problem or "unreachable"]
        yield Finding("broker", False, f"{address} {fault}", fix)
        return
    yield Finding("broker", True, f"connected to {address}")
    skipped = f"; {len(switchboard.skipped)} skipped (housecall devices --skipped)" if switchboard.skipped else ""
    # There is always a screen, so one that nobody declared shows nothing.
    if settings.devices or settings.functions or any(device.kind is not Kind.SCREEN for device in home.devices):
        yield Finding("devices", True, f"devices: {len(home.devices)}, rooms: {len(home.rooms)}{skipped}")
    else:
        fix = "Switch on MQTT discovery in Zigbee2MQTT, ESPHome or Tasmota, or declare [[devices]] in the settings."
        yield Finding("devices", False, f"none was announced or declared{skipped}", fix)


def _check_names(check: str, faults: list[str], all_is_well: str) -> Finding:
    if faults:
        return Finding(check, False, " ".join(faults), "Use the names that `housecall devices` shows.")
    return Finding(check, True, all_is_well)


async def _check_models(settings: Settings) -> list[Finding]:
    """An Ollama at OLLAMA_HOST is a finding of its own, so that its absence is one failure and not two."""
    from housecall.languages.language import load_language
    from housecall.models.backends import open_model
    from housecall.models.server import ModelFault

    findings: dict[str, Finding] = {}
    for check, chosen in (("model", settings.model), ("chat", settings.chat)):
        if not chosen.enabled:
            continue
        if chosen.url is None and not findings.setdefault("ollama", Finding("ollama", True, "it answers")).ok:
            continue
        try:
            async with aclosing(open_model(chosen)) as model:
                await model.check()
        except ModelFault as fault:
            cause = fault.reason.key.removeprefix("model_fault.")
            if chosen.url is None and cause in ("down", "bad_address", "garbled"):
                fix = "Run `ollama serve` (scripts/start installs it), mend OLLAMA_HOST, or do without: --no-model."
                findings["ollama"] = Finding("ollama", False, str(fault), fix)
            else:
                fix = _MODEL_FIXES.get(cause) or load_language("en").say(fault.reason)
                findings[check] = Finding(check, False, str(fault), fix.replace("[table]", f"[{check}]"))
        else:
            findings[check] = Finding(check, True, f"{chosen.url or 'Ollama'} has {chosen.name}")
    return list(findings.values())
