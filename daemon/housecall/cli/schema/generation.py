"""The settings' types as a JSON Schema for TOML, with the short forms that their validators take."""

import tomllib
from collections.abc import Callable
from importlib.resources import files
from typing import Any

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from housecall.settings.root import Settings


def settings_schema() -> JsonSchemaValue:
    schema = Settings.model_json_schema(schema_generator=_ForToml)
    tables = schema["$defs"] | {"Settings": schema}
    descriptions = tomllib.loads((files("housecall.cli.schema") / "descriptions.toml").read_text(encoding="utf-8"))
    for name, table in tables.items():
        table.pop("title", None)
        for key, value in table.get("properties", {}).items():
            if description := descriptions.get(name, {}).get(key) or descriptions["any"].get(key):
                value.setdefault("description", description)
    # These are filled in by the table that holds them, where no probe reaches.
    _also(schema["properties"]["broker"], "string")
    _also(tables["DeclaredDevice"]["properties"]["availability"], "string")
    for key in ("username", "password"):
        _also(tables["BrokerSettings"]["properties"][key], "number")
    return {"$schema": _ForToml.schema_dialect, "title": "Housecall's settings", **schema}


def _also(value: JsonSchemaValue, kind: str) -> None:
    long_form = {key: value.pop(key) for key in list(value) if key != "description"}
    value["anyOf"] = [long_form, {"type": kind}]


class _ForToml(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: object) -> bool:
        return False

    def nullable_schema(self, schema: core_schema.NullableSchema) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])  # TOML has no null: the key is left out

    def default_schema(self, schema: core_schema.WithDefaultSchema) -> JsonSchemaValue:
        if schema.get("default") is None:
            return self.generate_inner(schema["schema"])
        return super().default_schema(schema)

    def function_before_schema(self, schema: core_schema.BeforeValidatorFunctionSchema) -> JsonSchemaValue:
        long_form = self.generate_inner(schema["schema"])
        if schema["function"]["type"] != "no-info":
            return long_form
        short_forms = _short_forms(schema["function"]["function"], self.resolve_ref_schema(long_form))
        return {"anyOf": [*long_form.get("anyOf", [long_form]), *short_forms]} if short_forms else long_form


def _short_forms(widen: Callable[[Any], Any], long_form: JsonSchemaValue) -> list[JsonSchemaValue]:
    """Found by trying the validator, so that the schema cannot fall behind it."""
    forms: list[JsonSchemaValue] = []
    if long_form.get("type") == "array":
        forms += [{"type": "string"}] * isinstance(widen("a"), list | tuple)
        forms += [{"const": False}] * (widen(False) == [])
    elif long_form.get("type") == "string" and isinstance(widen(1), str):
        forms.append({"type": ["number", "boolean"]})
    elif choices := next((form["enum"] for form in long_form.get("anyOf", [long_form]) if "enum" in form), None):
        region = "([-_].*)?" if widen("en-GB") == "en" else ""
        if region or widen("A") == "a":
            forms.append({"type": "string", "pattern": rf"^\s*({'|'.join(map(_in_any_case, choices))}){region}\s*$"})
    return forms


def _in_any_case(word: str) -> str:
    return "".join(f"[{letter}{letter.upper()}]" if letter.isalpha() else letter for letter in word)
