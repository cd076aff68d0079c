"""Asks devices for state that the broker does not retain, slowly enough for a Zigbee network."""

import asyncio
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress

from housecall_devices.backend import Receiver
from housecall_devices.device import Device, Trait
from housecall_devices.driver import Driver
from housecall_devices.link import Link
from housecall_devices.orders import Message

_PAUSE_SECONDS = 0.2
_MOST_AT_ONCE = 50
_OFTEN_UNSET = {Trait.COLOR, Trait.KELVIN, Trait.PRESET, Trait.SPEED}


class StatePoller:
    def __init__(self, link: Link, receiver: Receiver, drivers: Mapping[str, Driver]) -> None:
        self._link = link
        self._home = receiver.home
        self._receiver = receiver
        self._drivers = drivers
        self._queue: dict[str, None] = {}
        self._is_asking = False
        link.on_connect(lambda: self.ask_soon(drivers))

    def ask_soon(self, device_ids: Iterable[str]) -> None:
        self._queue |= dict.fromkeys(device_id for device_id in device_ids if self._drivers[device_id].queries)
        if self._queue and not self._is_asking:
            self._is_asking = True
            asyncio.get_running_loop().call_later(_PAUSE_SECONDS, self._ask_next)

    async def ask_now(self, devices: Iterable[Device], timeout: float) -> None:
        asked = [device.id for device in devices if self._queries(device.id)][:_MOST_AT_ONCE]
        queries = dict.fromkeys(query for device_id in asked for query in self._queries(device_id))
        if not (queries and all(map(self._link.publish, queries))):
            return
        with ExitStack() as listeners, suppress(TimeoutError):
            answers = [listeners.enter_context(self._answer_of(device_id)) for device_id in asked]
            async with asyncio.timeout(timeout):
                for answer in answers:
                    await answer.wait()

    @contextmanager
    def _answer_of(self, device_id: str) -> Iterator[asyncio.Event]:
        self._queue.pop(device_id, None)
        answered = asyncio.Event()
        with self._receiver.listening(device_id, lambda _: answered.set()):
            yield answered

    def _queries(self, device_id: str) -> Iterable[Message]:
        """Nothing, if its state is known or it is offline."""
        driver = self._drivers.get(device_id)
        if not driver or not self._home.is_available(driver.device):
            return ()
        reported = {trait for trait, ability in driver.device.abilities.items() if ability.reported}
        return driver.queries if reported - _OFTEN_UNSET - self._home.state(driver.device).keys() else ()

    def _ask_next(self) -> None:
        self._is_asking = False
        while self._queue and self._link.connected:
            del self._queue[device_id := next(iter(self._queue))]
            if [self._link.publish(query) for query in self._queries(device_id)]:
                self.ask_soon(())
                return
