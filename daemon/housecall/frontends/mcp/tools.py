"""The home's functions and devices, as MCP shows them to other agents."""

from typing import Any

from housecall.calls.function import Fields, Function
from housecall.calls.tool import Tool
from housecall.functions.catalog import Catalog
from housecall.functions.described import DescribedTool
from housecall.functions.device_function import DeviceFunction
from housecall.functions.kinds import KINDS
from housecall.functions.questions import StateQuestion
from housecall.functions.user_functions import UserFunction
from housecall_devices.device import Ability, Device
from housecall_devices.home import Home

_WITHHELD = {"change_schedule"}  # it could bring forward an unlock that a person confirmed for later


class _ListDevices(Function):
    def fields(self) -> Fields:
        return {}


list_devices = _ListDevices(
    "list_devices", "List the home's devices: the exact name, room and kind of each, its state, and what can be set."
)


def offered(catalog: Catalog) -> dict[str, Function]:
    own = {name: each for name, each in catalog.items() if name not in _WITHHELD and not _is_an_mcp_tool(each)}
    return {list_devices.name: list_devices} | own


def tool_definition(function: Function) -> dict[str, Any]:
    read_only = isinstance(function, StateQuestion | _ListDevices) or (
        isinstance(function, Tool) and function.read_only
    )
    harmless = read_only or (
        isinstance(function, DeviceFunction) and all(KINDS[kind].is_harmless for kind in function.kinds)
    )
    return {
        "name": function.name,
        "description": function.description,
        "inputSchema": function.tool()["function"]["parameters"] | {"additionalProperties": False},
        "annotations": {
            "readOnlyHint": read_only,
            "destructiveHint": not harmless,
            "openWorldHint": isinstance(function, Tool),
        },
    }


def described(home: Home, device: Device) -> dict[str, Any]:
    """Blanks are left out, as an agent pays for each word."""
    facts = {
        "name": device.name,
        "aliases": device.aliases,
        "room": device.room,
        "kind": device.kind,
        "class": device.device_class,
        "state": dict(home.state(device)),
        "units": {trait: ability.unit for trait, ability in device.abilities.items() if ability.unit},
        "can_set": {trait: _limits(ability) for trait, ability in device.abilities.items() if ability.settable},
        "offline": not home.is_available(device),
    }
    return {name: fact for name, fact in facts.items() if fact}


def _limits(ability: Ability) -> dict[str, Any]:
    limits = {"minimum": ability.minimum, "maximum": ability.maximum, "choices": ability.choices or None}
    return {name: limit for name, limit in limits.items() if limit is not None}


def _is_an_mcp_tool(function: Function) -> bool:
    """It is meant for this home, not for its callers. Importing `McpTool` would load the SDK."""
    return isinstance(function, DescribedTool) and not isinstance(function, UserFunction)
