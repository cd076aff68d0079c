"""The encryption keys of ESPHome satellites."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from housecall.errors import HousecallError
from housecall.store.whole_file import write_whole


class _File(BaseModel):
    version: Literal[1]
    keys: dict[str, str]  # by HOST:PORT


class KeyStore:
    """A file that cannot be read, such as a later release's, is left as it is. All faults are `HousecallError`."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def load(self) -> dict[str, str]:
        try:
            return _File.model_validate_json(self.path.read_bytes()).keys
        except FileNotFoundError:
            return {}
        except (OSError, ValidationError):
            raise HousecallError(f"{self.path} is unreadable, damaged or from a later release") from None

    def save(self, address: str, key: str | None) -> None:
        keys = {one: its_key for one, its_key in (self.load() | {address: key}).items() if its_key}
        write_whole(self.path, _File(version=1, keys=keys).model_dump_json())
