"""The clock and the service, as systemd tells of them. A machine without systemd is no fault."""

import asyncio
import os
import re
import shutil
import signal
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL, PIPE

from housecall.cli.audio_group import DEAF_AT_BOOT, JOIN_AUDIO, lacks_audio_group
from housecall.cli.doctor.diagnosis import Diagnosis, bounded
from housecall.schedules.clock import Clock
from housecall.settings.root import Settings

_DAY_S = 86400
_SET_THE_CLOCK = (
    "Run `sudo timedatectl set-ntp true`, and let this machine reach a time server. "
    "With none, fit a battery clock and set it with `sudo timedatectl set-time`."
)
_UNIT_FACTS = "--property=LoadState,ActiveState,SubState,UnitFileState,Result,StatusText,ExecStart"


async def check_clock(settings: Settings) -> list[Diagnosis]:
    return await bounded("clock", "See why `timedatectl` does not answer.", _clock(settings))


async def check_service(settings: Settings) -> list[Diagnosis]:
    return await bounded("service", "See why `systemctl --user status` does not answer.", _service(settings.audio))


async def _clock(settings: Settings) -> list[Diagnosis]:
    clock = Clock(settings.place, settings.schedules.timezone)
    now = f"{clock.local().astimezone(clock.zone):%Y-%m-%d %H:%M %Z}"
    if clock.now() < _installed_at() - _DAY_S:
        return [Diagnosis("clock", False, f"{now}, which is before Housecall was installed", _SET_THE_CLOCK)]
    facts = await _shown("timedatectl", "show")
    if facts.get("NTPSynchronized") == "no":
        if facts.get("NTP") == "no" and "RTCTimeUSec" in facts:
            return [Diagnosis("clock", True, f"{now}, set by hand and kept by the hardware clock")]
        return [Diagnosis("clock", False, f"{now}, but no time server has set it: alarms may be off", _SET_THE_CLOCK)]
    return [Diagnosis("clock", True, f"{now}, from a time server" if facts else now)]


def _installed_at() -> float:
    return Path(__file__).stat().st_mtime


async def _service(listens: bool) -> list[Diagnosis]:
    for unit, scope in (("housecall.service", ["--user"]), ("housecall-system.service", [])):
        facts = await _shown("systemctl", *scope, "show", unit, _UNIT_FACTS)
        if facts.get("LoadState", "not-found") != "not-found":
            return [await _judge(unit, bool(scope), listens, facts)]
    return [Diagnosis("service", True, "none was found; `housecall service install` starts Housecall at boot")]


async def _judge(unit: str, is_users: bool, listens: bool, facts: dict[str, str]) -> Diagnosis:
    scope, sudo = (" --user", "") if is_users else ("", "sudo ")
    systemctl, state = f"{sudo}systemctl{scope}", facts.get("ActiveState")

    def failure(detail: str, fix: str) -> Diagnosis:
        return Diagnosis("service", False, f"{unit} {detail}", fix)

    if facts["LoadState"] != "loaded":
        mend = "unmask" if facts["LoadState"] == "masked" else "status"
        return failure(f"cannot be loaded ({facts['LoadState']})", f"Run `{systemctl} {mend} {unit}`.")
    if state == "failed" or facts.get("SubState", "").startswith("auto-restart"):  # it is restarted without end
        return failure(
            f"{'has failed' if state == 'failed' else 'keeps failing'} ({facts.get('Result')})",
            f"Read why with `{sudo}journalctl{scope} -u {unit} -n 30`, then run `{systemctl} restart {unit}`.",
        )
    if facts.get("UnitFileState") != "enabled":
        return failure("is not enabled, so it does not start at boot", f"Run `{systemctl} enable --now {unit}`.")
    if is_users and (await _shown("loginctl", "show-user", str(os.getuid()), "--property=Linger")) != {"Linger": "yes"}:
        return failure("runs only while you are logged in", 'Run `sudo loginctl enable-linger "$USER"`.')
    if is_users and listens and " --no-audio" not in facts.get("ExecStart", "") and lacks_audio_group():
        return failure(DEAF_AT_BOOT, JOIN_AUDIO)
    if state == "inactive":  # which is what plain ALSA needs for the check of the microphone
        return Diagnosis("service", True, f"{unit} starts at boot, but is stopped now: `{systemctl} start {unit}`")
    told = [f"{unit} is {state}, and starts at boot.", facts.get("StatusText")]
    if flags := re.findall(r" (--[a-z-]+)", facts.get("ExecStart", "")):  # not their values, which may hold a login
        told.append(f"It runs with {', '.join(flags)}: give doctor the same, or it checks other settings.")
    return Diagnosis("service", True, " ".join(filter(None, told)))


async def _shown(program: str, *arguments: str) -> dict[str, str]:
    """The NAME=value lines of one of systemd's commands. None come where it is absent or cannot reach systemd."""
    if not shutil.which(program):
        return {}
    process = await asyncio.create_subprocess_exec(
        program, *arguments, stdin=DEVNULL, stdout=PIPE, stderr=DEVNULL, start_new_session=True
    )
    try:
        output, _ = await process.communicate()
    except asyncio.CancelledError:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)  # a child of its own would hold the pipe open
        await process.wait()
        raise
    return dict(line.split("=", 1) for line in output.decode(errors="replace").splitlines() if "=" in line)
