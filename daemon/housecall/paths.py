"""Where Housecall keeps things, by the XDG rules."""

from pathlib import Path

from platformdirs import PlatformDirs

_DIRS = PlatformDirs("housecall", appauthor=False)


def settings_file() -> Path:
    return _DIRS.user_config_path / "housecall.toml"


def state_folder() -> Path:
    return _DIRS.user_state_path


def cache_folder() -> Path:
    return _DIRS.user_cache_path
