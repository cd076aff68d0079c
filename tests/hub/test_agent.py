"""Housecall as the conversation agent of a real Home Assistant, through its own Wyoming integration."""

import asyncio
from contextlib import asynccontextmanager

import pytest

from housecall.errors import HousecallError
from housecall.settings.homeassistant import AgentSettings
from housecall.settings.loading import load_settings
from housecall.wyoming_connection import WyomingConnection, WyomingFault
from tests.support.processes import eventually, free_port, is_listening


@pytest.fixture
def serving(hub, talking_to_hub):
    @asynccontextmanager
    async def serve(allow="127.0.0.1"):
        agent = {"port": (port := free_port()), "allow": allow}
        async with talking_to_hub(area="Den", homeassistant={"url": hub.url, "agent": agent}):
            await eventually(lambda: is_listening(port))
            yield port

    return serve


async def test_it_answers_in_the_satellites_room_and_a_yes_counts_only_in_its_own_conversation(hub, serving):
    await hub.edit(entity_id="light.living_room_rgbww_lights", area="Den")
    await hub.edit(entity_id="light.entrance_color_white_lights", area="Scullery")
    await hub.call(service="cover.close_cover", entity_id="cover.garage_door")
    satellite, other = [await hub.device(name=name, area="Scullery") for name in ("one", "other")]
    async with serving() as port:
        agent = await hub.add_agent(port=port)

        async def say(text, conversation_id=None, device_id=satellite):
            await hub.take_calls()
            said = await hub.converse(agent_id=agent, text=text, conversation_id=conversation_id, device_id=device_id)
            worked = [entity_id for _, data in await hub.take_calls() for entity_id in data["entity_id"]]
            return said | {"text": said["response"]["speech"]["plain"]["speech"], "worked": worked}

        said = await say("turn off the light")
        assert (said["worked"], said["continue_conversation"]) == (["light.entrance_color_white_lights"], False)
        assert (await say("turn off the light", device_id=None))["worked"] == []  # a phone is not in the den
        assert (await say("turn on the disco ball"))["response"]["response_type"] == "error"
        asked = await say("open the garage door")
        assert (asked["text"], asked["continue_conversation"]) == ("Shall I open Garage Door?", True)
        assert (await say("yes"))["worked"] == []
        assert (await say("yes", asked["conversation_id"], other))["worked"] == []
        assert (await say("yes", asked["conversation_id"]))["worked"] == ["cover.garage_door"]


async def test_an_address_that_is_not_listed_gets_nothing(hub, serving, caplog):
    async with serving(allow="127.0.0.2") as port, WyomingConnection.opened("127.0.0.1", port) as connection:
        await hub.take_calls()
        with pytest.raises(WyomingFault):
            await connection.write("transcript", text="turn on the bed light")
            await connection.read()
        assert await hub.take_calls() == []
    assert caplog.text.count("Refused 127.0.0.1") == 1


async def test_bad_requests_are_answered_or_dropped_and_it_goes_on(serving):
    async with serving() as port:
        for junk in (b"GET / HTTP/1.1\r\n\r\n", b'{"type": "transcript", "data_length": 99999999}\n'):
            reader, writer = await asyncio.open_connection("127.0.0.1", port)
            writer.write(junk)
            assert await reader.read() == b""
            writer.close()
        for data in ({}, {"text": 7}, {"text": "x" * 100_000, "context": {"device_id": [], "conversation_id": 1}}):
            async with WyomingConnection.opened("127.0.0.1", port) as connection:
                await connection.write("transcript", **data)
                assert (await connection.read()).type == "not-handled"


@pytest.mark.parametrize("agent", [{}, {"allow": []}, {"allow": "0.0.0.0/0"}, {"allow": ["homeassistant.local"]}])
def test_it_is_off_by_default_and_needs_a_list_of_addresses(agent):
    assert load_settings().homeassistant.agent.port is None
    with pytest.raises(HousecallError, match=r"homeassistant\.agent"):
        load_settings(flags={"homeassistant": {"agent": {"port": 10800} | agent}})


@pytest.mark.parametrize(
    ("allow", "hosts"),
    [(["127.0.0.2"], ["127.0.0.1"]), (["::1", "127.0.0.1"], ["127.0.0.1", "::1"]), (["::1", "192.168.1.10"], None)],
)
def test_it_stays_on_loopback_if_nothing_else_is_listed(allow, hosts):
    assert AgentSettings(port=10800, allow=allow).listening_hosts == hosts
