"""The tools that MCP servers lend."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from housecall.app.parts import Parts


@asynccontextmanager
async def offer_lent_tools(parts: Parts) -> AsyncIterator[None]:
    yield
