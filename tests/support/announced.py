"""An assistant for devices that a test announces, and that answer as the test tells them to."""

import json
from contextlib import asynccontextmanager

import pytest


@pytest.fixture
def announced(broker, spy):
    """`async with announced(*retained, answers={command_topic: [(topic, payload)]}, **settings) as say`."""
    from housecall.app.assembly import lone_assistant
    from housecall.conversation.turn import Request
    from housecall.settings.root import Settings

    def text(payload):
        return payload if isinstance(payload, str) else json.dumps(payload)

    def answer_with(replies):
        return lambda client, *_: [client.publish(topic, text(payload)) for topic, payload in replies]

    @asynccontextmanager
    async def talk(*retained, answers=None, **settings):
        for topic, payload in retained:
            spy.publish(topic, text(payload), retain=True)
        for topic, replies in (answers or {}).items():
            spy.client.message_callback_add(topic, answer_with(replies))
        base = {"broker": broker.address, "audio": False, "model": {"enabled": False}, "chat": {"enabled": False}}
        async with lone_assistant(Settings.model_validate(base | settings)) as assistant:

            async def say(words, *calls):
                return await assistant.answer(Request(words, conversation="one", calls=calls))

            say.assistant = assistant
            yield say

    return talk


def sent(turn):
    return [(message.topic, message.payload) for message in turn.published]
