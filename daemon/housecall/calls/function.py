"""A function's name and typed parameters, from which one schema both instructs a model and validates calls."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, get_type_hints

from pydantic import BaseModel, ConfigDict, Field, ValidationError, create_model

from housecall.calls.refusal import Refusal

Fields = dict[str, tuple[Any, Any]]  # name: (type, default), as pydantic's create_model takes them


@dataclass(frozen=True, slots=True)
class Parameter:
    name: str
    type: str  # JSON Schema's: string, number, integer or boolean; or with `shape`, array or object
    description: str
    required: bool
    minimum: float | None = None
    maximum: float | None = None
    choices: tuple[Any, ...] = ()
    shape: Mapping[str, Any] | None = None  # the JSON Schema of an array or an object

    def schema(self) -> dict[str, Any]:
        # Ollama drops `minimum` and `maximum` on the way to the model, so the description repeats them.
        limits = {key: value for key in ("minimum", "maximum") if (value := getattr(self, key)) is not None}
        spelled = ", ".join(f"{key} {value:g}" for key, value in limits.items())
        description = f"{self.description} ({spelled})".strip() if limits else self.description
        return (
            dict(self.shape or {})
            | {"type": self.type, "description": description}
            | limits
            | ({"enum": [*self.choices]} if self.choices else {})
        )


class BadArgument(Refusal):
    """A refusal that also says what a model would need to mend its call."""

    def __init__(self, argument: str, key: str, /, detail: str = "", **values: object) -> None:
        super().__init__(key, **values)
        self.argument = argument
        self.detail = detail


class Function:
    """Something that can be called. Its schema is made on first use, to keep start-up short."""

    phrases: tuple[str, ...] = ()  # sentences that reach it with no model; `{name}` stands for an argument
    needs_yes = False

    def __init__(self, name: str, description: str) -> None:
        self.name = name
        self.description = description

    def fields(self) -> Fields:
        raise NotImplementedError

    @cached_property
    def _arguments(self) -> type[BaseModel]:
        config = ConfigDict(extra="forbid", allow_inf_nan=False, str_strip_whitespace=True, str_max_length=500)
        fields: dict[str, Any] = self.fields()
        return create_model(self.name, __config__=config, **fields)

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        schema = self._arguments.model_json_schema()
        return {name: flat_parameter(name, schema) for name in schema["properties"]}

    def tool(self) -> dict[str, Any]:
        """The definition that a function-calling model is given."""
        parameters = {
            "type": "object",
            "properties": {name: parameter.schema() for name, parameter in self.parameters.items()},
            "required": [name for name, parameter in self.parameters.items() if parameter.required],
        }
        definition = {"name": self.name, "description": self.description, "parameters": parameters}
        return {"type": "function", "function": definition}

    def validate(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        """Every argument in its right type, defaults included. Raises `Refusal`."""
        given = {name: self._spelled(name, value) for name, value in arguments.items() if value not in (None, "")}
        try:
            return dict(self._arguments.model_validate(given))
        except ValidationError as error:
            fault = error.errors()[0]
            raise self._refusal(str(fault["loc"][0]), fault["type"]) from None

    def _spelled(self, name: str, value: object) -> object:
        """A choice in the function's own letter case."""
        if (parameter := self.parameters.get(name)) is None:
            return value
        if isinstance(value, bool) and parameter.type != "boolean":
            raise self._refusal(name, "bool")  # pydantic would read True as 1
        return next((choice for choice in parameter.choices if str(choice).lower() == str(value).lower()), value)

    def _refusal(self, name: str, fault: str) -> Refusal:
        parameter = self.parameters.get(name)
        if parameter is None:
            return BadArgument(name, "not_understood", f"The arguments are: {', '.join(self.parameters)}.")
        if fault == "missing":
            return BadArgument(name, "missing_value")
        if parameter.choices:
            return BadArgument(name, "not_a_choice", " | ".join(map(str, parameter.choices)))
        if fault.startswith(("greater", "less")) and None not in (parameter.minimum, parameter.maximum):
            return BadArgument(name, "out_of_range", minimum=parameter.minimum, maximum=parameter.maximum)
        return BadArgument(name, "bad_value", f"Its type is {parameter.type}.")


def summary_of(body: Callable[..., object]) -> str:
    """The first paragraph of a docstring, on one line."""
    return " ".join((inspect.getdoc(body) or "").partition("\n\n")[0].partition("\nArgs:")[0].split())


def fields_of(body: Callable[..., object], skip: int) -> Fields:
    """A Python function's parameters after the first `skip`, described by its docstring."""
    import docstring_parser

    described = {item.arg_name: item.description for item in docstring_parser.parse(body.__doc__ or "").params}
    hints = get_type_hints(body, include_extras=True)
    return {
        name: (
            Annotated[hints[name], Field(description=described.get(name) or "")],
            ... if parameter.default is parameter.empty else parameter.default,
        )
        for name, parameter in list(inspect.signature(body).parameters.items())[skip:]
    }


def flat_parameter(name: str, schema: dict[str, Any]) -> Parameter:
    outer = schema["properties"][name]
    inner = next((option for option in outer.get("anyOf", ()) if option.get("type") != "null"), outer)
    if "$ref" in inner:
        inner = schema["$defs"][inner["$ref"].rpartition("/")[2]]
    merged = inner | outer
    return Parameter(
        name,
        merged.get("type", "string"),
        " ".join(merged.get("description", "").split()).rstrip("."),
        required=name in schema.get("required", ()),
        minimum=merged.get("minimum", merged.get("exclusiveMinimum")),
        maximum=merged.get("maximum", merged.get("exclusiveMaximum")),
        choices=tuple(merged.get("enum", [merged["const"]] if "const" in merged else ())),
        shape={"items": {"type": merged["items"]["type"]}}
        if isinstance(merged.get("items"), dict) and "type" in merged["items"]
        else None,
    )
