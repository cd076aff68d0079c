"""What a template may use. Whatever could turn a small value into a huge one is checked before it runs."""

import json
import math
import re
from collections.abc import Callable, Iterable
from string import Formatter
from typing import Any

from jinja2 import Undefined, UndefinedError
from jinja2.filters import FILTERS as JINJA_FILTERS
from jinja2.filters import do_round

from housecall_devices import limits
from housecall_devices.templates.fault import TemplateFault
from housecall_devices.templates.template import JsonText

INTEGER_BITS = 256
_LONGEST_RANGE = 1000
_WIDE_PERCENT = re.compile(r"%[-+ #0]{0,5}(?:\(|\*|[1-9]\d\d|\d{0,2}\.(?:\*|\d{3})|[-+ #0]{6})")
_WIDE_BRACE = re.compile(r"\d{3}|\{")
_NO_DEFAULT = object()


def _refuse_if(too_much: Any) -> None:
    if too_much:
        raise TemplateFault("the template takes too much work")


def _multiply(left: Any, right: Any) -> Any:
    for sequence, times in ((left, right), (right, left)):
        if isinstance(sequence, str | list | tuple) and isinstance(times, int):
            _refuse_if(len(sequence) * times > limits.TEMPLATE_OUTPUT)
    return left * right


def _power(base: Any, exponent: Any) -> Any:
    _refuse_if(abs(exponent) > INTEGER_BITS)
    return base**exponent


def _modulo(left: Any, right: Any) -> Any:
    _refuse_if(isinstance(left, str) and _WIDE_PERCENT.search(left))
    return left % right


def _format(text: str, *values: Any) -> str:
    fields = [(name, spec or "") for _, name, spec, _ in Formatter().parse(text) if name is not None]
    if any(name and not name.isdigit() for name, _ in fields):
        raise TemplateFault("format takes only plain fields")
    _refuse_if(any(_WIDE_BRACE.search(spec) for _, spec in fields))
    _refuse_if(len(fields) * len(str(values)) > limits.TEMPLATE_WORK)
    return text.format(*values)


def _replace(text: Any, old: Any, new: Any, count: int = -1) -> str:
    _refuse_if(str(text).count(str(old)) * len(str(new)) > limits.TEMPLATE_WORK)
    return str(text).replace(str(old), str(new), count)


def _join(items: Iterable[Any], separator: str = "") -> str:
    texts = [str(item) for item in items]
    _refuse_if(len(texts) * len(separator) > limits.TEMPLATE_WORK)
    return separator.join(texts)


def _round(value: Any, precision: int = 0, method: Any = "common", default: Any = _NO_DEFAULT) -> Any:
    _refuse_if(abs(precision) > 20)
    if not isinstance(number := _float(value, default), float):
        return number
    if method == "half":
        return round(number * 2) / 2
    rounded = do_round(number, precision, method)
    return rounded if precision else int(rounded)


def _is_defined(value: Any) -> Any:
    if isinstance(value, Undefined):
        raise UndefinedError("the value is undefined")
    return value


def _or_default(convert: Callable[[], Any], default: Any) -> Any:
    """Jinja makes 0 of what is not a number, and a thermometer would then read 0."""
    try:
        return convert()
    except (ValueError, TypeError, OverflowError, UndefinedError):
        if default is _NO_DEFAULT:
            raise
        return default


def _float(value: Any, default: Any = _NO_DEFAULT) -> Any:
    return _or_default(lambda: float(value), default)


def _int(value: Any, default: Any = _NO_DEFAULT, base: int = 10) -> Any:
    return _or_default(
        lambda: int(value, base) if base != 10 and isinstance(value, str) else int(float(value)), default
    )


def _is_number(value: Any) -> bool:
    number = _float(value, None)
    return number is not None and math.isfinite(number)


def _range(*bounds: int) -> range:
    _refuse_if(len(range(*bounds)) > _LONGEST_RANGE)
    return range(*bounds)


def _to_json(value: Any) -> JsonText:
    return JsonText(json.dumps(_is_defined(value), ensure_ascii=False))


def _iif(condition: Any, if_true: Any = True, if_false: Any = False, if_none: Any = _NO_DEFAULT) -> Any:
    if condition is None and if_none is not _NO_DEFAULT:
        return if_none
    return if_true if condition else if_false


_HARMLESS_FILTERS = (
    *("abs", "capitalize", "count", "d", "default", "first", "last", "length", "list", "lower", "map", "max", "min"),
    *("reject", "rejectattr", "select", "selectattr", "sort", "string", "sum", "title", "trim", "truncate", "upper"),
    "urlencode",
)
FILTERS: dict[str, Callable[..., Any]] = {name: JINJA_FILTERS[name] for name in _HARMLESS_FILTERS} | {
    "bitwise_and": lambda left, right: left & right,
    "float": _float,
    "format": lambda text, *values: _modulo(str(text), values),
    "from_json": lambda text: json.loads(text),  # with no hooks, which would be called outside the sandbox
    "iif": _iif,
    "int": _int,
    "is_defined": _is_defined,
    "is_number": _is_number,
    "join": _join,
    "multiply": lambda value, factor: float(value) * factor,
    "replace": _replace,
    "round": _round,
    "to_json": _to_json,
    "tojson": _to_json,
}
GLOBALS: dict[str, Callable[..., Any]] = {
    "float": _float,
    "iif": _iif,
    "int": _int,
    "is_number": _is_number,
    # With no `key`, which would be called outside the sandbox.
    "max": lambda *values: max(*values),
    "min": lambda *values: min(*values),
    "range": _range,
}
OPERATORS: dict[str, Callable[[Any, Any], Any]] = {"*": _multiply, "**": _power, "%": _modulo}
GROWING_METHODS: dict[str, Callable[..., Any]] = {
    "format": _format,
    "join": lambda separator, items: _join(items, separator),
    "replace": _replace,
}
METHODS = frozenset(GROWING_METHODS) | {
    *("capitalize", "endswith", "find", "isdigit", "lower", "lstrip", "rstrip", "split", "startswith", "strip"),
    *("title", "upper", "get", "items", "keys", "values", "index"),
}
