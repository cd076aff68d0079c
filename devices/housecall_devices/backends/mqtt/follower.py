"""Follows the topics on which devices report, and say whether they are there."""

import asyncio
import logging
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from housecall_devices import limits
from housecall_devices.announcement import Reading
from housecall_devices.backend import Receiver
from housecall_devices.device import Trait
from housecall_devices.driver import Driver
from housecall_devices.link import Incoming, Link
from housecall_devices.payload import Payload
from housecall_devices.protocols.protocol import explain

log = logging.getLogger(__name__)


@dataclass(slots=True)
class _Followed:
    driver: Driver
    presence: dict[str, bool] = field(default_factory=dict)  # by topic, the latest last
    timers: list[asyncio.TimerHandle] = field(default_factory=list)

    @property
    def topics(self) -> set[str]:
        return {feed.topic for feed in self.driver.feeds} | {sign.topic for sign in self.driver.presence}

    @property
    def is_present(self) -> bool:
        """Only a device that is said to be offline counts as such. Any other is worth trying."""
        signs = list(self.presence.values())
        if self.driver.presence_mode == "any":
            return any(signs) or len(signs) < len({sign.topic for sign in self.driver.presence})
        return all(signs[-1:] if self.driver.presence_mode == "latest" else signs)


@dataclass(slots=True)
class _Subscription:
    handler: Callable[[Incoming], None]
    readers: dict[str, _Followed] = field(default_factory=dict)
    last: bytes = b""  # for a device that is announced later, and shares the topic
    is_faulty: bool = False


class TopicFollower:
    def __init__(self, link: Link, receiver: Receiver) -> None:
        self._link = link
        self._receiver = receiver
        self._followed: dict[str, _Followed] = {}
        self._subscriptions: dict[str, _Subscription] = {}
        link.on_disconnect(self._forget)

    def follow(self, device_id: str, driver: Driver | None) -> None:
        """Starts to follow a device, changes how, or with None stops."""
        old = self._followed.pop(device_id, None)
        old_topics = old.topics if old else set()
        topics: set[str] = set()
        if driver:
            new = self._followed[device_id] = _Followed(driver, timers=old.timers if old else [])
            signs = {sign.topic for sign in driver.presence}
            new.presence = {topic: up for topic, up in (old.presence if old else {}).items() if topic in signs}
            self._receiver.set_available(device_id, new.is_present)
            for topic in sorted(topics := new.topics):
                subscription = self._subscription(topic)
                subscription.readers[device_id] = new
                if subscription.last and (topic not in old_topics or not self._receiver.home.state(driver.device)):
                    self._deliver(topic, subscription.last, [new], is_fresh=False)
        elif old:
            _cancel(old.timers)
        for topic in old_topics - topics:
            del self._subscriptions[topic].readers[device_id]
            if not self._subscriptions[topic].readers:
                self._link.unsubscribe(topic, self._subscriptions.pop(topic).handler)

    def _subscription(self, topic: str) -> _Subscription:
        if topic not in self._subscriptions:
            self._subscriptions[topic] = _Subscription(partial(self._received, topic))
            self._link.subscribe(topic, self._subscriptions[topic].handler)
        return self._subscriptions[topic]

    def _received(self, topic: str, incoming: Incoming) -> None:
        subscription = self._subscriptions[topic]
        subscription.last = incoming.payload if len(incoming.payload) <= limits.STATE_BYTES else b""
        if incoming.payload:
            self._deliver(topic, incoming.payload, list(subscription.readers.values()), not incoming.retained)

    def _deliver(self, topic: str, data: bytes, readers: list[_Followed], is_fresh: bool) -> None:
        faults: list[ValueError] = []
        try:
            payload = Payload(data)
        except ValueError as error:
            faults.append(error)
        else:
            for followed in readers:
                faults += self._read(followed, topic, payload, is_fresh)
        subscription = self._subscriptions[topic]
        if faults and not subscription.is_faulty:  # once, not with every repeat of it
            log.warning("Ignored a state on %r: %s", topic, explain(faults[0]))
        subscription.is_faulty = bool(faults)

    def _read(self, followed: _Followed, topic: str, payload: Payload, is_fresh: bool) -> list[ValueError]:
        device, faults = followed.driver.device, []
        report: dict[Trait, Reading] = {}
        for source in (*followed.driver.presence, *followed.driver.feeds):
            try:
                result = source.read(payload) if source.topic == topic else None  # type: ignore[attr-defined]
            except ValueError as error:
                faults.append(error)
                continue
            if isinstance(result, bool):
                self._note_presence(followed, topic, result)
            elif result:
                report |= {trait: value for trait, value in result.items() if trait in device.abilities}
        if report:
            self._restart_expiries(followed, is_fresh)
            self._receiver.report(device.id, report, is_fresh)
        return faults

    def _note_presence(self, followed: _Followed, topic: str, is_up: bool) -> None:
        followed.presence.pop(topic, None)
        followed.presence[topic] = is_up
        self._receiver.set_available(followed.driver.device.id, followed.is_present)

    def _restart_expiries(self, followed: _Followed, is_fresh: bool) -> None:
        """The end of a motion that was just seen is as much news as its start."""
        _cancel(followed.timers)
        for expiry in followed.driver.expiries:
            report = partial(self._receiver.report, followed.driver.device.id, expiry.then, is_fresh)
            followed.timers.append(asyncio.get_running_loop().call_later(expiry.seconds, report))

    def _forget(self) -> None:
        for subscription in self._subscriptions.values():
            subscription.last = b""
        for followed in self._followed.values():
            followed.presence.clear()


def _cancel(timers: list[asyncio.TimerHandle]) -> None:
    while timers:
        timers.pop().cancel()
