"""Turns a validation error into one message: where, which key, and the fix. Values stay out: one may be a password."""

import difflib
from collections.abc import Iterator, Sequence
from typing import Any, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from housecall.settings.layers import Layer
from housecall.settings.root import Settings

Keys = Sequence[str | int]

_FIXES = {
    "bool": "write true or false",
    "string": "write text in quotes",
    "int": "write a whole number",
    "float": "write a number",
    "tuple": 'write a list, as in ["a", "b"]; for a list of tables, give each a [[double]] header',
    "list": 'write a list, as in ["a", "b"]; for a list of tables, give each a [[double]] header',
    "model": "write a table, under a [single] header",
    "dict": "write a table, under a [single] header",
}


def describe(error: ValidationError, merged: dict[str, Any], layers: Sequence[Layer]) -> str:
    # A misspelt key also shows as a missing one, and a choice of types fails once for each: take the most telling.
    fault = min(error.errors(), key=lambda one: (one["type"] != "extra_forbidden", -len(_given(one["loc"], merged))))
    keys = _given(fault["loc"], merged)
    source = next((layer.source for layer in reversed(layers) if _given(keys, layer.values) == keys), layers[0].source)
    if fault["type"] == "missing":
        keys = [*keys, fault["loc"][-1]]
    return f"{source}: {_spell(keys, merged)}: {_fix(fault, keys).rstrip('.')}."


def _given(location: Keys, values: Any) -> list[str | int]:
    """The steps of an error's location that stand in what the user wrote; pydantic adds others."""
    keys: list[str | int] = []
    for key in location:
        if (isinstance(values, dict) and key in values) or (isinstance(values, list) and key in range(len(values))):
            keys.append(key)
            values = values[key]  # type: ignore[index]
    return keys


def _spell(keys: Keys, values: Any) -> str:
    spelled = ""
    for key in keys:
        values = values[key] if isinstance(key, int) else values.get(key) if isinstance(values, dict) else None
        if isinstance(key, int):
            name = values.get("name") if isinstance(values, dict) else None
            spelled += f'["{name}"]' if isinstance(name, str) else f"[{key + 1}]"
        else:
            spelled += f".{key}"
    return spelled.removeprefix(".")


def _fix(fault: ErrorDetails, keys: Keys) -> str:
    kind = fault["type"]
    if kind == "missing":
        return "this key is needed: add it"
    if kind == "extra_forbidden":
        return _instead_of(str(keys[-1]), keys[:-1])
    if kind.endswith(("_type", "_parsing")) and (fix := _FIXES.get(kind.partition("_")[0])):
        return f"wrong type: {fix}"
    return fault["msg"].removeprefix("Value error, ").replace("Input should", "it should")


def _instead_of(key: str, table: Keys) -> str:
    annotations: list[Any] = [Settings]
    for step in table:
        found = [model.model_fields.get(str(step)) for annotation in annotations for model in _models_in(annotation)]
        annotations = [field.annotation for field in found if field] or annotations
    fields = {name: f for a in annotations for model in _models_in(a) for name, f in model.model_fields.items()}
    known = sorted(fields)
    if table and key in Settings.model_fields:
        return f"this table takes {', '.join(known)}. For the general setting, move the line above every [table]"
    below = [name for name, f in fields.items() if any(key in m.model_fields for m in _models_in(f.annotation))]
    if below:
        return f"this key belongs in a table below, as in {below[0]}.{key}"
    if close := difflib.get_close_matches(key.lower(), known, n=1):
        return f"there is no such setting. The nearest is {close[0]}"
    return f"there is no such setting. Remove it, or use one of: {', '.join(known)}"


def _models_in(annotation: Any) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for inner in get_args(annotation):
        yield from _models_in(inner)
