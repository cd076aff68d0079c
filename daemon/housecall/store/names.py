"""The names, rooms and aliases that were given to devices on the page or in `housecall init`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, ValidationError

from housecall.errors import HousecallError
from housecall.store.whole_file import write_whole
from housecall_devices.naming import GivenNames


class _File(BaseModel):
    model_config = ConfigDict(defer_build=True)

    version: Literal[1, 2]  # 2 added `light`
    devices: dict[str, GivenNames]  # by id


class NameStore:
    """A file that cannot be read, such as a later release's, is left as it is. All faults are `HousecallError`."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def load(self) -> dict[str, GivenNames]:
        try:
            text = self._path.read_text(encoding="utf-8-sig")
            return _File.model_validate_json(text).devices
        except (FileNotFoundError, NotADirectoryError):
            return {}
        except (OSError, UnicodeDecodeError, ValidationError):
            raise HousecallError(
                f"{self._path} is unreadable, damaged or from a later release. Move it away to name devices afresh."
            ) from None

    def save(self, given: Mapping[str, GivenNames]) -> None:
        self.load()  # raises for a file that must be left alone
        write_whole(self._path, _File(version=2, devices=dict(given)).model_dump_json(indent=1, exclude_defaults=True))
