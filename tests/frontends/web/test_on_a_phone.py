"""The page at a phone's size, worked by touch."""

import re
import signal

import pytest
from playwright.async_api import expect

from housecall.conversation import session
from housecall_devices.device import Trait
from tests.frontends.web.browsing import PHONE, button, go_to, middle_of, opened, tap
from tests.frontends.web.hosting import hosted, until
from tests.support.daemon import housecall, run_daemon
from tests.support.houses import HOME
from tests.support.processes import free_port

pytestmark = pytest.mark.asyncio(loop_scope="module")
EXPIRED = "That question is no longer open, so nothing was done."
SETTLED = "new Promise((then) => setTimeout(then, 500))"  # timers keep their order, so a slider's has run by then


def turns_of(host):
    host.assistant.watchers.append((turns := []).append)
    return turns


async def scroll_to(element, y):
    await element.evaluate("(it, y) => scrollBy(0, it.getBoundingClientRect().top + it.offsetHeight / 2 - y)", y)
    return await middle_of(element)


async def schedules_of(host):
    return (await host.assistant.services["schedules"]({}))["schedules"]


async def test_a_second_tap_on_unlock_never_lands_on_yes(browser):
    async with hosted(demo=True) as host, opened(browser, host.link, **PHONE) as page:
        finger, unlock, dialog = page.finger, button(page, "Unlock: Front Door"), page.get_by_role("dialog")
        await unlock.wait_for()
        await page.locator("main").evaluate("it => it.style.paddingBlock = '100vh'")  # as in a larger home
        for y in (110, 360, 380, 590):  # level with each place of Yes, and on each side of the middle
            await finger.tap(point := await scroll_to(unlock, y))
            await expect(button(dialog, "Yes")).to_be_enabled()
            box = await dialog.bounding_box()
            assert not box["y"] < point[1] < box["y"] + box["height"]
            await finger.tap(point, after_s=0.15)
            await finger.tap(point)
            await finger.tap(await middle_of(button(dialog, "No")))
            await expect(page.locator("dialog, .busy")).to_have_count(0)
            assert host.state_of("Front Door")[Trait.LOCKED]


async def test_a_double_click_opens_one_question_and_its_yes_counts(browser):
    async with hosted(demo=True) as host, opened(browser, host.link, **PHONE) as page:
        turns = turns_of(host)
        await button(page, "Unlock: Front Door").evaluate("it => (it.click(), it.click())")  # both before any answer
        await tap(button(page, "Yes"))
        await expect(page.locator("#toast")).to_have_text("Unlocked Front Door.")
        await expect(page.locator("dialog")).to_have_count(0)
        assert [turn.expects_answer for turn in turns] == [True, False]


async def test_a_question_goes_once_it_cannot_be_answered(browser, broker, obedient, monkeypatch):
    async with hosted(HOME, broker=broker.address) as host, opened(browser, host.link, **PHONE) as page:
        with monkeypatch.context() as briefly:
            briefly.setattr(session, "YES_WITHIN_S", 0.2)
            await tap(button(page, "Unlock: Side door"))
            await expect(page.locator("#toast")).to_have_text(EXPIRED)
            await expect(page.locator("dialog, .busy")).to_have_count(0)
            await page.locator("#sentence").fill("unlock the side door")
            await tap(button(page, "Send"))
            await expect(page.locator("#answer")).to_contain_text(EXPIRED)
        await tap(button(page, "Unlock: Side door"))
        await expect(page.get_by_role("dialog")).to_be_visible()
        await host.stop()
        await expect(page.locator("#link")).to_contain_text("cannot be reached")
        await expect(page.locator("dialog")).to_have_count(0, timeout=10_000)  # long before it would expire
    assert obedient.commands() == []


