"""Tells what a turn's tools found: in the chat model's words if it can be trusted, or else in their own."""

import logging
from collections.abc import Sequence
from contextlib import aclosing

from housecall.calls.tool import Finding
from housecall.conversation.by_model.chat import Chat, UngroundedAnswer
from housecall.conversation.turn_state import TurnState
from housecall.languages.language import phrase
from housecall.models.server import ModelFault

log = logging.getLogger(__name__)
_MOST_SOURCES_NAMED = 2


async def tell_findings(state: TurnState, chat: Chat | None, question: str | None) -> None:
    """With no `question`, as in a routine, there is nothing for a model to answer."""
    found = [finding for finding in state.findings if finding.result.informs]
    if found and not (chat and question and await _worded(state, chat, question, found)):
        for finding in found:
            state.say(finding.result.reply)
    names = dict.fromkeys(source.name for finding in state.findings for source in finding.result.sources)
    if names:
        state.say(phrase("tools.source", sources=list(names)[:_MOST_SOURCES_NAMED]))
    state.findings.clear()


async def _worded(state: TurnState, chat: Chat, question: str, found: Sequence[Finding]) -> bool:
    try:
        with state.turn.timing("chat"):
            async with aclosing(chat.answer(question, found, state.session.history)) as sentences:
                async for sentence in sentences:
                    state.say(sentence)
    except (ModelFault, UngroundedAnswer) as fault:
        log.info("The tools' own replies are said in place of the model's: %s", fault)
        state.turn.explanation.append(f"chat: {fault}")
        return False
    return True
