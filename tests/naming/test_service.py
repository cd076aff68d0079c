"""The service `names`, on a real broker."""

import asyncio
import json
from contextlib import asynccontextmanager

import pytest

from housecall import paths
from housecall.app.assembly import lone_assistant
from housecall.app.evaluation import open_case_runner
from housecall.app.house import open_switchboard
from housecall.calls.call import Call
from housecall.conversation.turn import Request
from housecall.errors import HousecallError
from housecall.naming import blinking
from housecall.naming.suggestions import offered_room
from housecall.settings.root import Settings
from housecall_devices.device import Device, Kind
from housecall_devices.naming import tidy
from tests.support.processes import eventually
from tests.support.switchboard import feature, zigbee_group, zigbee_light, zigbee_node, zigbee_switch

HEX = "0x00158d0001a2b3c4"
NODES = {HEX: HEX, "0x2": "Kitchen Spots", "0x3": "Kitchen Pendant", "0x4": "Office Desk Lamp", "0x5": "Twinkle"}
QUIET = {"audio": False, "model": {"enabled": False}, "chat": {"enabled": False}}


@pytest.fixture
def settings(broker, spy, monkeypatch):
    """Zigbee lights that obey."""

    def obey(client, _data, message):
        spy.messages.append(message)
        client.publish(message.topic.removesuffix("/set"), message.payload, retain=True)

    monkeypatch.setattr(blinking, "BEAT_S", 0.01)
    nodes = [zigbee_node(address, name, zigbee_light()) for address, name in NODES.items()]
    nodes.append(zigbee_node("0x6", "Relay", zigbee_switch()))
    spy.publish("zigbee2mqtt/bridge/devices", json.dumps(nodes), retain=True)
    spy.publish("zigbee2mqtt/bridge/groups", json.dumps([zigbee_group(1, "Pair", "0x2", "0x5")]), retain=True)
    spy.client.message_callback_add("zigbee2mqtt/+/set", obey)
    return Settings.model_validate(QUIET | {"broker": broker.address})


class Household:
    def __init__(self, assistant):
        self.assistant, self.names = assistant, assistant.services["names"]
        self.home = self.names.__self__._home

    def id(self, name):
        return next(device.id for device in self.home.devices if device.name == name)

    async def give(self, called, **options):
        return await self.names({"device": self.id(called)} | options)

    async def topics(self, text):
        return [message.topic for message in (await self.assistant.answer(Request(text))).published]


@asynccontextmanager
async def household(settings, **changes):
    async with lone_assistant(Settings.model_validate(settings.model_dump(exclude_unset=True) | changes)) as assistant:
        yield Household(assistant)


def stored():
    return paths.state_folder() / "names.json"


async def test_a_name_and_a_room_work_at_once_and_in_every_later_command(settings):
    async with household(settings) as house:
        unnamed = (await house.names({"list": True}))["unnamed"]
        assert {one["name"]: one["can_blink"] for one in unnamed} == {HEX: True, "Twinkle": True, "Relay": False}
        assert await house.topics("turn on the moon") == []
        listed = await house.give(HEX, name="  Moon ", room="Den")
        assert listed["devices"] == [
            {"id": house.id("Moon"), "name": "Moon", "room": "Den", "aliases": [], "light": False}
        ]
        assert {one["name"] for one in listed["unnamed"]} == {"Twinkle", "Relay"}
        assert await house.topics("turn on the moon") == [f"zigbee2mqtt/{HEX}/set"]
        assert await house.topics("turn off the den lights") == [f"zigbee2mqtt/{HEX}/set"]
        assert {"Moon", "Den"} <= set(house.assistant.vocabulary())
    async with open_switchboard(settings) as switchboard:
        assert ("Moon", "Den") in [(device.name, device.room) for device in switchboard.home.devices]
    async with open_case_runner(settings) as case_runner:
        assert "Moon" in [device.name for device in case_runner.home.devices]


