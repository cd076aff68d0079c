"""Whether Zigbee2MQTT is running. While it is not, none of its devices can be worked."""

import logging
from collections.abc import Iterable

from housecall_devices.link import Incoming, Link
from housecall_devices.payload import Payload
from housecall_devices.protocols.zigbee2mqtt.drivers import is_online

log = logging.getLogger(__name__)

_OFFLINE = "Zigbee2MQTT is offline, says {topics}. Start it, or set discovery.zigbee2mqtt = false if it is gone."


class Bridges:
    def __init__(self, link: Link, bases: Iterable[str]) -> None:
        self._offline: set[str] = set()  # topics
        link.on_disconnect(self._offline.clear)
        for base in bases:
            link.subscribe(f"{base}/bridge/state", self._received)

    @property
    def fault(self) -> str | None:
        return _OFFLINE.format(topics=" and ".join(sorted(self._offline))) if self._offline else None

    def _received(self, incoming: Incoming) -> None:
        if is_online(Payload(incoming.payload)) is not False:
            self._offline.discard(incoming.topic)
        elif incoming.topic not in self._offline:
            self._offline.add(incoming.topic)
            log.warning("%s", self.fault)
