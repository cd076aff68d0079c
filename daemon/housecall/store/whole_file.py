"""Replaces a small file so that a power cut or a full disk leaves either the old one or the new."""

import os
from contextlib import suppress
from itertools import count
from pathlib import Path

from housecall.errors import HousecallError
from housecall.paths import make_private


def write_whole(path: Path, text: str) -> None:
    """Only its owner can read it, at any moment."""
    draft = path.with_name(f"{path.name}.draft")
    try:
        make_private(path.parent)
        draft.unlink(missing_ok=True)
        with open(draft, "x", encoding="utf-8", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        raise HousecallError(f"Could not write {path}: {error.strerror}.") from None


def set_aside(path: Path) -> Path:
    """Renames it to the first free name of NAME.old, NAME.old1 and so on."""
    names = (path.with_name(f"{path.name}.old{number or ''}") for number in count())
    return path.rename(next(name for name in names if not os.path.lexists(name)))
