"""Reading the small JSON files. One that cannot be read, such as a later release's, is left as it is."""

import os
from codecs import BOM_UTF8
from pathlib import Path
from typing import Generic, TypeVar

from pydantic import BaseModel, ValidationError

from housecall.errors import HousecallError
from housecall.store.whole_file import write_whole

Content = TypeVar("Content", bound=BaseModel)


def read_json(path: Path, model: type[Content], advice: str = "Move it away.") -> Content | None:
    """None if there is no file yet. Raises `HousecallError`."""
    try:
        return model.model_validate_json(path.read_bytes().removeprefix(BOM_UTF8))
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (OSError, ValidationError):
        raise HousecallError(f"{path} is unreadable, damaged or from a later release. {advice}") from None


class JsonStore(Generic[Content]):
    """For a file that is read once, and that Housecall can do without. A failure to read it is left in `fault`."""

    def __init__(self, path: Path, model: type[Content], advice: str = "Move it away.") -> None:
        self._path = path
        self._found: Content | None = None
        self.fault: str | None = None
        try:
            self._found = read_json(path, model, advice)
        except HousecallError as error:
            self.fault = str(error)

    def _write(self, content: Content, indent: int | None = None) -> None:
        """Raises `HousecallError`."""
        if self.fault and os.path.lexists(self._path):
            raise HousecallError(self.fault)
        write_whole(self._path, content.model_dump_json(indent=indent))
        self.fault = None
