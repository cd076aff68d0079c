"""Requests to an outside service, bounded in time and size, whose every fault has a reason that can be spoken."""

import asyncio
import logging
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING, TypeVar

from pydantic import BaseModel, ValidationError

from housecall.calls.refusal import SpokenFault

if TYPE_CHECKING:
    import httpx

log = logging.getLogger(__name__)
ReplyModel = TypeVar("ReplyModel", bound=BaseModel)
_LARGEST_REPLY = 2_000_000


class LookupFault(SpokenFault):
    """A service or a folder gave no answer."""


class WebService:
    def __init__(self, name: str, reasons: Mapping[int, str] | None = None, is_own: bool = False) -> None:
        """`reasons` names the reply for each status that means something particular to this service.

        A server that `is_own` is the user's, and is reached through no proxy from the environment.
        """
        self._is_own = is_own
        self.name = name
        moved = dict.fromkeys((301, 302, 303, 307, 308), "lookup.moved")  # not followed: the query may hold a key
        self._reasons = {429: "lookup.too_often", **moved, **(reasons or {})}
        self._client: httpx.AsyncClient | None = None
        self._opening = asyncio.Lock()

    @asynccontextmanager
    async def time_limit(self, seconds: float) -> AsyncIterator[None]:
        """For all the requests within it together. Raises `LookupFault`."""
        try:
            async with asyncio.timeout(seconds):
                yield
        except TimeoutError:
            raise LookupFault("lookup.too_slow", name=self.name) from None

    async def get(self, url: str, query: Mapping[str, str | float], shape: type[ReplyModel]) -> ReplyModel:
        """Raises `LookupFault`. The caller sets the `time_limit`."""
        async with self._opening:
            try:
                client = self._client = self._client or await asyncio.to_thread(_new_client, self._is_own)
            except (ImportError, ValueError):  # httpx lacks SOCKS, and knows no other kinds
                raise self._fault("lookup.bad_proxy", "the proxy in the environment is not an HTTP one") from None
        import httpx

        # Neither the URL nor an exception's text is logged or chained: either may hold a key, or what was asked.
        try:
            async with client.stream("GET", url, params=query) as response:
                if response.status_code != 200:
                    reason = self._reasons.get(response.status_code, "lookup.refused")
                    raise self._fault(reason, f"status {response.status_code}", status=response.status_code)
                return shape.model_validate_json(await self._body(response))
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise self._fault("lookup.unreachable", type(error).__name__) from None
        except ValidationError:
            raise self._fault("lookup.garbled", "not the JSON that was expected") from None

    async def aclose(self) -> None:
        if self._client:
            await self._client.aclose()

    async def _body(self, response: "httpx.Response") -> bytearray:
        body = bytearray()
        async for chunk in response.aiter_bytes():
            body += chunk
            if len(body) > _LARGEST_REPLY:
                raise self._fault("lookup.garbled", "the reply is too large")
        return body

    def _fault(self, key: str, cause: str, **values: object) -> LookupFault:
        log.warning("A request to %s failed: %s", self.name, cause)
        return LookupFault(key, name=self.name, **values)


def _new_client(is_own: bool) -> "httpx.AsyncClient":
    """Slow enough for a thread: it loads httpx and the certificates."""
    import httpx

    logging.getLogger("httpx").addFilter(_holds_no_key)  # it logs every URL
    direct = httpx.AsyncHTTPTransport() if is_own else None
    return httpx.AsyncClient(timeout=None, headers={"User-Agent": "housecall"}, transport=direct)


def _holds_no_key(record: logging.LogRecord) -> bool:
    return "appid=" not in record.getMessage()
