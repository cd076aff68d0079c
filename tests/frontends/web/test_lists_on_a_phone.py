import pytest
from playwright.async_api import expect

from housecall.lists.tools import lists_in
from tests.frontends.web.browsing import PHONE, button, go_to, opened, tap
from tests.frontends.web.hosting import hosted, until

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_a_list_is_read_ticked_off_and_added_to(browser):
    async with hosted(demo=True) as host, opened(browser, host.link, **PHONE) as page:
        await go_to(page, "Lists")
        await host.say("add eggs and oat milk to the shopping list")
        await tap(page.get_by_role("checkbox", name="eggs"))
        await until(lambda: len(lists_in(host.assistant.catalog).find("shopping").open_items) == 1)
        assert (await host.say("what's on the shopping list")).reply.endswith("one thing: oat milk.")
        await page.get_by_label("Add to: Shopping").fill("<b>jam</b>")
        await tap(button(page, "Add"))
        await expect(page.locator("#lists li")).to_have_text(["eggs", "oat milk", "<b>jam</b>"])
        await expect(page.get_by_role("checkbox", name="eggs")).to_be_checked()
        await tap(button(page, "Remove what is ticked"))
        await expect(page.locator("#lists li")).to_have_text(["oat milk", "<b>jam</b>"])
