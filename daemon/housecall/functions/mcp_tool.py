"""A tool that an MCP server offers, with the server's JSON Schema for its arguments."""

import json
import re
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import replace
from fnmatch import fnmatch
from functools import cached_property
from typing import Any

from jsonschema import Draft202012Validator  # type: ignore[import-untyped]
from jsonschema.exceptions import best_match  # type: ignore[import-untyped]
from jsonschema.validators import validator_for  # type: ignore[import-untyped]
from mcp.types import Tool as Listed
from referencing import Registry
from referencing.exceptions import Unresolvable

from housecall.calls.function import BadArgument, Parameter, flat_parameter
from housecall.calls.tool import Asker, Result
from housecall.functions.described import DescribedTool
from housecall.settings.mcp import McpServerSettings

Json = dict[str, Any]
Send = Callable[[str, Json, bool], Awaitable[Result]]
_LONGEST_DESCRIPTION = 300
_LARGEST_DEFINITION = 5000  # bytes, so that it fits a prompt
_DEEPEST = 4
_KEPT = ("type", "enum", "const", "required", "minimum", "maximum")
_GRACE_S = 10  # for a server that is just being reconnected


class McpTool(DescribedTool):
    def __init__(self, name: str, listed: Listed, server: McpServerSettings, call: Send) -> None:
        """Raises `ValueError` if a model could not be offered it, or `SchemaError`."""
        super().__init__(name, _short(listed.description or listed.title))
        self.read_only = bool(listed.annotations and listed.annotations.read_only_hint)
        self.needs_yes = not (self.read_only or is_among(listed.name, server.trusted))
        self.cues = server.cues
        self.time_limit_s = server.timeout + _GRACE_S
        self._listed = listed
        self._call = call
        kind = validator_for(listed.input_schema, default=Draft202012Validator)
        kind.check_schema(listed.input_schema)
        self._validator = kind(listed.input_schema, registry=Registry())  # with none, a $ref would be fetched
        if len(json.dumps(self.tool())) > _LARGEST_DEFINITION:
            raise ValueError("its arguments take too long to describe")

    @property
    def spoken_name(self) -> str:
        return identifier(self._listed.name).replace("_", " ")

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        whole = self._listed.input_schema
        schema: Json = {"properties": {}} | _simple(whole, whole, _DEEPEST)
        return {name: _parameter(name, schema) for name in schema["properties"]}

    def validate(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        if unknown := arguments.keys() - self.parameters.keys():
            raise self._refusal(min(unknown), "unknown")
        given = {name: self._typed(name, value) for name, value in arguments.items() if value is not None}
        try:
            fault = best_match(self._validator.iter_errors(given))
        except (Unresolvable, RecursionError):
            raise BadArgument("", "bad_value", "The schema cannot be followed.") from None
        if fault:
            key = {"required": "missing_value", "enum": "not_a_choice"}.get(str(fault.validator), "bad_value")
            raise BadArgument(fault.json_path, key, _short(fault.message))
        return given

    async def run(self, arguments: Mapping[str, Any], asker: Asker) -> Result:
        return await self._call(self._listed.name, dict(arguments), self.read_only)

    def _typed(self, name: str, value: object) -> object:
        """Small models quote numbers and lists, and leave the quotes off an id."""
        kind = self.parameters[name].type
        if kind != "string" and isinstance(value, str):
            try:
                return json.loads(value)
            except (ValueError, RecursionError):
                return value
        return str(value) if kind == "string" and type(value) is int else self._spelled(name, value)


def identifier(name: str) -> str:
    """A name that every model server takes."""
    return "_".join(re.findall(r"[a-z0-9]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))[:60] or "tool"


def is_among(name: str, patterns: tuple[str, ...]) -> bool:
    return any(fnmatch(identifier(name), pattern.lower()) or fnmatch(name, pattern) for pattern in patterns)


def _short(text: str | None) -> str:
    return " ".join((text or "").strip().partition("\n\n")[0].split())[:_LONGEST_DESCRIPTION]


def _parameter(name: str, schema: Json) -> Parameter:
    parameter, own = flat_parameter(name, schema), schema["properties"][name]
    if parameter.type not in ("array", "object"):
        return parameter
    shape = {key: value for key, value in own.items() if key != "description"}
    # Ollama drops what is nested on the way to the model, so the description repeats it.
    spelled = json.dumps(shape, ensure_ascii=False, separators=(",", ":"))
    return replace(parameter, shape=shape, description=f"{parameter.description} {spelled}".strip())


def _simple(schema: object, whole: Json, depth: int) -> Json:
    """What a model is shown: no references, no recursion, and the first of any alternatives."""
    for _ in range(2 * _DEEPEST):
        if not isinstance(schema, dict):
            return {}
        outer = {key: value for key, value in schema.items() if key not in ("$ref", "anyOf", "oneOf", "allOf")}
        options = [
            each for key in ("anyOf", "oneOf", "allOf") for each in schema.get(key, ()) if isinstance(each, dict)
        ]
        options = [_referred(schema["$ref"], whole)] if "$ref" in schema else options
        schema = next((option for option in options if option.get("type") != "null"), {}) | outer
    assert isinstance(schema, dict)
    simple = {key: schema[key] for key in _KEPT if key in schema}
    if isinstance(kinds := simple.get("type"), list):
        simple["type"] = next((kind for kind in kinds if kind != "null"), "string")
    if depth == _DEEPEST - 1:
        simple["description"] = _short(schema.get("description"))
    if depth and "items" in schema:
        simple["items"] = _simple(schema["items"], whole, depth - 1)
    if depth and "properties" in schema:
        simple["properties"] = {name: _simple(each, whole, depth - 1) for name, each in schema["properties"].items()}
    return simple


def _referred(reference: str, whole: Json) -> Json:
    found: object = whole if reference.startswith("#") else None
    for key in reference.split("/")[1:]:
        found = found.get(key) if isinstance(found, dict) else None
    return found if isinstance(found, dict) else {}
