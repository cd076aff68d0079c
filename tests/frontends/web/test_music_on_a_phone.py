import pytest
from playwright.async_api import expect

from tests.frontends.web.browsing import PHONE, button, opened, tap
from tests.frontends.web.hosting import hosted, until

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_it_shows_what_plays_and_works_the_player(browser):
    async with hosted(demo=True) as host, opened(browser, host.link, **PHONE) as page:
        row = page.locator('li[data-kind="player"]')
        await host.say("play After Dark")
        await expect(row).to_contain_text("Playing · Lights Out by The Night Owls")
        await tap(button(page, "Next track: Speaker"))
        await expect(row).to_contain_text("Open the Door")
        await tap(button(page, "Pause: Speaker"))
        await expect(button(page, "Play: Speaker")).to_be_visible()
        await tap(row.locator(".opener"))
        await tap(row.get_by_role("checkbox", name="Shuffle"))
        await expect(row.get_by_role("slider", name="Volume")).to_have_value("40")
        home = host.assistant.switchboard.home
        await until(lambda: home.state(home.get("demo:player"))["shuffle"])