async def test_a_scroll_that_begins_on_a_slider_sends_nothing_but_a_drag_or_a_tap_does(browser):
    async with hosted(demo=True) as host, opened(browser, host.link, **PHONE) as page:
        turns, finger, slider = turns_of(host), page.finger, page.get_by_role("slider", name="Set to")
        await tap(button(page, re.compile("^Thermostat")))
        before = await slider.input_value()
        finger.catch_up()
        x, y = await scroll_to(slider, 300)
        await slider.evaluate("() => new Promise(requestAnimationFrame)")
        await finger.tap((x + 120, y), after_s=0.01)  # which stops a page that is still rolling
        await page.evaluate(SETTLED)
        await expect(slider).to_have_value(before)
        for right, down in ((0, -120), (0, 120), (-40, 120)):
            x, y = await scroll_to(slider, 400)
            await finger.drag((x + 120, y), right, down)
            assert (await middle_of(slider))[1] != y
            await page.evaluate(SETTLED)
            await expect(slider).to_have_value(before)
        await finger.drag(await scroll_to(slider, 400), right=100)
        await until(lambda: turns)
        assert turns[0].calls[0].arguments["temperature"] == host.state_of("Thermostat")[Trait.TARGET]
        assert 27 < host.state_of("Thermostat")[Trait.TARGET] < 32
        await finger.tap((x - 100, (await middle_of(slider))[1]))
        await until(lambda: host.state_of("Thermostat")[Trait.TARGET] < 20)
        assert len(turns) == 2


async def test_a_double_tap_on_a_cross_removes_one_row_which_says_so_and_can_be_undone(browser, broker):
    async with hosted(HOME, broker=broker.address) as host, opened(browser, host.link, **PHONE) as page:
        for text in ("set a pasta timer for ten minutes", "set an egg timer for an hour"):
            await host.say(text)
        await go_to(page, "More")
        finger, due = page.finger, [one["next"] for one in await schedules_of(host)]
        await expect(button(page, "Remove: egg")).to_be_visible()
        await finger.tap(point := await middle_of(button(page, "Remove: pasta")))
        await expect(page.locator("#schedules li").first).to_contain_text("Removed: pasta")
        await finger.tap(point, after_s=0.15)
        await finger.tap(point)
        await finger.tap(await middle_of(button(page, "Undo removing: pasta")))
        await expect(button(page, "Remove: pasta")).to_be_visible()
        assert [one["next"] for one in await schedules_of(host)] == due


async def test_a_phrase_an_alias_and_a_name_come_back_too(browser, broker, obedient):
    async with hosted(HOME, broker=broker.address) as host, opened(browser, host.link, **PHONE) as page:
        names, learned = host.assistant.services["names"], host.assistant.dialogue.decider.learned
        await learned.learn("snacks are over", (await host.say("turn off the pantry light")).calls)
        given = {"device": host.id_of("Attic light"), "name": "Lantern", "room": "Porch", "alias": "disco ball"}
        before = (await names(given))["devices"], [*learned.all]
        await host.say("is the lantern on")
        await go_to(page, "More")
        for name in ("snacks are over", "disco ball", "Lantern · Porch"):
            await tap(button(page, f"Remove: {name}"))
            await expect(page.locator("#learned")).to_contain_text(f"Removed: {name}")
            assert ((await names({"list": True}))["devices"], learned.all) != before
            await tap(button(page, f"Undo removing: {name}"))
            await expect(button(page, f"Remove: {name}")).to_be_visible()
        (now,), (was,) = (await names({"list": True}))["devices"], before[0]
        assert (now["name"], now["room"], {*now["aliases"]}) == ("Lantern", "Porch", {*was["aliases"]})
        assert learned.all == before[1]


async def test_removing_an_end_that_switches_off_asks_first(browser, broker, obedient):
    async with hosted(HOME, broker=broker.address) as host, opened(browser, host.link, **PHONE) as page:
        await host.say("turn off the pantry light")
        await host.say("turn on the pantry light for ten minutes")
        await go_to(page, "More")
        await tap(button(page, "Remove: "))
        await expect(dialog := page.get_by_role("dialog")).to_contain_text("Pantry light")
        await tap(button(dialog, "No"))
        assert len(await schedules_of(host)) == 1
        await tap(button(page, "Remove: "))
        await tap(button(dialog, "Yes"))
        await expect(page.locator("#schedules")).to_contain_text("Removed: ")
        assert await schedules_of(host) == []


