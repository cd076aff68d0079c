"""The base of every table in the settings file."""

from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, ValidationInfo

from housecall_devices.section import AnyCase, OneOrMore, Section

__all__ = ["AnyCase", "OneOrMore", "Section", "UserPath"]


def _beside_the_file(path: Path, info: ValidationInfo) -> Path:
    folder: Path = (info.context or {}).get("folder", Path())
    return folder / path.expanduser()


UserPath = Annotated[Path, AfterValidator(_beside_the_file)]
"""A path that may start with `~`, or be relative to the settings file."""
