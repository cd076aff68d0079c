"""The speaker's volume, set by voice."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from housecall.app.parts import Parts


@asynccontextmanager
async def offer_volume(parts: Parts) -> AsyncIterator[None]:
    yield
