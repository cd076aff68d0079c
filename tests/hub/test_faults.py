"""Whatever goes wrong with Home Assistant costs a clear line, and nothing is sent late."""

import asyncio
import logging

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer
from hypothesis import given, settings
from hypothesis import strategies as st

from housecall_devices import limits
from housecall_devices.announcement import Listing
from housecall_devices.backends.hub.controls import Controls
from housecall_devices.backends.hub.domains import DOMAINS
from housecall_devices.backends.hub.entity import HubEntity
from housecall_devices.backends.hub.listings import Lister
from housecall_devices.backends.hub.registries import HubRegistries
from housecall_devices.device import Trait
from housecall_devices.switchboard import Switchboard
from tests.support.faults import Cable, frozen
from tests.support.hub import hub_backend
from tests.support.processes import eventually


def warnings(caplog):
    return [record.getMessage() for record in caplog.records if record.levelno >= logging.WARNING]


async def test_a_revoked_token_is_told_once_and_a_new_one_needs_no_restart(hub, caplog):
    caplog.set_level(logging.DEBUG)
    tokens = [await hub.token()]
    async with hub_backend(hub.url, lambda: tokens[-1]) as backend:
        board = Switchboard([backend])
        assert await board.ready()
        await hub.revoke(token=tokens[0])
        await eventually(lambda: backend.problem == "refused_login")
        assert "it is wrong, or was revoked" in board.faults["homeassistant"]
        tokens.append(hub.user_token)
        await eventually(lambda: backend.is_ready)
    assert sum("needs a valid token" in line for line in warnings(caplog)) == 1
    assert not any(token in caplog.text for token in tokens)


async def test_what_changed_while_it_was_away_is_loaded(hub, talking_to_hub):
    await hub.add(entity_id="switch.old", state="on", attributes={})
    with Cable(hub.port) as cable:
        async with talking_to_hub(homeassistant={"url": cable.address}) as say:
            with cable.cut():
                await eventually(lambda: say.house.hub.problem)
                assert await say("turn on the bed light") == "That failed. I can't reach Home Assistant."
                await hub.remove(entity_id="switch.old")
                await hub.add(entity_id="switch.new", state="on", attributes={})
            await eventually(lambda: say.house.hub.is_ready)
            assert say.home.get("hub:switch.old") is None
            assert say.home.state(say.home.get("hub:switch.new")) == {Trait.POWER: True}
    await hub.remove(entity_id="switch.new")


async def test_into_a_half_open_link_a_lamp_is_in_doubt_and_a_gate_is_not_sent(hub, talking_to_hub):
    with Cable(hub.port) as cable:
        async with talking_to_hub(homeassistant={"url": cable.address}) as say:
            say.house.switchboard._sender.wait_seconds = 0.3
            await hub.take_calls()
            with cable.unplugged():
                assert (await say("turn on the AC")).startswith("Home Assistant stopped answering")
            await eventually(lambda: say.house.hub.is_ready)
            with cable.unplugged():
                assert await say("close the front gate") == "That failed. I can't reach Home Assistant."
            await eventually(lambda: say.house.hub.is_ready)
            assert await hub.take_calls() == []


async def test_what_a_frozen_one_does_on_thawing_is_told(hub, talking_to_hub):
    await hub.call(service="light.turn_off", entity_id="light.bed_light")
    async with talking_to_hub() as say:
        told = []
        say.house.switchboard._sender.wait_seconds = 0.3
        with frozen(hub.process):
            assert (await say("turn on the bed light")).endswith("I'll tell you if it does.")
            say.assistant.online.set()
            say.assistant.watchers.append(lambda turn: told.append(turn.reply))
        await hub.call(service="light.turn_on", entity_id="light.bed_light")  # in case the reset discarded it
        await eventually(lambda: told)
        assert told == ["Home Assistant is back, and an earlier command has gone through. Turned on Bed Light."]


async def test_a_registry_of_many_megabytes_is_read_and_one_past_the_limit_is_named(hub, monkeypatch):
    await hub.add(entity_id="switch.heavy", state="on", attributes={})
    await hub.edit(entity_id="switch.heavy", options={"padding": {"text": "x" * 6 * 2**20}})
    try:
        async with hub_backend(hub.url, hub.user_token) as backend:
            assert await (board := Switchboard([backend])).ready()
            assert board.home.get("hub:switch.heavy")
        monkeypatch.setattr(limits, "HUB_BYTES", 2**20)
        async with hub_backend(hub.url, hub.user_token) as backend:
            assert not await Switchboard([backend]).ready()
            assert "a message of over 1 MiB" in backend.fault
    finally:
        await hub.remove(entity_id="switch.heavy")


@pytest.mark.parametrize(
    ("greeting", "cause"),
    [(None, "HTTP 404"), ('{"type": "hello"}', "is not Home Assistant"), ("[" * 100_000, "not its protocol")],
    ids=["no socket", "another protocol", "no JSON"],
)
async def test_another_server_is_not_given_the_token(greeting, cause):
    heard = []

    async def greet(request):
        await (socket := web.WebSocketResponse()).prepare(request)
        await socket.send_str(greeting)
        heard.extend([message.data async for message in socket])
        return socket

    (app := web.Application()).add_routes([web.get("/api/websocket", greet)] if greeting else [])
    async with TestServer(app, host="127.0.0.1") as server, hub_backend(str(server.make_url("")), "secret") as backend:
        assert not await Switchboard([backend]).ready()
        assert (backend.problem, cause in backend.fault) == ("unreachable", True)
        await asyncio.sleep(0)
    assert "secret" not in str(heard)


ATTRIBUTES = (
    *("friendly_name", "device_class", "supported_color_modes", "color_mode", "brightness", "rgb_color", "entity_id"),
    *("color_temp_kelvin", "percentage", "percentage_step", "preset_modes", "current_position", "hvac_modes"),
    *("min_temp", "max_temp", "target_temp_step", "target_temp_low", "target_temp_high", "temperature", "fan_modes"),
    *("min", "max", "step", "options", "unit_of_measurement", "volume_level", "media_title", "humidity"),
)
ODD = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text(max_size=5)
    | st.sampled_from(["hs", "heat", "low"]),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=2), inner, max_size=2),
    max_leaves=4,
)


@settings(max_examples=30)
@given(st.dictionaries(st.sampled_from(ATTRIBUTES), ODD, min_size=6), ODD, st.sampled_from([0, 2**24 - 1]) | ODD)
def test_odd_attributes_cost_at_most_what_they_tell(attributes, state, features):
    for domain in DOMAINS:
        (entity := HubEntity(f"{domain}.odd")).update(
            {"s": state, "a": attributes | {"supported_features": features}}, []
        )
        (registries := HubRegistries()).exposed_without_entry = frozenset([entity.id])
        listing, report = Lister(registries, {}).read(entity)
        assert isinstance(listing, Listing)
        assert listing.device.name.isprintable() and report.keys() <= listing.device.abilities.keys()
        assert not any(isinstance(value, list | dict) or value != value for value in report.values())
        if listing.device.can_set(Trait.TARGET):
            DOMAINS[domain][1](controls := Controls(entity, registries, {Trait.TARGET: 20}))
            assert controls.calls()
