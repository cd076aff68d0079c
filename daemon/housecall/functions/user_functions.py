"""Users' own functions, from the settings, Python files or installed packages."""

import inspect
import logging
import re
import runpy
import traceback
from collections.abc import Callable, Iterator, Sequence
from importlib.metadata import entry_points
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, PydanticUserError, TypeAdapter, ValidationError

from housecall.calls.function import Fields, Function, fields_of, summary_of
from housecall.errors import HousecallError
from housecall.extension import MARK, Handle
from housecall.settings.functions import ArgumentSettings, FunctionSettings
from housecall_devices.templates import PayloadTemplate, TemplateFault

log = logging.getLogger(__name__)
ENTRY_POINTS = "housecall.functions"
_SLOT = re.compile(r"\{+\s*(.*?)\s*\}+")
_TYPES = {"number": float, "integer": int, "string": str, "boolean": bool}


class UserFunction(Function):
    """`body(handle, **arguments)` does the work, and may return the reply or data."""

    def __init__(
        self,
        name: str,
        description: str,
        phrases: Sequence[str],
        fields: Fields,
        body: Callable[..., object],
        needs_yes: bool = False,
        read_only: bool = False,
    ) -> None:
        super().__init__(name, description)
        self.phrases = tuple(phrases)
        self.body = body
        self.needs_yes = needs_yes
        self.read_only = read_only
        self._fields = fields
        required = {name for name, parameter in self.parameters.items() if parameter.required}
        for phrase in self.phrases:
            slots = set(_SLOT.findall(phrase))
            if unknown := slots - fields.keys():
                raise ValueError(f'the phrase "{phrase}" has {{{min(unknown)}}}, but there is no such argument')
            if missing := required - slots:
                raise ValueError(f'the phrase "{phrase}" lacks {{{min(missing)}}}: add it, or give it a default')

    def fields(self) -> Fields:
        return self._fields


def from_settings(declared: FunctionSettings) -> UserFunction:
    """Raises `ValueError` with the fault."""
    payload = PayloadTemplate(declared.payload)

    def body(handle: Handle, /, **arguments: Any) -> str | None:
        whole = {name: int(v) if isinstance(v, float) and v.is_integer() else v for name, v in arguments.items()}
        handle.publish(declared.topic, payload.render(**whole))
        return declared.reply and _SLOT.sub(lambda slot: str(whole.get(slot[1], slot[0])), declared.reply)

    try:
        payload.render(**{name: _sample(argument) for name, argument in declared.arguments.items()})
    except TemplateFault as fault:
        raise ValueError(f"mend the payload: {fault}") from None
    fields = {name: _field(name, argument) for name, argument in declared.arguments.items()}
    return UserFunction(declared.name, declared.description, declared.phrases, fields, body, declared.confirm)


def _sample(argument: ArgumentSettings) -> object:
    return argument.choices[0] if argument.choices else _TYPES[argument.type](argument.maximum or 1)


def _field(name: str, argument: ArgumentSettings) -> tuple[Any, Any]:
    kind: Any = Literal[argument.choices] if argument.choices else _TYPES[argument.type]
    annotation = Annotated[kind, Field(description=argument.description, ge=argument.minimum, le=argument.maximum)]
    if argument.default is None:
        return annotation, ...
    default = next((c for c in argument.choices if c.lower() == str(argument.default).lower()), argument.default)
    try:
        return annotation, TypeAdapter(annotation).validate_python(default)
    except ValidationError:
        raise ValueError(f"the default of {name} is not within its type, limits or choices") from None


def from_file(path: Path) -> list[UserFunction]:
    try:
        members = runpy.run_path(str(path), run_name=f"housecall_functions_{path.stem}")
    except OSError as error:
        raise HousecallError(f"{path}: {error.strerror}. Check python_functions in the settings.") from None
    except (Exception, SystemExit) as error:
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
        where = f"{path}, line {lines[-1]}" if lines else path
        raise HousecallError(f"{where}: {type(error).__name__}: {error}") from None
    if not (functions := list(_marked(path, members))):
        raise HousecallError(f"{path}: nothing in it is marked with @housecall.function.")
    return functions


def from_packages() -> Iterator[UserFunction]:
    """An entry point names a module, or one function. A broken package is no reason to leave the house deaf."""
    for entry in entry_points(group=ENTRY_POINTS):
        try:
            loaded = entry.load()
            functions = list(_marked(entry.value, vars(loaded) if inspect.ismodule(loaded) else {entry.name: loaded}))
        except (Exception, SystemExit) as error:
            log.error("The functions of %s are left out: %s: %s", entry.value, type(error).__name__, error)
            continue
        if not functions:
            log.error("Nothing in %s is marked with @housecall.function", entry.value)
        yield from functions


def _marked(path: Path | str, members: dict[str, Any]) -> Iterator[UserFunction]:
    for name, body in members.items():
        if inspect.isfunction(body) and hasattr(body, MARK):
            try:
                yield _from_python(name, body)
            except (ValueError, NameError, PydanticUserError) as error:
                raise HousecallError(f"{path}: {name}: {str(error).splitlines()[0].rstrip('.')}.") from None


def _from_python(name: str, body: Callable[..., object]) -> UserFunction:
    parameters = list(inspect.signature(body).parameters.values())
    if not summary_of(body):
        raise ValueError("give it a docstring that says what it does")
    if not parameters or parameters[0].annotation in _TYPES.values():
        raise ValueError("its first parameter must be the handle, as in `home: Handle`")
    if untyped := [parameter.name for parameter in parameters[1:] if parameter.annotation is parameter.empty]:
        raise ValueError(f"give {untyped[0]} a type: int, float, str, bool or a Literal")
    phrases, confirm, read_only = getattr(body, MARK)
    return UserFunction(name, summary_of(body), phrases, fields_of(body, skip=1), body, confirm, read_only)
