"""Using the page in a browser, with a mouse or a finger."""

import time
from contextlib import asynccontextmanager

from playwright.async_api import expect

expect.set_options(timeout=60_000)
PHONE = {"viewport": {"width": 390, "height": 740}, "has_touch": True, "is_mobile": True}


@asynccontextmanager
async def opened(browser, url, **options):
    """Fails on any error in a script, and on anything that the security policy had to stop."""
    async with await browser.new_context(**options) as context:
        page, faults = await context.new_page(), []
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda told: told.type == "error" and "WebSocket" not in told.text and faults.append(told))
        page.finger = Finger(page)
        await page.goto(url)
        yield page
        assert faults == []


def button(within, name):
    return within.get_by_role("button", name=name)


async def type_in(page, text, how="Send"):
    await page.locator("#sentence").fill(text)
    await button(page, how).click()


async def tap(element):
    """Never the second half of a double tap, as Playwright's own would be on a fast machine."""
    await element.tap(trial=True)
    await element.page.finger.tap(await middle_of(element))


async def go_to(page, tab):
    await tap(button(page.get_by_role("navigation"), tab))


async def middle_of(element):
    box = await element.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


class Finger:
    """Its touches carry their own times, so a double tap is one however slow the machine is."""

    def __init__(self, page):
        self._page, self._session, self._at = page, None, 0

    async def tap(self, point, after_s=None):
        """`after_s` counts from its last touch. Without it, the tap is long after."""
        await self.drag(point, after_s=after_s)

    async def drag(self, point, right=0, down=0, after_s=None):
        self._at = self._at + after_s if after_s else max(time.time(), self._at + 1)
        await self._touch("touchStart", point)
        for tenth in range(1, 11) if right or down else ():
            await self._touch("touchMove", (point[0] + right * tenth / 10, point[1] + down * tenth / 10))
        self._at += 0.2 if right or down else 0  # it rests before it lifts, so nothing is flung
        await self._touch("touchEnd")

    def catch_up(self):
        """Counts `after_s` from now."""
        self._at = time.time()

    async def _touch(self, kind, *points):
        self._session = self._session or await self._page.context.new_cdp_session(self._page)
        self._at += 0.02
        touch = {"type": kind, "touchPoints": [{"x": x, "y": y} for x, y in points], "timestamp": self._at}
        await self._session.send("Input.dispatchTouchEvent", touch)
