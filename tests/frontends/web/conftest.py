import shutil

import pytest_asyncio
from playwright.async_api import async_playwright


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def browser():
    async with async_playwright() as playwright:
        nowhere_else = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        async with await playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=[nowhere_else]
        ) as one:
            yield one
