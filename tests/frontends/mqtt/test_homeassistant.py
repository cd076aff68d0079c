import asyncio
import json
import re
import tomllib
from contextlib import asynccontextmanager

import pytest
from jinja2.sandbox import SandboxedEnvironment

from housecall.app.assembly import lone_assistant
from housecall.conversation.turn import Request
from housecall.frontends.daemon_view import DaemonView
from housecall.frontends.mcp.service import call_tool
from housecall.frontends.mqtt.homeassistant import announce
from housecall.frontends.mqtt.mute import MuteSwitch
from housecall.frontends.mqtt.say import say_what_is_sent
from housecall.rooms.topics import Topics
from housecall.settings.root import Settings
from tests.support.houses import HOME
from tests.support.loudspeaker import add_speaker
from tests.support.mosquitto import Spy
from tests.support.processes import eventually
from tests.support.switchboard import link_of

CONFIGS = "homeassistant/device/+/config"


@pytest.fixture
def daemon(broker, spy, tmp_path):
    @asynccontextmanager
    async def run(name="kitchen", on=True, **more):
        more |= {"broker": broker.address, "name": name, "homeassistant": {"announce": on}}
        settings = Settings.model_validate(tomllib.loads(HOME) | more)
        async with lone_assistant(settings) as assistant:
            switchboard, topics = assistant.dialogue.executor.switchboard, Topics(settings.prefix, name)
            mute = MuteSwitch(link_of(switchboard), topics, tmp_path / "muted", lambda _: None)
            await announce(
                view := DaemonView(settings, assistant, {}, switchboard, topics, mute, None, dict), link_of(switchboard)
            )
            for _ in range(2):  # for what it is sent, and then for its answer to that
                assert await link_of(switchboard).flush(30)
            yield view

    return run


async def seen(spy):
    """Waits until the spy has all that the broker had."""
    count = len(spy.payloads("mark"))
    spy.publish("mark", "x")
    await eventually(lambda: len(spy.payloads("mark")) > count)


async def retained(broker):
    late = Spy(broker.port)
    await seen(late)
    late.close()
    return {message.topic: message.payload for message in late.messages if message.retain}


async def test_the_entities_work_as_announced(daemon, spy, broker):
    async with daemon() as view:
        device = json.loads(spy.wait_for(CONFIGS))
        state, heard, mute, say = device["components"].values()
        assert [one["platform"] for one in (state, heard, mute, say)] == ["sensor", "sensor", "switch", "notify"]
        assert (device["device"]["name"], device["device"]["suggested_area"]) == ("Housecall kitchen", "Lounge")
        assert device["availability_topic"] == "housecall/rooms/kitchen/status"
        assert state["state_topic"] == "housecall/rooms/kitchen/state"
        assert set(state["options"]) == {"idle", "listening", "thinking", "speaking"}

        link = link_of(view.switchboard)
        speaker = add_speaker(view.assistant)
        saying = asyncio.create_task(say_what_is_sent(link, view.topics, view.assistant.announcer))
        await asyncio.sleep(0)
        await link.flush(30)
        message = '{"quoted"} 饭好了\n<now>'
        spy.publish(
            say["command_topic"], SandboxedEnvironment().from_string(say["command_template"]).render(value=message)
        )
        assert await eventually(lambda: speaker.said) == [message]
        saying.cancel()

        spy.publish(mute["command_topic"], "ON")
        await eventually(lambda: spy.payloads(mute["state_topic"]) == ["OFF", "ON"])

        await call_tool(view.assistant, "get_time", {}, None)
        for text in (" ", "灯" * 400, "half \ud83d a smile"):
            await view.assistant.answer(Request(text))
        spy.wait_for(heard["state_topic"], 2)
        assert spy.payloads(heard["state_topic"]) == ["灯" * 255, "half   a smile"]
    assert heard["state_topic"] not in await retained(broker)


async def test_each_daemon_is_a_device_that_no_daemon_lists_or_controls(daemon, spy):
    async with daemon("厨房", language="zh") as one, daemon("客厅", prefix="voice") as other, daemon(None) as third:
        spy.wait_for(CONFIGS, 3)
        messages = [message for message in spy.messages if message.topic.endswith("/config")]
        assert all(re.fullmatch(r"homeassistant/device/[\w-]+/config", each.topic, re.ASCII) for each in messages)
        devices = [json.loads(message.payload) for message in messages]
        assert len({each["unique_id"] for device in devices for each in device["components"].values()}) == 12
        assert devices[0]["components"]["mute"]["name"] == "麦克风静音"

        # Its twin from another maker shows that only the origin keeps it out.
        twin = messages[2].payload.decode().replace("housecall", "other").replace("Housecall", "Other")
        spy.publish("homeassistant/device/other/config", twin)
        for view in (one, other, third):
            home = view.switchboard.home
            await eventually(lambda home=home: any("Other" in device.name for device in home.devices))
            assert not [device for device in home.devices if "Housecall" in device.name]
        for text in ("turn on housecall mute", "turn on all the switches"):
            turn = await third.assistant.answer(Request(text))
            assert not [message for message in turn.published if not message.topic.startswith(("home/", "other/"))]


async def test_it_is_announced_again_at_home_assistants_birth_and_after_a_lost_broker(daemon, spy, broker):
    async with daemon(discovery={"homeassistant": "ha"}) as view:
        for payload in ("offline", "online"):
            spy.publish("ha/status", payload)
        for _ in range(2):
            await link_of(view.switchboard).flush(30)
        await seen(spy)
        assert len(spy.payloads("ha/device/+/config")) == 2
        broker.stop()
        await eventually(lambda: not link_of(view.switchboard).connected)
        broker.start()
        await eventually(lambda: link_of(view.switchboard).connected)
        await link_of(view.switchboard).flush(30)
        assert [topic for topic in await retained(broker) if topic.startswith("ha/device/")]


async def test_off_it_takes_back_only_its_own_and_otherwise_sends_nothing(daemon, spy, broker):
    async with daemon(on=False) as view:
        await view.assistant.answer(Request("hello"))
        await link_of(view.switchboard).flush(30)
    await seen(spy)
    assert spy.payloads("homeassistant/#") == spy.payloads("housecall/rooms/+/heard") == []
    async with daemon("kitchen"), daemon("hall"):
        pass
    async with daemon("kitchen", on=False):
        left = [json.loads(data) for topic, data in (await retained(broker)).items() if topic.endswith("/config")]
    assert [device["device"]["name"] for device in left] == ["Housecall hall"]
