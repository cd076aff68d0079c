"""The files that `housecall service install` writes. Each ends in a seal, by which it is told from the user's own."""

import hashlib
import os
import re

from housecall import paths
from housecall.errors import HousecallError
from housecall.store.whole_file import set_aside

_FORMAT = 1
_SEAL = re.compile(r"^# Written by `housecall service install`, format (\d+), checksum (\w+)\. Also did:(.*)\n?", re.M)


class ManagedFile:
    def __init__(self, name: str) -> None:
        self.path = paths.settings_file().parents[1] / "systemd" / "user" / name
        self.exists = os.path.lexists(self.path)
        text = self.path.read_text(encoding="utf-8", errors="replace") if self.path.is_file() else ""
        seal = _SEAL.search(text)
        if seal and int(seal[1]) > _FORMAT:
            raise HousecallError(f"{self.path} was written by a newer Housecall. Use that one, or remove the file.")
        self.is_ours = seal is not None
        self.is_untouched = seal is not None and seal[2] == _checksum(text.replace(seal[0], ""))
        self.also_did = set(seal[3].split()) if seal else set()  # what else uninstall is to undo

    def write(self, text: str, mode: int = 0o644) -> None:
        seal = f"# Written by `housecall service install`, format {_FORMAT}, checksum {_checksum(text)}. Also did:"
        self.path.parent.mkdir(parents=True, exist_ok=True)
        draft = self.path.with_name(f".{self.path.name}.new")
        draft.unlink(missing_ok=True)
        draft.touch(mode)
        draft.write_text(f"{text}{' '.join([seal, *sorted(self.also_did)])}\n", encoding="utf-8")
        self._back_up_if_edited()
        draft.replace(self.path)
        self.exists = self.is_ours = self.is_untouched = True

    def remove(self) -> None:
        if self.is_ours:
            self._back_up_if_edited()
            self.path.unlink(missing_ok=True)

    def _back_up_if_edited(self) -> None:
        if self.exists and not self.is_untouched:
            kept = set_aside(self.path)
            print(f"Your own {self.path.name} is kept as {kept}.")


def _checksum(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]
