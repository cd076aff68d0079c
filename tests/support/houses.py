"""A small home of declared devices on a real broker, with devices that obey, and an assistant for it."""

import json
import tomllib
from contextlib import asynccontextmanager

import pytest

HOME = """
area = "Lounge"
audio = false
model.enabled = false
chat.enabled = false

[[devices]]
name = "Ceiling light"
kind = "light"
room = "Lounge"
topic = "home/ceiling/set"
state_topic = "home/ceiling"
power = { payload = '{"state": "{{ value }}"}', state = "{{ value_json.state }}" }
brightness = { payload = '{"level": {{ value }}}', state = "{{ value_json.level }}" }

[[devices]]
name = "Pantry light"
kind = "light"
room = "Pantry"
topic = "home/pantry/set"
state_topic = "home/pantry"
power = { payload = '{"state": "{{ value }}"}', state = "{{ value_json.state }}" }

[[devices]]
name = "Attic light"
kind = "light"
room = "Attic"
topic = "home/attic/set"
state_topic = "home/attic"
availability = "home/attic/available"
power = { payload = '{"state": "{{ value }}"}', state = "{{ value_json.state }}" }

[[devices]]
name = "Freezer"
kind = "switch"
room = "Pantry"
topic = "home/freezer/set"

[[devices]]
name = "Side door"
kind = "lock"
room = "Pantry"
topic = "home/door/set"
state_topic = "home/door"

[[devices]]
name = "Camera"
kind = "mount"
room = "Lounge"
topic = "home/camera/set"
"""


class ObedientDevices:
    """Plays the devices of HOME. Those named in `silent` take commands and say nothing."""

    def __init__(self, spy):
        self.spy = spy
        self.silent = set()
        self.lights = {"ceiling": {"state": "ON", "level": 50}, "pantry": {"state": "ON"}, "attic": {"state": "ON"}}
        for name, state in self.lights.items():
            spy.publish(f"home/{name}", json.dumps(state), retain=True)
        spy.publish("home/attic/available", "online", retain=True)
        spy.publish("home/door", "LOCKED", retain=True)
        spy.client.message_callback_add("home/+/set", self._obey)

    def _obey(self, client, _data, message):
        self.spy.messages.append(message)
        name = message.topic.split("/")[1]
        if name in self.silent:
            return
        if name in self.lights:
            self.lights[name] |= json.loads(message.payload)
            client.publish(f"home/{name}", json.dumps(self.lights[name]), retain=True)
        elif name == "door":
            client.publish("home/door", message.payload + b"ED", retain=True)

    def commands(self, name="+"):
        return self.spy.payloads(f"home/{name}/set")


@pytest.fixture
def obedient(spy):
    return ObedientDevices(spy)


@pytest.fixture
def home_file(tmp_path):
    path = tmp_path / "home.toml"
    path.write_text(HOME, encoding="utf-8")
    return path


@pytest.fixture
def talking(broker, obedient):
    """`async with talking(more_settings) as say`, then `await say(text)` for each turn of one conversation."""
    from housecall.app.assembly import lone_assistant
    from housecall.conversation.turn import Request
    from housecall.settings.root import Settings

    @asynccontextmanager
    async def talk(more=""):
        settings = Settings.model_validate(tomllib.loads(HOME) | tomllib.loads(more) | {"broker": broker.address})
        async with lone_assistant(settings) as assistant:

            async def say(text, conversation="one"):
                return await assistant.answer(Request(text, conversation=conversation))

            say.assistant = assistant
            yield say

    return talk
