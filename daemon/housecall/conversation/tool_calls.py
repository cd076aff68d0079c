"""Runs the tools among a turn's cleared calls."""

from collections.abc import Sequence

from housecall.calls.tool import Asker, Tool
from housecall.conversation.scene import Scene
from housecall.guard.guard import Cleared


async def run_tools(scene: Scene, cleared: Sequence[Cleared]) -> None:
    asker = Asker(scene.turn.request.text, scene.area, scene.turn.request.conversation)
    for one in cleared:
        assert isinstance(one.function, Tool)
        result = await one.function.run(one.arguments, asker)
        scene.troubled |= result.failed
        scene.turn.sources += result.sources
        scene.say(result.reply)
