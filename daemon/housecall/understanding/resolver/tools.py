"""An intent that is named after a built-in function calls it, with the clause's spans as its arguments."""

from dataclasses import replace
from typing import Any

from housecall.calls.call import Call
from housecall.calls.function import Function
from housecall.functions.described import DescribedTool
from housecall.functions.user_functions import UserFunction
from housecall.languages.language import phrase
from housecall.understanding.parser.parse import Slot
from housecall.understanding.resolver.resolution import Question, Resolved, Unresolved, declined, not_understood
from housecall.understanding.slots.command import Command

_BY_NAME = {
    "room": Slot.PLACE,
    "place": Slot.PLACE,
    "when": Slot.TIME,
    "day": Slot.TIME,
    "which": Slot.TARGET,
    "device": Slot.TARGET,
}


def is_users_own(function: Function | None) -> bool:
    """One from the settings, a package or an MCP server. It may have the name of an intent by chance."""
    return isinstance(function, DescribedTool | UserFunction)


def left_to_a_model(*functions: str) -> Unresolved:
    """The parser knows nothing of what a user's function does, so only its phrases or a model can call it."""
    return Unresolved(replace(not_understood("own_function"), plausible=frozenset(functions)))


def resolve_tool(command: Command, function: Function) -> Resolved:
    """Numbers and choices come from the values, in order. Any other string is the free text."""
    if (command.time.is_later or command.time.lasts) and not {"when", "day"} & function.parameters.keys():
        raise Unresolved(declined("cannot.later", "later"))
    values, arguments = list(command.values), dict[str, Any]()
    for name, parameter in function.parameters.items():
        choices = {str(choice).casefold().replace(" ", ""): choice for choice in parameter.choices}
        if parameter.type in ("number", "integer") or choices:
            value = next((one for one in values if (one.key in choices if choices else one.number is not None)), None)
            if value:
                values.remove(value)
                arguments[name] = choices.get(value.key, value.number)
        elif said := " ".join(command.quoted(_BY_NAME[name])) if name in _BY_NAME else command.text:
            arguments[name] = said
        if parameter.required and name not in arguments:
            if parameter.type == "string" and not choices:
                raise Unresolved(declined("refusal.missing_value", "unclear_value"))
            raise Question(phrase("ask.value"), "value")
    if values:
        raise Unresolved(not_understood("unexplained"))
    return Resolved([Call(function.name, arguments)])
