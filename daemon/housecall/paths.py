"""Where Housecall keeps things, by the XDG rules."""

from pathlib import Path

from platformdirs import PlatformDirs

_DIRS = PlatformDirs("housecall", appauthor=False)


def settings_file() -> Path:
    return _DIRS.user_config_path / "housecall.toml"


def state_folder(daemon_name: str | None = None) -> Path:
    """Daemons that share a machine each keep their own."""
    return _DIRS.user_state_path / "rooms" / daemon_name if daemon_name else _DIRS.user_state_path


def phrases_file(state: Path) -> Path:
    return state / "phrases.json"


def volume_file(state: Path) -> Path:
    return state / "volume.json"


def schedules_file(daemon_name: str | None) -> Path:
    return state_folder(daemon_name) / "schedules.db"


def history_file(daemon_name: str | None) -> Path:
    return state_folder(daemon_name) / "history.db"


def cache_folder() -> Path:
    return _DIRS.user_cache_path
