"""The page in a real browser, which finds things as a screen reader does: by role and name."""

import json
import re

import pytest
from playwright.async_api import expect

from housecall.conversation.turn import Spoken
from housecall_devices.device import Ability, Device, Kind, Trait
from tests.frontends.web.browsing import button, opened, type_in
from tests.frontends.web.hosting import hosted, until
from tests.support.houses import HOME

pytestmark = pytest.mark.asyncio(loop_scope="module")
MARKUP = "<img src=x onerror=alert(1)>"


async def test_every_sort_of_control_works_its_device_and_unlocking_asks(browser):
    async with hosted(demo=True) as host, opened(browser, host.link) as page:
        switch = page.get_by_role("switch", name="Floor Lamp")
        await switch.press("Space")
        await expect(switch).to_be_checked()
        await host.say("turn off the floor lamp")
        await expect(switch).not_to_be_checked()
        await expect(switch).to_be_focused()

        await button(page, re.compile("^Floor Lamp")).press("Enter")
        await page.get_by_role("slider", name="Brightness").fill("35")
        await until(lambda: host.state_of("Floor Lamp").get(Trait.BRIGHTNESS) == pytest.approx(35, abs=1))
        await button(page, "blue").press("Enter")
        await expect(button(page, "blue")).to_have_attribute("aria-pressed", "true")
        await button(page, re.compile("^Thermostat")).press("Enter")
        await button(page, "cooling").press("Enter")
        await until(lambda: host.state_of("Thermostat")[Trait.MODE] == "cool")

        for key, told in (("Enter", "Okay, I won't."), ("Escape", "Okay, I won't."), ("yes", "Unlocked Front Door.")):
            assert host.state_of("Front Door")[Trait.LOCKED]
            await button(page, "Unlock: Front Door").press("Enter")
            await expect(dialog := page.get_by_role("dialog", name="Shall I unlock Front Door?")).to_be_visible()
            await (button(dialog, "Yes").click() if key == "yes" else page.keyboard.press(key))
            await expect(page.locator(".busy")).to_have_count(0)
            await expect(page.locator("#toast")).to_have_text(told)
            await expect(button(page, "Unlock: Front Door")).to_be_focused()
        assert not host.state_of("Front Door")[Trait.LOCKED]


async def test_sentences_are_explained_and_misses_mended_in_two_clicks(browser, broker, obedient):
    async with hosted(HOME, broker=broker.address) as host, opened(browser, host.link) as page:
        await type_in(page, "turn off the pantry light")
        turn = page.locator(".turn").first
        await turn.locator("summary").click()
        for text in ("turn_off_light(", 'home/pantry/set {"state": "OFF"}', "Pantry light: done", "Devices "):
            await expect(turn.locator(".facts")).to_contain_text(text)
        await expect(turn.locator(".bar [data-stage=devices]")).to_be_visible()
        await type_in(page, "turn it back on", "Dry run")
        await expect(page.locator("#answer")).to_contain_text("I would turn on Pantry light.")
        assert len(obedient.commands()) == 1

        await host.say("turn off the disco ball", spoken=Spoken(("turn off the disco hall",), 20, {}, bytes))
        await expect(turn).to_contain_text("disco hall")
        await button(turn, "Add an alias").click()
        await button(page.get_by_role("dialog"), "Attic light").click()
        await expect(page.locator("#learned")).to_contain_text("Alias of Attic light")
        await host.say("turn off the disco ball")
        assert obedient.commands("attic") == ['{"state": "OFF"}']

        await host.say("snacks are over")
        await expect(turn).to_contain_text("snacks are over")
        await button(turn, "Add a phrase").click()
        await button(page.get_by_role("dialog"), "Turn off Pantry light").click()
        await expect(page.locator("#toast")).to_contain_text("I would turn off Pantry light.")
        await host.say("snacks are over")
        assert obedient.commands("pantry") == ['{"state": "OFF"}'] * 2

        await host.say("set a timer for ten minutes")
        await expect(page.locator("#schedules")).to_contain_text(re.compile(r"0\d:\d\d left"))
        for name in ("Timer", "snacks are over", "disco ball"):
            await button(page, f"Remove: {name}").press("Enter")
            await expect(button(page, f"Remove: {name}")).to_have_count(0)
        await expect(button(page, "Undo removing: disco ball")).to_be_focused()
        assert (await host.say("snacks are over")).calls == []
        assert (await host.assistant.services["schedules"]({}))["schedules"] == []


