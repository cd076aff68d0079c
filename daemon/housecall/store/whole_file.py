"""Replaces a small file so that a power cut or a full disk leaves either the old one or the new."""

import os
from pathlib import Path

from housecall.errors import HousecallError


def write_whole(path: Path, text: str) -> None:
    draft = path.with_suffix(".draft")
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with draft.open("w", encoding="utf-8") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise HousecallError(f"Could not write {path}: {error.strerror}.") from None