async def test_aliases_add_up_and_are_forgotten_singly_or_with_the_rest(settings):
    async with household(settings) as house:
        for alias in ("stars", "星星", "Stars"):
            listed = await house.give("Twinkle", alias=alias, room="kitchen")
        (given,) = listed["devices"]
        assert (given["room"], given["aliases"]) == ("Kitchen", ["stars", "星星"])
        assert await house.topics("turn on the stars") == ["zigbee2mqtt/Twinkle/set"]
        assert (await house.names({"forget": given["id"], "alias": "STARS"}))["devices"][0]["aliases"] == ["星星"]
        assert await house.topics("turn on the stars") == []
        assert (await house.names({"forget": given["id"]}))["devices"] == []
        assert house.home.get(given["id"]).room is None
        with pytest.raises(HousecallError, match="not given here"):
            await house.names({"forget": given["id"]})


async def test_what_cannot_be_said_or_would_hide_other_devices_is_refused(settings):
    refused = [
        ({"alias": " ?! "}, "at least one letter"),
        ({}, "at least one letter"),
        ({"alias": "a" * 61}, "too long"),
        ({"name": "red\x1b[31m"}, "plain text"),
        ({"name": 7}, "plain text"),
        ({"room": "All"}, "whole home"),
        ({"alias": "kitchen-pendant"}, "already means Kitchen Pendant"),
        ({"name": "TWINKLE"}, "already means Twinkle"),
        ({"alias": "kitchen lights"}, '"turn off the Kitchen lights"'),
        ({"alias": "office light"}, '"turn off the Office light"'),
        ({"alias": "Office Desk Lamp"}, "would change"),
        ({"alias": "everything"}, '"turn off everything"'),
    ]
    async with household(settings) as house:
        for options, reason in refused:
            with pytest.raises(HousecallError, match=reason):
                await house.give("Kitchen Spots", **options)
        with pytest.raises(HousecallError, match="every light in that room"):
            await house.give("Pair", name="Office lights")
        with pytest.raises(HousecallError, match="no such device"):
            await house.names({"device": "*", "name": "Moon"})
    assert not stored().exists()


@pytest.mark.parametrize("alias", ["the", "turn on"])
async def test_words_of_a_command_are_refused_as_an_alias_or_take_over_nothing(settings, alias):
    async with household(settings) as house:
        try:
            await house.give("Kitchen Spots", alias=alias)
        except HousecallError as error:
            assert "would change" in str(error)
        assert await house.topics("turn on the kitchen pendant") == ["zigbee2mqtt/Kitchen Pendant/set"]
        assert await house.topics("turn on the relay") == ["zigbee2mqtt/Relay/set"]


async def test_rooms_tell_the_same_name_apart(settings):
    async with household(settings) as house:
        await house.give("Kitchen Spots", name="Kitchen Light")
        await house.give("Kitchen Pendant", name="Lamp")
        await house.give("Twinkle", name="Lamp", room="Den")
        assert await house.topics("turn on the den lamp") == ["zigbee2mqtt/Twinkle/set"]
        with pytest.raises(HousecallError, match="Den already has"):
            await house.names({"device": house.id("Lamp"), "room": "den"})


async def test_in_chinese(settings):
    async with household(settings, language="zh") as house:
        await house.give("Twinkle", name="星星灯", room="卧室")
        await house.give(HEX, name="卧室灯", room="卧室")
        assert await house.topics("打开星星灯") == ["zigbee2mqtt/Twinkle/set"]
        with pytest.raises(HousecallError, match="会改变"):
            await house.give("Kitchen Spots", alias="卧室的灯")


async def test_a_garage_door_still_asks_under_another_name(settings):
    async with household(settings, overrides=[{"match": "Relay", "name": "Garage door"}]) as house:
        await house.give("Garage door", name="Sesame")
        turn = await house.assistant.answer(Request("turn on sesame"))
    assert (turn.published, turn.expects_answer) == ([], True)


