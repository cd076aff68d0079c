"""Puts the chosen recogniser into the settings file, and leaves the rest as the user wrote it."""

import os
import stat
from contextlib import suppress
from pathlib import Path

import tomlkit
from tomlkit.exceptions import TOMLKitError

from housecall.errors import HousecallError
from housecall.settings.audio import SpeechSettings
from housecall.store.whole_file import write_whole


def save_recogniser(speech: SpeechSettings, file: Path) -> None:
    path = file.resolve()  # a link stays one
    try:
        before = path.stat() if path.exists() else None
        document = tomlkit.parse(path.read_text(encoding="utf-8-sig") if before else "")
    except (OSError, UnicodeDecodeError, TOMLKitError) as error:
        raise HousecallError(f"{file} could not be read again ({error}), so nothing was saved.") from None
    table = document.setdefault("speech", tomlkit.table())
    table["engine"] = speech.engine
    for key, value in (("model", speech.model), ("folder", speech.folder), ("wyoming", speech.wyoming)):
        if value:
            table[key] = str(value)
        elif key in table:
            del table[key]
    write_whole(path, tomlkit.dumps(document))
    if before:  # a service may read it as another user
        path.chmod(stat.S_IMODE(before.st_mode))
        with suppress(PermissionError):
            os.chown(path, before.st_uid, before.st_gid)
