"""Where Housecall keeps things, by the XDG rules."""

from contextlib import suppress
from pathlib import Path

from platformdirs import PlatformDirs

LOCAL_STATION = "local"  # this machine's own sound card
_DIRS = PlatformDirs("housecall", appauthor=False)


def settings_file() -> Path:
    return _DIRS.user_config_path / "housecall.toml"


def state_folder(daemon_name: str | None = None) -> Path:
    """Daemons that share a machine each keep their own."""
    return _DIRS.user_state_path / "rooms" / daemon_name if daemon_name else _DIRS.user_state_path


def make_private(folder: Path) -> None:
    """Makes a folder to store things in. The state folder is closed to others down to there, whoever made it."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    for each in (folder, *folder.parents):
        if each.is_relative_to(state_folder()):
            close_to_others(each)


def close_to_others(path: Path) -> None:
    with suppress(OSError):  # it is another user's, or its file system has no modes
        if (mode := path.stat().st_mode) & 0o077:
            path.chmod(mode & 0o700)


def automations_file(state: Path) -> Path:
    return state / "automations.json"


def changes_file(state: Path) -> Path:
    return state / "changes.json"


def devices_file(state: Path) -> Path:
    return state / "devices.json"


def lists_file(state: Path) -> Path:
    return state / "lists.json"


def ducking_file(state: Path) -> Path:
    return state / "ducking.json"


def names_file(state: Path) -> Path:
    return state / "names.json"


def page_token_file(state: Path) -> Path:
    return state / "page-token.json"


def phrases_file(state: Path) -> Path:
    return state / "phrases.json"


def quiet_rooms_file(state: Path) -> Path:
    return state / "quiet-rooms.json"


def station_folder(state: Path, station: str) -> Path:
    return state if station == LOCAL_STATION else state / "stations" / station


def volume_file(state: Path) -> Path:
    return state / "volume.json"


def satellite_keys_file(state: Path) -> Path:
    return state / "satellite-keys.json"


def schedules_file(daemon_name: str | None) -> Path:
    return state_folder(daemon_name) / "schedules.db"


def history_file(daemon_name: str | None) -> Path:
    return state_folder(daemon_name) / "history.db"


def cache_folder() -> Path:
    return _DIRS.user_cache_path