async def test_a_frozen_daemon_is_not_well_and_is_sent_nothing(browser, broker, obedient, home_file):
    with run_daemon("--config", home_file, "--broker", broker.address, "--web-port", free_port()) as daemon:
        await until(lambda: "The page is at" in daemon.output())
        async with opened(browser, housecall("page").stdout.strip(), **PHONE) as page:
            await expect(page.locator("#health")).to_contain_text("All is well.")
            await expect(switch := page.get_by_role("switch", name="Ceiling light")).to_be_checked()
            daemon.process.send_signal(signal.SIGSTOP)
            try:
                await expect(page.locator("#link")).to_contain_text("cannot be reached")
                await expect(page.locator("#health .empty")).to_contain_text("Not known")
                await tap(switch)
                await expect(page.locator("#toast")).to_contain_text("was not sent")
            finally:
                daemon.process.send_signal(signal.SIGCONT)
            await expect(page.locator("#health")).to_contain_text("All is well.")
            await expect(page.locator("#link")).to_be_empty()
    assert obedient.commands() == []


async def test_a_fault_stays_in_view_and_leads_to_what_helps(browser):
    async with hosted(demo=True) as host, opened(browser, host.link, **PHONE) as page:
        host.faults["recogniser"] = "Its model is missing."
        await expect(banner := page.locator("#trouble")).to_contain_text("Speech recognition")
        await page.locator(".device").last.scroll_into_view_if_needed()
        await expect(page.get_by_role("heading", name="Housecall")).not_to_be_in_viewport()
        await expect(banner).to_be_in_viewport(ratio=1)
        await tap(button(banner, "What to do"))
        for text in ("Its model is missing.", "housecall setup"):
            await expect(page.locator("#health").get_by_text(text)).to_be_in_viewport(ratio=1)
        host.faults.clear()
        await expect(banner).to_be_hidden()


@pytest.mark.parametrize("is_demo", [True, False])
async def test_only_the_demo_says_that_it_is_one_and_forgets_schedules(browser, broker, is_demo):
    settings = {"demo": True} if is_demo else {"broker": broker.address}
    async with hosted(**settings) as host, opened(browser, host.link, **PHONE) as page:
        await expect(page.locator("#listener")).to_be_visible()
        await expect(page.get_by_text("This is a demo")).to_be_visible(visible=is_demo)
        await go_to(page, "More")
        await expect(page.get_by_text("The demo forgets its timers")).to_be_visible(visible=is_demo)


async def test_a_three_speed_fan_has_three_steps(browser):
    async with hosted(demo=True) as host, opened(browser, host.link, **PHONE) as page:
        await tap(button(page, re.compile("^Bedroom Fan")))
        await expect(steps := page.get_by_role("group", name="Speed").get_by_role("button")).to_have_text([*"123"])
        await expect(page.get_by_role("slider")).to_have_count(0)
        await expect(chosen := steps.and_(page.get_by_role("button", pressed=True))).to_have_count(0)  # it is off
        for step, percent in ((2, 67), (1, 33), (3, 100)):
            await tap(steps.nth(step - 1))
            await expect(chosen).to_have_text(str(step))
            assert host.state_of("Bedroom Fan")[Trait.SPEED] == percent


