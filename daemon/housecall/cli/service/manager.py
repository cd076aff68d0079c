"""systemd's own programs."""

import shutil
import subprocess

from housecall.errors import HousecallError

_WITHOUT_IT = "Have your system start `housecall run` in its own way."


class SystemdFault(HousecallError):
    """A program of systemd's failed. The message has its own words."""


def need_user_manager() -> None:
    if not shutil.which("systemctl"):
        raise HousecallError(f"This machine has no systemd, so nothing was changed. {_WITHOUT_IT}")
    try:
        systemctl("show-environment")
    except SystemdFault as refused:
        raise HousecallError(
            f"Your user's systemd does not answer, so nothing was changed. {refused}\n"
            "Log in as the user whom Housecall is for, at the machine or by ssh, and run this without sudo or su. "
            "In a container there is usually none: have it run `housecall run`."
        ) from None


def systemctl(*arguments: str, scope: str = "--user") -> str:
    return run("systemctl", scope, *arguments)


def property_of(unit: str, name: str, scope: str = "--user") -> str:
    return ask("systemctl", scope, "show", unit, f"--property={name}", "--value")


def ask(*command: str) -> str:
    """Empty if there is no answer."""
    try:
        return run(*command)
    except SystemdFault:
        return ""


def run(*command: str) -> str:
    try:
        done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    except OSError as error:
        raise SystemdFault(f"{command[0]}: {error.strerror}") from None
    if done.returncode:
        raise SystemdFault(f"{command[0]}: {done.stderr.strip() or f'status {done.returncode}'}")
    return done.stdout.strip()
