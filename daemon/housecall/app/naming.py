from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from housecall.app.parts import Parts


@asynccontextmanager
async def offer_naming(parts: Parts) -> AsyncIterator[None]:
    yield
