"""A sentence with the calls that it should come to, and the file that holds such cases."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal, get_args

from pydantic import Field, JsonValue, ValidationError, model_validator
from pydantic_core import ErrorDetails

from housecall.errors import HousecallError
from housecall.settings.functions import Text
from housecall.settings.language import LanguageCode
from housecall.settings.section import AnyCase, Section
from housecall.settings.toml_text import parse_toml
from housecall.understanding.meaning import LONGEST_TEXT

VERSION = 1
MOST_CASES = 10_000
_LARGEST_FILE = 4 * 2**20
CaseKind = Literal["single", "parallel", "serial", "no_call"]
KINDS: tuple[CaseKind, ...] = get_args(CaseKind)


class WantedCall(Section):
    name: AnyCase[Text]
    arguments: dict[str, JsonValue] = Field(default={})
    ignore: tuple[str, ...] = ()  # arguments for which any value is right, such as a search's words
    result: str | None = None  # what a tool is taken to return, since none is run


class Case(Section):
    text: Annotated[Text, Field(max_length=LONGEST_TEXT)]
    area: Text | None = None
    calls: tuple[WantedCall, ...]
    then: tuple[WantedCall, ...] = ()  # must come after all of `calls`

    @model_validator(mode="after")
    def _then_follows_something(self) -> "Case":
        if self.then and not self.calls:
            raise ValueError("`then` follows `calls`, which is empty: move its calls there")
        return self

    @property
    def kind(self) -> CaseKind:
        return "serial" if self.then else "parallel" if self.calls[1:] else "single" if self.calls else "no_call"


class CaseFile(Section):
    version: Literal[1]
    language: LanguageCode | None = None
    cases: Annotated[tuple[Case, ...], Field(min_length=1, max_length=MOST_CASES)]


def read_cases(path: Path) -> CaseFile:
    """Raises `HousecallError`, naming the case and the fix."""
    try:
        if path.stat().st_size > _LARGEST_FILE:
            raise HousecallError(f"{path}: a file of cases may be 4 MiB at most. Split it.")
        values = parse_toml(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise HousecallError(f"{path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise HousecallError(f"{path}: cases must be UTF-8 text. Save the file again with that encoding.") from None
    except (ValueError, RecursionError) as error:
        raise HousecallError(f"{path}: cases are written in TOML, and this is not: {error}.") from None
    if isinstance(version := values.get("version"), int) and version > VERSION:
        raise HousecallError(f"{path}: this is version {version} of the format. Upgrade Housecall to read it.")
    try:
        return CaseFile.model_validate(values)
    except ValidationError as error:
        # A misspelt key also shows as a missing one.
        fault = min(error.errors(), key=lambda one: one["type"] != "extra_forbidden")
        raise HousecallError(f"{path}: {_explained(fault)}.") from None


def _explained(fault: ErrorDetails) -> str:
    place = fault["loc"]
    where = f"case {place[1] + 1}: " if place[1:] and isinstance(place[1], int) else ""
    keys = [key for key in place[2 if where else 0 :] if isinstance(key, str)][:3]
    table: type[Section] = WantedCall if keys[1:] else Case if where else CaseFile
    if fault["type"] == "extra_forbidden":
        return f"{where}there is no key `{keys[-1]}` here. Use {', '.join(table.model_fields)}"
    if fault["type"] == "missing":
        samples = {"version": f"version = {VERSION}", "cases": "[[cases]]", "calls": "calls = [] for no call"}
        return f"{where}`{keys[-1]}` is missing" + (f", as in: {samples[keys[-1]]}" if keys[-1] in samples else "")
    if keys[2:]:
        return f"{where}the argument `{keys[2]}` is not a value that a call can hold. Put a date or time in quotes"
    fix = {"tuple_type": "write a [list]", "model_type": "write a { table }"}.get(fault["type"], fault["msg"])
    return where + ": ".join(filter(None, [".".join(keys), fix.removeprefix("Value error, ")]))


def as_toml(cases: Sequence[Case], language: str) -> str:
    lines = [f"version = {VERSION}", f"language = {_value(language)}"]
    for case in cases:
        given = case.model_dump(mode="json", exclude_defaults=True)
        lines += ["", "[[cases]]", *(f"{key} = {_value(value)}" for key, value in given.items())]
    return "\n".join(lines) + "\n"


def _value(value: object) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_value, value))}]"
    if isinstance(value, dict):
        keys = (key if key.isascii() and key.isidentifier() else _value(key) for key in value)
        return f"{{ {', '.join(f'{key} = {_value(item)}' for key, item in zip(keys, value.values(), strict=True))} }}"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")  # in all else, JSON's are TOML's
