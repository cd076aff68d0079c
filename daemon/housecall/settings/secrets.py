"""Keys for outside services, which never belong in the settings file."""

import os
from pathlib import Path

HUB_TOKEN_VARIABLE = "HOUSECALL_HOMEASSISTANT_TOKEN"


def read_secret(variable_name: str) -> str | None:
    """The environment variable, or else the systemd credential, of this name. None if it is blank or unreadable."""
    if secret := os.environ.get(variable_name, "").strip():
        return secret
    if not (folder := os.environ.get("CREDENTIALS_DIRECTORY")) or Path(variable_name).name != variable_name:
        return None
    try:
        return Path(folder, variable_name).read_text(encoding="utf-8-sig").strip() or None
    except (OSError, ValueError):
        return None
