"""Tells what a turn's tools found: in the chat model's words if it can be trusted, or else in their own."""

import logging
from collections.abc import Sequence
from contextlib import aclosing

from housecall.calls.tool import Finding
from housecall.conversation.by_model.chat import Chat, Unfounded
from housecall.conversation.scene import Scene
from housecall.languages.language import phrase
from housecall.models.server import ModelFault

log = logging.getLogger(__name__)
_MOST_SOURCES_NAMED = 2


async def tell_findings(scene: Scene, chat: Chat | None, question: str | None) -> None:
    """With no `question`, as in a routine, there is nothing for a model to answer."""
    found = [finding for finding in scene.findings if finding.result.informs]
    if found and not (chat and question and await _worded(scene, chat, question, found)):
        for finding in found:
            scene.say(finding.result.reply)
    names = dict.fromkeys(source.name for finding in scene.findings for source in finding.result.sources)
    if names:
        scene.say(phrase("tools.source", sources=list(names)[:_MOST_SOURCES_NAMED]))
    scene.findings.clear()


async def _worded(scene: Scene, chat: Chat, question: str, found: Sequence[Finding]) -> bool:
    try:
        with scene.turn.timing("chat"):
            async with aclosing(chat.answer(question, found, scene.session.history)) as sentences:
                async for sentence in sentences:
                    scene.say(sentence)
    except (ModelFault, Unfounded) as fault:
        log.info("The tools' own replies are said in place of the model's: %s", fault)
        scene.turn.explanation.append(f"chat: {fault}")
        return False
    return True
