import pytest
from playwright.async_api import expect

from tests.frontends.web.browsing import PHONE, button, go_to, opened, tap
from tests.frontends.web.hosting import hosted

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_a_rule_is_paused_removed_and_brought_back(browser):
    rule = "Every time Kitchen Window opens, I will turn off Kitchen Light."
    async with hosted(demo=True) as host, opened(browser, host.link, **PHONE) as page:
        await go_to(page, "More")
        await host.say("whenever the kitchen window opens, turn off the kitchen light")
        await tap(button(page, f"Pause: {rule}"))
        await expect(button(page, f"Resume: {rule}")).to_be_visible()
        await tap(page.locator("#automations .remover"))
        await expect(page.locator("#automations .removed")).to_be_visible()
        assert (await host.say("what rules do I have")).reply == "You have no rules."
        await tap(page.locator("#automations").get_by_text("Undo"))
        await expect(button(page, f"Resume: {rule}")).to_be_visible()
        assert (await host.say("what rules do I have")).reply == f"Paused: {rule}"