@pytest.mark.parametrize("text", ['{"version": 3, "devices": {}}', '{"version": 1, "dev'])
async def test_a_later_or_damaged_file_is_left_alone(settings, text):
    stored().parent.mkdir(parents=True)
    stored().write_text(text)
    async with household(settings) as house:
        with pytest.raises(HousecallError, match=r"not saved.*Move it away"):
            await house.give(HEX, name="Moon")
        assert stored().read_text() == text
        stored().unlink()
        await house.give(HEX, name="Moon")


async def test_the_demo_keeps_its_names_apart(settings):
    async with household(settings, demo=True) as house:
        await house.give("Floor Lamp", alias="moon")
    assert not stored().exists()
    async with household(settings, demo=True) as house:
        assert await house.topics("turn on the moon") == ["demo/floor_lamp/set"]


@pytest.mark.parametrize(("was", "other"), [("ON", "OFF"), ("OFF", "ON")])
async def test_a_blink_puts_the_state_back_even_when_two_overlap(settings, spy, was, other):
    spy.publish("zigbee2mqtt/Twinkle", json.dumps({"state": was, "brightness": 40}), retain=True)
    async with household(settings) as house:
        await asyncio.gather(*(house.names({"blink": house.id("Twinkle")}) for _ in range(2)))
    spy.wait_for("zigbee2mqtt/+/set", 8)
    assert list(map(json.loads, spy.payloads("zigbee2mqtt/+/set"))) == [{"state": other}, {"state": was}] * 4


async def test_a_blink_that_is_cut_short_puts_the_state_back(settings, spy, monkeypatch):
    monkeypatch.setattr(blinking, "BEAT_S", 60)
    spy.publish("zigbee2mqtt/Twinkle", json.dumps({"state": "OFF", "brightness": 40}), retain=True)
    async with household(settings) as house:
        blink = asyncio.create_task(house.names({"blink": house.id("Twinkle")}))
        await eventually(lambda: spy.payloads("zigbee2mqtt/+/set"))
        blink.cancel()
        await asyncio.wait([blink])
    assert json.loads(spy.wait_for("zigbee2mqtt/+/set", 2)) == {"state": "OFF"}


async def test_only_a_light_that_is_there_and_needs_no_yes_is_blinked(settings, spy):
    spy.publish("zigbee2mqtt/Kitchen Spots/availability", "offline", retain=True)
    async with household(settings, overrides=[{"match": "Twinkle", "confirm": True}]) as house:
        for name, reason in (("Relay", "not a light"), ("Twinkle", "not a light"), ("Kitchen Spots", "be reached")):
            with pytest.raises(HousecallError, match=reason):
                await house.names({"blink": house.id(name)})
    assert spy.payloads("zigbee2mqtt/+/set") == []


async def test_what_the_guard_would_ask_about_is_not_blinked(settings, spy):
    overrides = [{"match": "Twinkle", "device_class": "gas"}]
    async with household(settings, overrides=overrides) as house:
        for name in ("Twinkle", "Pair"):  # Twinkle is one of the pair
            with pytest.raises(HousecallError, match="not a light"):
                await house.names({"blink": house.id(name)})
    assert spy.payloads("zigbee2mqtt/+/set") == []


async def test_phrases_and_routines_survive_a_new_name(settings):
    routine = {"phrases": ["party time"], "steps": ["turn on twinkle"]}
    async with household(settings, routines=[routine]) as house:
        await house.assistant.dialogue.decider.learned.learn(
            "wibble wobble", [Call("turn_off_light", {"device": "Twinkle"})]
        )
        assert (await house.give("Twinkle", name="Moon"))["devices"][0]["aliases"] == ["Twinkle"]
        for text in ("wibble wobble", "party time"):
            assert await house.topics(text) == ["zigbee2mqtt/Twinkle/set"]
        assert (await house.give("Moon", name="Twinkle"))["devices"][0]["aliases"] == ["Moon"]


