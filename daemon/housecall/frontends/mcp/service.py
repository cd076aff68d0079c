"""What other agents may see and do, as JSON. It runs where the assistant is, and needs no MCP SDK."""

import json
from collections.abc import Mapping
from typing import Any

from housecall.calls.call import Call, Origin
from housecall.calls.function import BadArgument
from housecall.conversation.assistant import Assistant
from housecall.conversation.replies.reports import outage
from housecall.conversation.session import MCP_CONVERSATION
from housecall.conversation.turn import Request
from housecall.frontends.mcp.tools import described, list_devices, offered, tool_definition
from housecall.languages.language import phrase


def list_tools(assistant: Assistant) -> list[dict[str, Any]]:
    return [tool_definition(each) for each in offered(assistant.catalog).values() if not each.needs_yes]


async def call_tool(assistant: Assistant, name: str, arguments: Mapping[str, Any], area: str | None) -> dict[str, Any]:
    """MCP's result of a call."""
    function = offered(assistant.catalog).get(name)
    if function is None:
        return _result([assistant.language.say(phrase("refusal.unknown_function"))], failed=True)
    try:
        function.validate(arguments)
    except BadArgument as fault:
        return _result([f"{fault.argument}: {assistant.language.say(fault.reason)} {fault.detail}".strip()], True)
    if function is list_devices:
        return await _devices(assistant, area or assistant.area)
    calls = (Call(function.name, arguments, Origin.MCP),)
    turn = await assistant.answer(Request(f"MCP: {function.name}", area, conversation=MCP_CONVERSATION, calls=calls))
    citations = [f"{source.name}: {source.location}" for source in turn.sources]
    return _result([turn.reply, *turn.found, *citations], failed=turn.is_incomplete)


async def _devices(assistant: Assistant, area: str | None) -> dict[str, Any]:
    switchboard = assistant.switchboard
    if not switchboard.has_source:  # what is known may be out of date
        return _result([assistant.language.say(outage(each)) for each in switchboard.outages()], True)
    home = switchboard.home
    await switchboard.refresh(list(home.devices))
    listing = {"default_room": area, "floors": dict(home.floors), "devices": [described(home, d) for d in home.devices]}
    away = (assistant.language.say(outage(each)) for each in switchboard.outages())
    return _result([json.dumps(listing, ensure_ascii=False), *away], failed=False)


def _result(texts: list[str], failed: bool) -> dict[str, Any]:
    return {"content": [{"type": "text", "text": text} for text in texts], "isError": failed}
