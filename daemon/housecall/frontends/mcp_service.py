"""What other agents may see and do, as JSON. It runs where the assistant is, and needs no MCP SDK."""

import json
import logging
from collections.abc import Mapping
from typing import Any

from housecall.calls.call import Call, Origin
from housecall.calls.evidence import Evidence
from housecall.calls.function import BadArgument, Function
from housecall.conversation.assistant import Assistant
from housecall.conversation.scene import Scene
from housecall.conversation.session import Aftermath, Session
from housecall.conversation.telling import tell_findings
from housecall.conversation.turn import Request, Turn
from housecall.frontends.mcp_tools import described, list_devices, offered, tool_definition
from housecall.languages.language import Phrase, phrase
from housecall.schedules.book import OF_AN_AGENT

log = logging.getLogger(__name__)


def list_tools(assistant: Assistant) -> list[dict[str, Any]]:
    return [tool_definition(each) for each in offered(assistant.dialogue.rules.catalog).values() if not each.needs_yes]


async def call_tool(assistant: Assistant, name: str, arguments: Mapping[str, Any], area: str | None) -> dict[str, Any]:
    """MCP's result of a call."""
    function = offered(assistant.dialogue.rules.catalog).get(name)
    if function is None:
        return _result([assistant.language.say(phrase("refusal.unknown_function"))], failed=True)
    try:
        function.validate(arguments)
    except BadArgument as fault:
        return _result([f"{fault.argument}: {assistant.language.say(fault.reason)} {fault.detail}".strip()], True)
    if function is list_devices:
        return await _devices(assistant, area or assistant.area)
    return await _perform(assistant, function, arguments, area or assistant.area)


async def _perform(
    assistant: Assistant, function: Function, arguments: Mapping[str, Any], area: str | None
) -> dict[str, Any]:
    """A turn in a session that ends with it. What would wait for a yes is dropped, so no question is put to anyone."""
    call = Call(function.name, arguments, Origin.MCP)
    turn = Turn(Request(f"MCP: {function.name}", area, conversation=OF_AN_AGENT, calls=(call,)))
    told: list[Phrase | str] = []
    scene = Scene(turn, Session(), area, told.append, Aftermath())
    performer, language = assistant.dialogue.performer, assistant.language
    found: list[str] = []
    with assistant.activity.doing("thinking"):
        try:
            with turn.timing_all():
                await performer.act(scene, turn.request.calls, Evidence())
            if scene.left.held:
                scene.left.held, scene.troubled, turn.missed = (), True, True
                scene.say(phrase("mcp.needs_a_person"))
            found = [each.result.data for each in scene.findings if each.result.data and each.result.informs]
            await tell_findings(scene, None, None)
            performer.conclude(scene)
        except Exception:
            log.exception("A call over MCP failed")
            scene.troubled = turn.missed = True
            scene.say(phrase("turn.failed"))
        finally:
            turn.reply = language.join([language.say(each) for each in told or [phrase("turn.cut_short")]])
            for watcher in assistant.watchers:
                watcher(turn)
    citations = [f"{source.name}: {source.location}" for source in turn.sources]
    return _result([turn.reply, *found, *citations], scene.troubled)


async def _devices(assistant: Assistant, area: str | None) -> dict[str, Any]:
    switchboard = assistant.dialogue.performer.switchboard
    if not switchboard.link.connected:  # what is known may be out of date
        return _result([assistant.language.say(phrase(f"broker.{switchboard.link.problem or 'unreachable'}"))], True)
    home = switchboard.home
    await switchboard.refresh(list(home.devices))
    listing = {"default_room": area, "floors": dict(home.floors), "devices": [described(home, d) for d in home.devices]}
    return _result([json.dumps(listing, ensure_ascii=False)], failed=False)


def _result(texts: list[str], failed: bool) -> dict[str, Any]:
    return {"content": [{"type": "text", "text": text} for text in texts], "isError": failed}
