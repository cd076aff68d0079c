"""Settings from flags, then `HOUSECALL_*` variables, then the file, then defaults."""

import difflib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from housecall.errors import HousecallError
from housecall.settings.faults import describe
from housecall.settings.layers import Layer, merge, read_layers
from housecall.settings.root import Settings


def load_settings(file: Path | None = None, flags: Mapping[str, Any] | None = None) -> Settings:
    """`flags` is shaped like the file. Raises `HousecallError`, naming where the fault is and how to mend it."""
    written, variables, flagged = read_layers(file, flags or {})
    layers = [written, *filter(_is_meant_for_us, variables), flagged]
    merged, path = merge(layers), Path(written.source)
    try:
        return Settings.model_validate(merged, context={"file": path, "folder": path.absolute().parent})
    except ValidationError as error:
        raise HousecallError(describe(error, merged, layers)) from None


def _is_meant_for_us(variable: Layer) -> bool:
    """A name that is nothing like a setting belongs to some other program; one that is close is a misspelling."""
    return bool(difflib.get_close_matches(next(iter(variable.values)), Settings.model_fields, cutoff=0.8))