async def test_an_old_name_that_would_mislead_is_not_kept(settings):
    async with household(settings, overrides=[{"match": "Twinkle", "name": "Lamp"}]) as house:
        await house.give("Lamp", name="Moon")  # there is the Office Desk Lamp too
        listed = await house.give("Kitchen Spots", name="Den Spots", room="Den")
    assert [given["aliases"] for given in listed["devices"]] == [[], []]


def announce(spy, *nodes):
    spy.publish("zigbee2mqtt/bridge/devices", json.dumps(nodes), retain=True)


def plug(address, name):
    meters = (feature("numeric", name, access=1, unit=unit) for name, unit in (("power", "W"), ("energy", "kWh")))
    return zigbee_node(address, name, zigbee_switch(), *meters)


async def test_a_plugs_sensors_take_its_name_and_room_and_are_not_asked_about(settings, spy):
    def placed():
        return {device.name: device.room for device in house.home.devices if device.source == "zigbee2mqtt"}

    announce(spy, plug(HEX, HEX))
    async with household(settings) as house:
        assert [one["name"] for one in (await house.names({"list": True}))["unnamed"]] == [HEX]
        assert (await house.give(HEX, name="Freezer", room="Den"))["unnamed"] == []
        assert placed() == {"Freezer": "Den", "Freezer power": "Den", "Freezer energy": "Den"}
        await house.give("Freezer energy", name="Meter", room="Loft")
        await house.give("Freezer", room="Shed")
        assert placed() == {"Freezer": "Shed", "Freezer power": "Shed", "Meter": "Loft"}


@pytest.mark.parametrize(
    ("name", "room"),
    [
        ("leo_room_lamp", "Leo Room"),
        ("Leo's room lamp", "Leo's Room"),
        ("LeoRoomLamp", "Leo Room"),
        ("reading-nook-light", "Reading Nook"),
        ("奶奶房间灯", "奶奶房间"),
        ("琴房台灯", "琴房"),
        ("mushroom lamp", None),
        ("room lamp", None),
        ("小米室外灯", None),
        ("a1b2c3d4 room lamp", None),
    ],
)
def test_a_room_that_begins_a_name_is_offered(name, room):
    assert offered_room(Device("id", tidy(name), Kind.LIGHT, {})) == room


async def test_a_switch_that_is_marked_as_a_light_is_one_of_the_lights(settings, spy):
    announce(spy, zigbee_node("0x6", "Relay", zigbee_switch()))
    async with household(settings, area="Den") as house:
        assert [one["name"] for one in (await house.give("Relay", room="Den"))["switches"]] == ["Relay"]
        assert await house.topics("turn on the lights") == []
        assert (await house.give("Relay", light=True))["switches"] == []
    async with household(settings, area="Den") as house:
        assert await house.topics("turn on the lights") == ["zigbee2mqtt/Relay/set"]
        await house.give("Relay", light=False)
        assert house.home.get(house.id("Relay")).kind is Kind.SWITCH


async def test_what_asks_first_or_is_no_switch_cannot_be_a_light(settings, spy):
    announce(spy, zigbee_node("0x1", "Garage door", zigbee_switch()), plug("0x2", "Plug"))
    async with household(settings) as house:
        ids = [house.id("Garage door"), house.id("Plug power"), "gone", house.id("Plug")]
        listed = await house.names({"devices": ids, "light": True})
        for why, words in zip(listed["refused"].values(), ("asks before", "not a switch", "no such"), strict=True):
            assert words in why
        assert [given["id"] for given in listed["devices"]] == ids[-1:]
        await house.give("Plug", name="Gate")
        assert (house.home.get(ids[-1]).kind, house.home.get(ids[-1]).device_class) == (Kind.SWITCH, "gate")
