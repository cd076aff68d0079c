"""Installing the service, and undoing that."""

import getpass
from collections.abc import Iterator
from contextlib import contextmanager

from housecall.app.daemon.checked_settings import CheckedSettings
from housecall.cli.audio_group import DEAF_AT_BOOT, JOIN_AUDIO, lacks_audio_group
from housecall.cli.options import Options
from housecall.cli.page import page_link
from housecall.cli.service import service_options
from housecall.cli.service.manager import SystemdFault, ask, need_user_manager, property_of, run, systemctl
from housecall.cli.service.units import ServiceUnit
from housecall.errors import HousecallError
from housecall.frontends.local.client import ask_daemon
from housecall.frontends.printing import printable
from housecall.settings.root import Settings

_LINGER = "linger"
_UPSTREAM_OLLAMA_UNITS = (
    ("--system", "ollama.service"),
    ("--system", "snap.ollama.listener.service"),
    ("--user", "ollama.service"),
)


def install(options: Options, force: bool) -> None:
    settings = CheckedSettings.of(options.load()).settings
    with _changing() as failures:
        daemon, ollama = ServiceUnit("housecall"), ServiceUnit("housecall-ollama")
        address, program = service_options.local_ollama(settings), service_options.ollama_program()
        upstream = _upstream_ollama_unit() if address else None
        runs_ollama = bool(address and program and not upstream)
        if (in_the_way := daemon.in_the_way + ollama.in_the_way * runs_ollama) and not force:
            raise HousecallError(
                f"Nothing was changed, as you have written or edited {' and '.join(map(str, in_the_way))}. "
                "With --force, that is replaced and a copy is kept."
            )
        if property_of(daemon.name, "ActiveState") != "active" and ask_daemon(settings.name, {"describe": True}):
            raise HousecallError("Nothing was changed, as Housecall is already running. Stop that one first.")

        command, variables = (
            service_options.daemon_command(options, settings),
            service_options.daemon_variables(options, settings),
        )
        daemon.write(command, variables)
        print(f"Wrote {daemon.file.path}, with these variables: {', '.join(sorted(variables))}.")
        did = daemon.file.also_did
        _linger(did, failures)
        if settings.audio and lacks_audio_group():
            failures.append(f"Housecall {DEAF_AT_BOOT}. {JOIN_AUDIO}")
        if address and program and runs_ollama:
            ollama.write([str(program), "serve"], service_options.ollama_variables(address))
        else:
            _remove(ollama)
        if upstream:
            _enable_ollama(*upstream, did, failures)
        elif address and not program:
            print("Ollama is not installed, so only the parser will answer. Install it, and run this again.")
        daemon.write(command, variables)  # now with what else was done

        systemctl("daemon-reload")
        if runs_ollama:
            systemctl("enable", str(ollama.file.path))
            _attempt(["systemctl", "--user", "restart", ollama.name], "Ollama did not start", failures)
            print(f"Ollama starts at boot, as {ollama.name}.")
        _start(daemon, settings, failures)


def uninstall() -> None:
    with _changing() as failures:
        daemon, ollama = ServiceUnit("housecall"), ServiceUnit("housecall-ollama")
        if not (daemon.file.is_ours or ollama.file.is_ours):
            print(f"Nothing was changed: `housecall service install` has written no unit in {daemon.file.path.parent}.")
            return
        _remove(daemon)
        _remove(ollama)
        systemctl("daemon-reload")
        for scope, unit in _UPSTREAM_OLLAMA_UNITS:
            command = ["systemctl", scope, "disable", "--now", unit]
            if f"{scope}:{unit}" in daemon.file.also_did and _attempt(command, "Ollama still starts at boot", failures):
                print(f"Disabled {unit} again.")
        command = ["loginctl", "disable-linger", getpass.getuser()]
        if _LINGER in daemon.file.also_did and _attempt(command, "Lingering is still on", failures):
            print("Turned lingering off again.")


@contextmanager
def _changing() -> Iterator[list[str]]:
    """Yields a list for what could not be done. The other steps go ahead, and the command then fails with it."""
    need_user_manager()
    failures: list[str] = []
    try:
        yield failures
    except OSError as error:
        failures.append(f"{error.filename or 'The unit'}: {error.strerror}.")
    except SystemdFault as refused:
        failures.append(str(refused))
    if failures:
        raise HousecallError("\n".join(failures))


def _attempt(command: list[str], or_else: str, failures: list[str]) -> bool:
    try:
        run(*command)
    except SystemdFault as refused:
        failures.append(f"{or_else} ({refused}). Run: {'' if '--user' in command else 'sudo '}{' '.join(command)}")
        return False
    return True


def _linger(did: set[str], failures: list[str]) -> None:
    user, or_else = getpass.getuser(), "Housecall will start only when you log in"
    lingers = ask("loginctl", "show-user", user, "--property=Linger", "--value") == "yes"
    if not lingers and _attempt(["loginctl", "enable-linger", user], or_else, failures):
        did.add(_LINGER)
        print("Turned lingering on, so that it starts with nobody logged in.")


def _upstream_ollama_unit() -> tuple[str, str] | None:
    return next(
        ((scope, unit) for scope, unit in _UPSTREAM_OLLAMA_UNITS if property_of(unit, "LoadState", scope) == "loaded"),
        None,
    )


def _enable_ollama(scope: str, unit: str, did: set[str], failures: list[str]) -> None:
    if property_of(unit, "UnitFileState", scope) != "enabled":
        if not _attempt(["systemctl", scope, "enable", "--now", unit], "Ollama does not start at boot", failures):
            return
        did.add(f"{scope}:{unit}")
    print(f"Ollama starts at boot, as its own {unit}.")


def _start(daemon: ServiceUnit, settings: Settings, failures: list[str]) -> None:
    systemctl("enable", str(daemon.file.path))  # by its path, since systemd may not share this shell's XDG_CONFIG_HOME
    print("Starting Housecall...", flush=True)
    try:
        systemctl("restart", daemon.name)  # returns once it is ready
    except SystemdFault as refused:
        log = ask("journalctl", f"--user-unit={daemon.name}", "--lines=10", "--output=cat", "--no-pager")
        failures.append("\n".join(["Housecall did not come up.", *map(printable, (log or str(refused)).splitlines())]))
        failures.append("systemd goes on trying. Mend the cause, or run: housecall service uninstall")
    else:
        print(f"Housecall is running. {printable(property_of(daemon.name, 'StatusText'))}")
        print("To follow its log: journalctl --user-unit housecall -f")
        if settings.web.port:
            try:
                print(f"The page is at {page_link(settings)}\nKeep that link secret. To see it again: housecall page")
            except HousecallError as error:
                print(error)


def _remove(unit: ServiceUnit) -> None:
    if unit.file.is_ours:
        if property_of(unit.name, "LoadState") != "not-found":
            systemctl("stop", unit.name)
            systemctl("disable", unit.name)
        unit.remove()
        print(f"Stopped and removed {unit.name}.")
