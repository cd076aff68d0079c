"""What the file, the `HOUSECALL_*` variables and the flags say, before any of it is checked."""

import json
import os
from collections.abc import Iterable, Mapping
from functools import reduce
from pathlib import Path
from typing import Any, NamedTuple

from housecall import paths
from housecall.errors import HousecallError
from housecall.settings.secrets import HUB_TOKEN_VARIABLE
from housecall.settings.toml_text import parse_toml

PREFIX = "HOUSECALL_"
_LARGEST_FILE = 2**20


class Layer(NamedTuple):
    source: str
    values: dict[str, Any]


def read_layers(file: Path | None, flags: Mapping[str, Any]) -> tuple[Layer, list[Layer], Layer]:
    """The file, each variable, and the flags. Raises `HousecallError` if the file cannot be read."""
    path = file or paths.settings_file()
    written = _layer(str(path), _read(path) if file or path.exists() else {})
    names = sorted(name for name, text in os.environ.items() if name.startswith(PREFIX) and text)
    variables = [_variable(name, os.environ[name]) for name in names if name != HUB_TOKEN_VARIABLE]
    return written, variables, _layer("the command line", dict(flags))


def merge(layers: Iterable[Layer]) -> dict[str, Any]:
    return reduce(_merge, (layer.values for layer in layers))


def _layer(source: str, values: dict[str, Any]) -> Layer:
    if isinstance(address := values.get("broker"), str):
        values["broker"] = {"address": address}  # so that it combines with a login given elsewhere
    return Layer(source, values)


def _read(path: Path) -> dict[str, Any]:
    try:
        if path.stat().st_size > _LARGEST_FILE:
            raise HousecallError(f"{path}: a settings file may be 1 MiB at most. Is this the right file?")
        return parse_toml(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise HousecallError(f"{path}: {error.strerror}. Check the path and who may read it.") from None
    except UnicodeDecodeError:
        raise HousecallError(f"{path}: this is not UTF-8 text. Save it again with the encoding UTF-8.") from None
    except (ValueError, RecursionError) as error:
        raise HousecallError(
            f"{path}: this is not valid TOML: {error}. Mend that line: text goes in straight quotes "
            '(single ones if it holds \\ or "), true and false are lower case, and a key or [table] stands once.'
        ) from None


def _variable(name: str, text: str) -> Layer:
    keys = name.removeprefix(PREFIX).lower().split("__")
    value: Any = text if keys[-1] == "password" else _list_or_text(text)
    for key in reversed(keys):
        value = {key: value}
    return _layer(name, value)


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