async def test_a_phrase_or_an_alias_that_is_refused_says_why_in_view(browser):
    async with hosted(demo=True) as host, opened(browser, host.link, **PHONE) as page:
        await host.say("snacks are over")
        await go_to(page, "Recent")
        await tap(button(page, "Add a phrase"))
        dialog = page.get_by_role("dialog")
        for typed, why in (("turn off the floor lamp in an hour", "with no time"), ("flurb", "does not work")):
            await dialog.get_by_role("searchbox").fill(typed)
            await expect(dialog.get_by_text(why)).to_be_in_viewport(ratio=1)
        await tap(button(dialog, "Cancel"))
        await page.set_viewport_size({"width": 390, "height": 400})  # what a keyboard leaves
        await tap(button(page, "Add an alias"))
        await expect(dialog.locator(".choices button")).to_have_count(8)
        await dialog.get_by_role("textbox", name="Alias").fill("?!")
        await tap(dialog.locator(".choices button").last)
        await expect(dialog.get_by_role("alert")).to_contain_text("at least one letter")
        await expect(dialog.get_by_role("alert")).to_be_in_viewport(ratio=0.9)


@pytest.mark.parametrize(("answer", "left"), [("Stop", 0), ("Snooze", 1)])
async def test_a_ring_shows_wherever_the_page_is_scrolled_to(browser, answer, left):
    async with hosted(demo=True) as host, opened(browser, host.link, **PHONE) as page:
        await page.locator(".device").last.scroll_into_view_if_needed()
        await host.say("set a pasta timer for one second")
        await expect(ring := page.locator("#ringing")).to_contain_text(re.compile("pasta", re.IGNORECASE))
        await expect(ring).to_be_in_viewport(ratio=1)
        await tap(button(ring, answer))
        await expect(ring).to_be_hidden()
        assert (host.assistant.schedules.ringing(), len(await schedules_of(host))) == ([], left)


async def test_a_yes_to_unlocking_counts_while_something_rings(browser):
    async with hosted(demo=True) as host, opened(browser, host.link, **PHONE) as page:
        await host.say("set a timer for one second")
        await expect(page.locator("#ringing")).to_be_visible()
        await tap(button(page, "Unlock: Front Door"))
        await tap(button(page, "Yes"))
        await expect(page.locator("#toast")).to_have_text("Unlocked Front Door.")


async def test_a_double_tap_on_stop_does_not_work_the_switch_beneath_it(browser):
    async with hosted(demo=True) as host, opened(browser, host.link, **PHONE) as page:
        await host.say("set a timer for one second")
        finger, switch = page.finger, page.get_by_role("switch", name="Floor Lamp")
        await expect(stop := button(page.locator("#ringing"), "Stop")).to_be_visible()
        await switch.scroll_into_view_if_needed()
        point, was_on = await middle_of(stop), await switch.is_checked()
        await finger.tap(point)
        await expect(stop).to_be_hidden()
        await scroll_to(switch, point[1])
        await finger.tap(point, after_s=0.15)
        await finger.tap(await middle_of(opener := button(page, re.compile("^Floor Lamp"))))
        await expect(opener).to_have_attribute("aria-expanded", "true")  # so the tap before it has been dealt with
        await expect(page.locator(".busy")).to_have_count(0)
        assert await switch.is_checked() == was_on
        await finger.tap(point)
        await expect(switch).to_be_checked(checked=not was_on)


async def test_a_notice_shows_on_every_pane_until_it_is_dismissed(browser, broker, obedient, spy):
    async with hosted(HOME, broker=broker.address) as host, opened(browser, host.link, **PHONE) as page:
        spy.publish("home/attic/available", "offline", retain=True)
        await until(lambda: not host.home.is_available(host.home.get(host.id_of("Attic light"))))
        await host.say("turn on the attic light in one second")
        await expect(notices := page.locator("#notices")).to_contain_text("Attic light")
        await tap(button(page, "Unlock: Side door"))
        await tap(button(page.get_by_role("dialog"), "No"))
        await expect(page.locator("#toast")).to_have_text("Okay, I won't.")  # which fades, so it tells no notice
        await page.reload()
        for tab in ("Recent", "More", "Home"):
            await go_to(page, tab)
            await expect(notices).to_be_in_viewport(ratio=1)
        await tap(button(notices, "Got it"))
        await expect(notices).to_be_hidden()
        assert host.assistant.schedules.notices() == []
