"""A link to Home Assistant that mends itself."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from itertools import chain, repeat
from pathlib import Path
from typing import Any

from housecall_devices.backends.hub.connection import HubConnection, HubFault, connect
from housecall_devices.orders import Problem
from housecall_devices.protocols.protocol import explain

log = logging.getLogger(__name__)

_FIRST_RETRY_SECONDS, _LONGEST_RETRY_SECONDS = 0.1, 2.0
_STEADY_SECONDS = 30
_SLOWEST_RELOAD_SECONDS = 60  # each attempt that gets as far as loading costs Home Assistant some work
# It may ban a machine that keeps trying a bad token. But a good one is refused too while its clock is wrong.
_SAME_TOKEN_SECONDS = (60, 600, 6 * 3600)
_ADVICE: dict[Problem, str] = {
    "unreachable": "Cannot reach Home Assistant at %s (%s). Check that it is running, and homeassistant.url.",
    "refused_login": "Home Assistant at %s answers, but needs a valid token (%s). "
    "Check homeassistant.token_file or HOUSECALL_HOMEASSISTANT_TOKEN, or run `housecall init`.",
    "tls": "TLS with Home Assistant at %s failed (%s). Check homeassistant.url and homeassistant.ca_file.",
}


class HubLink:
    def __init__(self, url: str, token: Callable[[], str | None], ca_file: Path | None = None) -> None:
        """The token is read for each attempt, so that a new one needs no restart."""
        self.url = url
        self._token, self._ca_file = token, ca_file
        self.connection: HubConnection | None = None  # once everything has been loaded
        self.problem: Problem | None = None
        self.fault: str | None = None
        self._attempted = asyncio.Event()

    @property
    def connected(self) -> bool:
        return self.connection is not None and self.connection.is_open

    async def wait_connected(self, timeout: float) -> bool:
        """Returns early, with False, if the last attempt failed."""
        with suppress(TimeoutError):
            async with asyncio.timeout(timeout):
                await self._attempted.wait()
        return self.connected

    def send(self, command: Mapping[str, Any]) -> Awaitable[Any]:
        """Raises `HubFault` or `CommandRefused`."""
        if not (self.connection and self.connected):
            raise HubFault(self.problem or "unreachable", "it is away")
        return self.connection.send(command)

    async def keep_connected(
        self,
        load: Callable[[HubConnection], Awaitable[None]],
        follow: Callable[[HubConnection], Awaitable[None]],
        on_loss: Callable[[], None],
    ) -> None:
        """`follow` runs once `load` is done, until the connection ends."""
        clock, delay = asyncio.get_running_loop().time, _FIRST_RETRY_SECONDS
        refusals = chain(_SAME_TOKEN_SECONDS, repeat(_SAME_TOKEN_SECONDS[-1]))
        while True:
            started, token, longest = clock(), self._token() or "", _LONGEST_RETRY_SECONDS
            try:
                async with connect(self.url, token, self._ca_file) as connection:
                    longest = _SLOWEST_RELOAD_SECONDS
                    await load(connection)
                    longest = _LONGEST_RETRY_SECONDS
                    self._note_success(connection)
                    refusals = chain(_SAME_TOKEN_SECONDS, repeat(_SAME_TOKEN_SECONDS[-1]))
                    await follow(connection)
            except HubFault as fault:
                self._note_failure(fault.problem, str(fault))
            except Exception as error:  # another version may answer in another shape
                self._note_failure("unreachable", f"its answer cannot be used: {explain(error)}")
            on_loss()
            delay = _FIRST_RETRY_SECONDS if clock() - started > _STEADY_SECONDS else min(delay * 2, longest)
            until = clock() + (next(refusals) if self.problem == "refused_login" else delay)
            while clock() < until and (self._token() or "") == token:  # noqa: ASYNC110
                await asyncio.sleep(min(until - clock(), 1))

    def _note_success(self, connection: HubConnection) -> None:
        if self.problem:
            log.info("Connected to Home Assistant at %s", self.url)
        self.connection, self.problem, self.fault = connection, None, None
        self._attempted.set()

    def _note_failure(self, problem: Problem, why: str) -> None:
        if problem != self.problem or problem == "refused_login":  # which is seldom tried again
            self.fault = _ADVICE[problem] % (self.url, why)
            log.warning("%s", self.fault)
        self.connection, self.problem = None, problem
        self._attempted.set()
