"""Other programs mute this room's microphone, or every room's."""

import logging
from collections.abc import Callable
from pathlib import Path

from pydantic import TypeAdapter

from housecall.rooms.topics import Topics
from housecall.store.marker import set_marker
from housecall_devices.link import Incoming, Link
from housecall_devices.orders import Message

log = logging.getLogger(__name__)


class MuteSwitch:
    def __init__(self, link: Link, topics: Topics, marker: Path, set_muted: Callable[[bool], None]) -> None:
        self._link, self._topics, self._marker, self._set_muted = link, topics, marker, set_muted
        self.fault: str | None = None
        try:
            self.is_muted = marker.exists()
        except OSError as error:
            self.is_muted, self.fault = False, f"{marker} cannot be read: {error.strerror}."
        if self.is_muted:
            log.warning("The microphone is muted. To listen again, publish OFF to %s.", topics.own("mute"))
            set_muted(True)
        for topic in {topics.shared("mute"), topics.own("mute")}:
            link.subscribe(topic, self._receive)
        link.on_connect(self._publish)

    def _receive(self, incoming: Incoming) -> None:
        if not incoming.payload:
            return
        if incoming.retained:  # or an old OFF would open the microphone whenever the broker came back
            log.warning("The retained message on %s is ignored. Publish it without retain.", incoming.topic)
            return
        try:
            muted = TypeAdapter(bool).validate_python(incoming.payload[:100].decode("utf-8-sig").strip())
        except ValueError:
            log.warning("A message on %s was ignored: send ON or OFF", incoming.topic)
            return
        self.set(muted)

    def set(self, muted: bool) -> None:
        self.is_muted = muted
        log.info("The microphone is %s", "muted" if self.is_muted else "on")
        self._set_muted(self.is_muted)
        self._remember()
        self._publish()

    def _remember(self) -> None:
        try:
            set_marker(self._marker, self.is_muted)
            self.fault = None
        except OSError as error:
            self.fault = f"A restart would undo the last change of mute: {self._marker}: {error.strerror}."
            log.warning("%s", self.fault)

    def _publish(self) -> None:
        self._link.publish(Message(self._topics.own("muted"), "ON" if self.is_muted else "OFF"), retain=True)
