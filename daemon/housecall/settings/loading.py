"""Settings from flags, then `HOUSECALL_*` variables, then the file, then defaults."""

import difflib
import json
import os
import tomllib
from collections.abc import Mapping
from functools import reduce
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from housecall import paths
from housecall.errors import HousecallError
from housecall.settings.faults import Layer, describe
from housecall.settings.root import Settings

_PREFIX = "HOUSECALL_"
_LARGEST_FILE = 2**20


def load_settings(file: Path | None = None, flags: Mapping[str, Any] | None = None) -> Settings:
    """`flags` is shaped like the file. Raises `HousecallError`, naming where the fault is and how to mend it."""
    path = file or paths.settings_file()
    layers = [
        Layer(str(path), _read(path) if file or path.exists() else {}),
        *_variables(),
        Layer("the command line", dict(flags or {})),
    ]
    for layer in layers:
        if isinstance(address := layer.values.get("broker"), str):
            layer.values["broker"] = {"address": address}  # so that it combines with a login given elsewhere
    merged = reduce(_merge, (layer.values for layer in layers))
    try:
        return Settings.model_validate(merged, context={"file": path, "folder": path.absolute().parent})
    except ValidationError as error:
        raise HousecallError(describe(error, merged, layers)) from None


def _read(path: Path) -> dict[str, Any]:
    try:
        if path.stat().st_size > _LARGEST_FILE:
            raise HousecallError(f"{path}: a settings file may be 1 MiB at most. Is this the right file?")
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise HousecallError(f"{path}: {error.strerror}. Check the path and who may read it.") from None
    except UnicodeDecodeError:
        raise HousecallError(f"{path}: this is not UTF-8 text. Save it again with the encoding UTF-8.") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise HousecallError(
            f"{path}: this is not valid TOML: {error}. Mend that line: text goes in straight quotes "
            '(single ones if it holds \\ or "), true and false are lower case, and a key or [table] stands once.'
        ) from None


def _variables() -> list[Layer]:
    layers = []
    for name, text in sorted(os.environ.items()):
        keys = name.removeprefix(_PREFIX).lower().split("__")
        # A name that is nothing like a setting belongs to some other program; one that is close is a misspelling.
        if name.startswith(_PREFIX) and text and difflib.get_close_matches(keys[0], Settings.model_fields, cutoff=0.8):
            value: Any = text if keys[-1] == "password" else _list_or_text(text)
            for key in reversed(keys):
                value = {key: value}
            layers.append(Layer(name, value))
    return layers


def _list_or_text(text: str) -> object:
    try:
        return json.loads(text) if text.startswith(("[", "{")) else text
    except ValueError:
        return text


def _merge(below: dict[str, Any], above: dict[str, Any]) -> dict[str, Any]:
    return below | {
        key: _merge(below[key], value) if isinstance(value, dict) and isinstance(below.get(key), dict) else value
        for key, value in above.items()
    }