async def test_a_nameless_light_is_blinked_and_named_and_names_stay_text(browser, broker, obedient):
    home = HOME.replace("Attic light", "0x00158d0001a2b3c4").replace('"Freezer"', json.dumps(MARKUP))
    async with hosted(home, broker=broker.address) as host, opened(browser, host.link) as page:
        await host.say(f"turn on the {MARKUP}")
        host.faults["speaker"] = MARKUP
        for part in ("#rooms", "#turns", "#health"):
            await expect(page.locator(part)).to_contain_text(MARKUP)
        await expect(page.locator("main img")).to_have_count(0)

        await button(page, "Name it: 0x00158d").click()
        await button(page, "Blink it").click()
        await until(lambda: len(obedient.commands("attic")) >= 2)
        await page.get_by_role("textbox", name="Name", exact=True).fill("Lantern")
        await page.get_by_role("combobox", name="Room").fill("Porch")
        await page.keyboard.press("Enter")
        await expect(page.locator(".room", has_text="Porch")).to_contain_text("Lantern")
        await expect(page.locator("#unnamed")).to_be_hidden()


async def test_a_thousand_devices_the_microphone_and_a_restart(browser, broker):
    async with hosted(broker=broker.address) as host:
        for number in range(1000):
            abilities = {Trait.POWER: Ability(reported=True)}
            host.home.put(Device(f"d{number}", f"Lamp {number}", Kind.LIGHT, abilities, f"Room {number % 40}"))
        async with opened(browser, host.link) as page:
            await expect(page.get_by_role("heading", name=re.compile(r"^Room \d"))).to_have_count(40)
            await expect(page.locator(".device")).to_have_count(0)
            await page.get_by_role("searchbox", name="Find a device").fill("lamp 987")
            await (switch := page.get_by_role("switch")).focus()
            host.view.voice.level = 0.6
            await expect(page.get_by_role("meter")).to_have_attribute("aria-valuenow", "60")

            await host.stop()
            await expect(page.locator("#link")).to_contain_text("cannot be reached")
            host.home.record("d987", {Trait.POWER: True})
            await host.start()
            await expect(switch).to_be_checked()
            await expect(switch).to_be_focused()
            await expect(page.locator("#link")).to_be_empty()

            await button(page, "Mute the microphone").click()
            await expect(page.locator("#doing")).to_have_text("Muted")
            assert host.view.mute.is_muted


async def test_on_a_phone_in_chinese_with_a_token(browser, monkeypatch):
    monkeypatch.setenv("HOUSECALL_WEB_TOKEN", token := "a+b/c&d=0123456789abcdef")
    phone = {"viewport": {"width": 340, "height": 700}, "has_touch": True, "is_mobile": True, "color_scheme": "dark"}
    async with hosted(demo=True, language="zh") as host, opened(browser, f"{host.url}/#token=wrong", **phone) as page:
        await expect(page.get_by_role("alert")).to_have_text("令牌不对。")
        await page.get_by_label("令牌").fill(host.link)
        await button(page, "进入").tap()
        await button(page, "开锁：前门").tap()
        await button(page.get_by_role("dialog"), "是").tap()
        await until(lambda: host.state_of("前门")[Trait.LOCKED] is False)

        await page.evaluate("localStorage.clear()")
        await page.reload()
        await page.goto(f"{host.url}/#token={token}")
        await expect(page.locator("#rooms")).to_be_visible()
        assert page.url == f"{host.url}/"
        await page.reload()
        for tab, part in (("最近", "#turns"), ("更多", "#health"), ("家", "#rooms")):
            await button(page.get_by_role("navigation"), tab).tap()
            await expect(page.locator(part)).to_be_visible()
            assert await page.evaluate("document.documentElement.scrollWidth") == 340
