"""Templates as callers see them. The commonest need no Jinja, which is slow to import and to compile."""

import json
import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple, Protocol

from housecall_devices import limits
from housecall_devices.templates.fault import MissingValue, TemplateFault

_KEY = re.compile(r"""\.([A-Za-z]\w*)|\[["']([^"'\\]*)["']\]""")
_LOOKUP = re.compile(rf"\s*\{{\{{\s*value_json((?:{_KEY.pattern})+)\s*\}}\}}\s*")
_VALUE = re.compile(r"\{\{\s*value\s*\}\}")
_MARKUP = re.compile(r"\{[{%#]")
_JSON_START = re.compile(r"\s*(?:\{%[^%]*%\}\s*)*(?:\[|\{(?![{%#]))")
_JSON_ATOM = re.compile(r"true|false|null|-?\d+(\.\d+)?")
_ESCAPE = re.compile(r"\\.")


class TemplatePart(NamedTuple):
    """A part of the output: the template's own text, or the value of an expression."""

    value: Any
    literal: bool = False


class Program(Protocol):
    def __call__(self, values: Mapping[str, Any], /) -> list[TemplatePart]: ...


def _lookup(keys: list[str]) -> Program:
    def run(values: Mapping[str, Any]) -> list[TemplatePart]:
        found = values.get("value_json")
        for key in keys:
            if not isinstance(found, dict) or key not in found:
                raise MissingValue(f"there is no {key}")
            found = found[key]
        return [TemplatePart(found)]

    return run


def _substitution(texts: list[str]) -> Program:
    def run(values: Mapping[str, Any]) -> list[TemplatePart]:
        if len(texts) > 1 and "value" not in values:
            raise MissingValue("'value' is undefined")
        if len(texts) > 1 and (len(texts) - 1) * len(str(values["value"])) > limits.TEMPLATE_WORK:
            raise TemplateFault("the template takes too much work")
        return [
            piece for text in texts for piece in (TemplatePart(values.get("value")), TemplatePart(text, literal=True))
        ][1:]

    return run


def _compile(source: str, strict: bool) -> Program:
    if isinstance(program := _program_or_fault(source, strict), str):
        raise TemplateFault(program)
    return program


@lru_cache(maxsize=4096)
def _program_or_fault(source: str, strict: bool) -> Program | str:
    if lookup := _LOOKUP.fullmatch(source):
        return _lookup([attribute or item for attribute, item in _KEY.findall(lookup[1])])
    if not any(map(_MARKUP.search, texts := _VALUE.split(source))):
        return _substitution(texts)
    from housecall_devices.templates.sandbox import compile_bounded

    try:
        return compile_bounded(source, strict)
    except TemplateFault as fault:
        return str(fault)


class Template:
    """Renders as Home Assistant does: what is undefined is empty, and the output is stripped."""

    __slots__ = ("source",)
    _strict = False

    def __init__(self, source: str) -> None:
        if len(source) > limits.TEMPLATE_LENGTH:
            raise TemplateFault(f"the template is longer than {limits.TEMPLATE_LENGTH} characters")
        self.source = source

    def check(self) -> None:
        _compile(self.source, self._strict)

    def render(self, /, **values: Any) -> str:
        text = self._join(_compile(self.source, self._strict)(values), values).strip()
        if len(text) > limits.TEMPLATE_OUTPUT:
            raise TemplateFault(f"the template's output is longer than {limits.TEMPLATE_OUTPUT} characters")
        return text

    def _join(self, pieces: list[TemplatePart], values: Mapping[str, Any]) -> str:
        return "".join(str(piece.value) for piece in pieces)


class PayloadTemplate(Template):
    """A user's own template. A misspelt variable is a fault, and text put into JSON stays one JSON string."""

    __slots__ = ()
    _strict = True

    def __init__(self, source: str) -> None:
        super().__init__(source)
        self.check()

    def _join(self, pieces: list[TemplatePart], values: Mapping[str, Any]) -> str:
        if not _JSON_START.match(self.source):
            return super()._join(pieces, values)
        texts, quoted = [], False
        for value, literal in pieces:
            if literal:
                quoted ^= _ESCAPE.sub("", value).count('"') % 2 == 1
                texts.append(value)
            elif quoted:
                texts.append(json.dumps(str(value), ensure_ascii=False)[1:-1])
            elif isinstance(value, str) and _is_json_already(value, values):
                texts.append(value)
            else:
                texts.append(json.dumps(value, ensure_ascii=False, default=str))
        return _checked("".join(texts))


def _checked(payload: str) -> str:
    if re.match(r'\s*\{\s*"', payload):
        try:
            json.loads(payload)
        except (ValueError, RecursionError):
            raise TemplateFault(f"{payload[:80]} is not valid JSON; a value is written as {{{{ name }}}}") from None
    return payload


class JsonText(str):
    """What the `tojson` filter gives."""

    __slots__ = ()


def _is_json_already(text: str, values: Mapping[str, Any]) -> bool:
    return isinstance(text, JsonText) or (_JSON_ATOM.fullmatch(text) is not None and text not in values.values())
