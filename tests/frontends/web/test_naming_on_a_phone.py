"""Giving devices names and rooms on the page."""

import json
import re

import pytest
from playwright.async_api import expect

from tests.frontends.web.browsing import PHONE, button, go_to, opened, tap
from tests.frontends.web.hosting import hosted
from tests.support.switchboard import feature, zigbee_light, zigbee_node, zigbee_switch

pytestmark = pytest.mark.asyncio(loop_scope="module")
HEX = "0x00158d0001a2b3c4"


def announce(spy, *nodes):
    spy.publish("zigbee2mqtt/bridge/devices", json.dumps(nodes), retain=True)


def room_card(page, name):
    return page.locator(".room").filter(has=page.get_by_role("heading", name=name, exact=True))


async def test_a_plug_is_named_once_for_its_sensors_too_and_a_refused_save_says_why(browser, broker, spy):
    meters = (feature("numeric", name, access=1, unit=unit) for name, unit in (("power", "W"), ("energy", "kWh")))
    announce(spy, zigbee_node(HEX, HEX, zigbee_switch(), *meters))
    async with hosted(broker=broker.address) as host, opened(browser, host.link, **PHONE) as page:
        await expect(button(page, "Name it")).to_have_count(1)
        await tap(button(page, "Name it"))
        name, room = page.get_by_role("textbox", name="Name", exact=True), page.get_by_role("combobox", name="Room")
        for given, why in (((HEX, ""), "needs a name"), ((" ", ""), "one letter"), (("Freezer", "all"), "whole home")):
            await name.fill(given[0])
            await room.fill(given[1])
            await tap(button(page, "Save"))
            await expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text(why)
        await room.fill("")
        await tap(button(page, "Save"))
        await expect(page.locator("#toast")).to_have_text("Saved. It still needs a room.")
        await tap(button(page, "Name it: Freezer"))
        await room.fill("Den")
        await tap(button(page, "Save"))
        await expect(room_card(page, "Den").locator(".name")).to_have_text(
            ["Freezer", "Freezer energy", "Freezer power"]
        )
        await expect(page.locator("#unnamed")).to_be_hidden()


@pytest.mark.parametrize(
    ("language", "name", "room", "name_it", "save"),
    [("en", "leo_room_lamp", "Leo Room", "Name it", "Save"), ("zh", "奶奶房间灯", "奶奶房间", "起名", "保存")],
)
async def test_a_room_that_begins_a_name_is_offered(browser, broker, spy, language, name, room, name_it, save):
    announce(spy, zigbee_node("0x1", name, zigbee_light()))
    async with hosted(broker=broker.address, language=language) as host, opened(browser, host.link, **PHONE) as page:
        await tap(button(page, name_it))
        await expect(page.get_by_role("combobox")).to_have_value(room)
        await tap(button(page, save))
        await expect(room_card(page, room).locator(".device")).to_have_count(1)


async def test_a_switch_is_marked_as_a_light_and_unmarked(browser, broker, spy):
    announce(spy, zigbee_node("0x1", "Kitchen Relay", zigbee_switch()))
    async with hosted(broker=broker.address) as host, opened(browser, host.link, **PHONE) as page:
        device = page.locator(".device", has_text="Relay")
        tick = page.get_by_role("checkbox", name="It switches a light")

        async def mark(was_light, kind):
            await tap(button(page, "Change name or room"))
            await expect(tick).to_be_checked(checked=was_light)
            await tap(tick)
            await tap(button(page, "Save"))
            await expect(device).to_have_attribute("data-kind", kind)

        await tap(button(page, re.compile("^Kitchen Relay")))
        await mark(False, "light")
        await go_to(page, "More")
        for action, kind in (("Remove: Light", "switch"), ("Undo removing: Light", "light")):
            await tap(button(page, action))
            await expect(device).to_have_attribute("data-kind", kind)
        await go_to(page, "Home")
        await mark(True, "switch")
