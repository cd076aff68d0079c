"""Weather, web search and documents, where the settings turn them on."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from housecall.app.parts import Parts


@asynccontextmanager
async def offer_lookups(parts: Parts) -> AsyncIterator[None]:
    yield
