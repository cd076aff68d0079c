"""Jinja's sandbox, with a bound on time and memory, which it lacks.

Every expression is rewritten to pay for the size of its value out of one budget. Operations that can make something
large out of something small are checked before they run (see vocabulary.py), and those that cannot be are left out.
"""

from collections.abc import Iterator, Mapping, MappingView
from contextvars import ContextVar
from typing import Any

from jinja2 import StrictUndefined, TemplateError, Undefined, UndefinedError, nodes, pass_context
from jinja2.runtime import Context
from jinja2.sandbox import ImmutableSandboxedEnvironment
from jinja2.visitor import NodeTransformer

from housecall_devices import limits
from housecall_devices.templates import vocabulary
from housecall_devices.templates.fault import MissingValue, TemplateFault
from housecall_devices.templates.template import Program, TemplatePart

_STATEMENTS = (nodes.Output, nodes.If, nodes.For, nodes.Assign)
_STEP = 20  # what one step costs, in characters
_METER: ContextVar["_Meter"] = ContextVar("meter")


class _Meter:
    def __init__(self) -> None:
        self.left = limits.TEMPLATE_WORK
        self.pieces: list[TemplatePart] = []

    def charge(self, value: Any) -> None:
        pending = [value]
        while pending:
            item = pending.pop()
            self.left -= _STEP + (len(item) if isinstance(item, str) else 0)
            if self.left < 0 or (isinstance(item, int) and item.bit_length() > vocabulary.INTEGER_BITS):
                raise TemplateFault("the template takes too much work")
            if isinstance(item, dict):
                pending += [*item, *item.values()]
            elif isinstance(item, list | tuple | range | MappingView):
                pending += item  # type: ignore[arg-type]


@pass_context  # which keeps Jinja from working constants out, unmetered, while it compiles
def _pay(context: Context, value: Any, is_looped_over: bool = False) -> Any:
    if isinstance(value, Iterator) or (is_looped_over and isinstance(value, str)):
        return [_pay(context, item) for item in value]
    _METER.get().charge(value)
    return value


@pass_context
def _emit(_context: Context, value: Any, literal: bool) -> str:
    _METER.get().pieces.append(TemplatePart(str(value) if isinstance(value, Undefined) else value, literal))
    return ""


def _through(name: str, node: nodes.Node, flag: bool = False) -> nodes.Filter:
    return nodes.Filter(node, name, [nodes.Const(flag)], [], None, None, lineno=node.lineno)


class _Metering(NodeTransformer):
    def visit(self, node: nodes.Node, *args: Any, **kwargs: Any) -> nodes.Node:
        _check_allowed(node)
        if isinstance(node, nodes.Output):
            node.nodes = [
                _through("emit", _through("pay", nodes.Const(child.data, lineno=child.lineno)), True)
                if isinstance(child, nodes.TemplateData)
                else _through("emit", self.visit(child))
                for child in node.nodes
            ]
            return node
        self.generic_visit(node)
        if isinstance(node, nodes.For):
            node.iter = _through("pay", node.iter, True)
        # Looking a key up costs the same however large the message is.
        if isinstance(node, nodes.Getattr | nodes.Getitem) and isinstance(paid := node.node, nodes.Filter):
            looked_up = isinstance(paid.node, nodes.Name | nodes.Getattr)
            node.node = paid.node if looked_up and paid.node else paid
        is_value = isinstance(node, nodes.Expr) and getattr(node, "ctx", "load") == "load"
        return _through("pay", node) if is_value and not isinstance(node, nodes.Slice) else node


def _check_allowed(node: nodes.Node) -> None:
    if (isinstance(node, nodes.Stmt) and not isinstance(node, _STATEMENTS)) or getattr(node, "recursive", False):
        raise TemplateFault("only the tags if, for and set can be used in a template")
    if isinstance(node, nodes.Filter) and node.name not in vocabulary.FILTERS:
        raise TemplateFault(f"the template uses the filter {node.name}, which is not available")
    if isinstance(node, nodes.Name) and node.name == "self":
        raise TemplateFault("a template cannot use self")


class _Environment(ImmutableSandboxedEnvironment):
    intercepted_binops = frozenset(vocabulary.OPERATORS)

    def __init__(self, undefined: type[Undefined]) -> None:
        super().__init__(undefined=undefined, optimized=False)
        self.binop_table |= vocabulary.OPERATORS
        self.filters = vocabulary.FILTERS | {"pay": _pay, "emit": _emit}
        self.globals = dict(vocabulary.GLOBALS)
        del self.tests["divisibleby"], self.tests["odd"], self.tests["even"]  # % on text is formatting, unchecked

    # Filters such as map and select call these three for each item, with no expression in between.

    def getitem(self, obj: Any, argument: Any) -> Any:
        _METER.get().charge(argument)
        return super().getitem(obj, argument)

    def call_test(self, name: str, value: Any, *args: Any, **kwargs: Any) -> Any:
        _METER.get().charge([value, args])
        return super().call_test(name, value, *args, **kwargs)

    def call_filter(self, name: str, value: Any, *args: Any, **kwargs: Any) -> Any:
        if name not in vocabulary.FILTERS:
            raise TemplateFault(f"the template uses the filter {name:.40}, which is not available")
        _METER.get().charge([value, args])
        return super().call_filter(name, value, *args, **kwargs)

    def wrap_str_format(self, value: Any) -> None:
        """Leaves `str.format` as it is, for `call` to check."""

    def is_safe_attribute(self, obj: Any, attr: str, value: Any) -> bool:
        is_known = attr in vocabulary.METHODS or not callable(value)
        return is_known and super().is_safe_attribute(obj, attr, value)

    def call(self, context: Context, function: Any, /, *args: Any, **kwargs: Any) -> Any:
        if isinstance(text := getattr(function, "__self__", None), str):
            if checked := vocabulary.GROWING_METHODS.get(function.__name__):
                function, args = checked, (text, *args)
            _METER.get().charge(text)
        return super().call(context, function, *args, **kwargs)


_ENVIRONMENTS = {False: _Environment(Undefined), True: _Environment(StrictUndefined)}


def compile_bounded(source: str, strict: bool) -> Program:
    environment = _ENVIRONMENTS[strict]
    try:
        tree = _Metering().visit(environment.parse(source)).set_environment(environment)
        template = environment.from_string(tree)  # type: ignore[arg-type]
    except (TemplateError, SyntaxError, RecursionError, MemoryError, ValueError) as error:
        raise TemplateFault(f"bad template: {error}") from None

    def run(values: Mapping[str, Any]) -> list[TemplatePart]:
        _METER.set(meter := _Meter())
        try:
            template.render(values)
        except UndefinedError as error:
            raise MissingValue(str(error)) from None
        except TemplateFault:
            raise
        except Exception as error:  # a template can raise whatever its operations can
            raise TemplateFault(f"the template failed: {error!s:.100}") from None
        return meter.pieces

    return run
