"""The two retained topics of each board, which can arrive in either order."""

from collections.abc import Iterator
from typing import Any

from housecall_devices import limits
from housecall_devices.announcement import Announcement, Skipped
from housecall_devices.driver import Driver
from housecall_devices.payload import Payload
from housecall_devices.protocols.tasmota.board import SOURCE, Board
from housecall_devices.protocols.tasmota.outputs import output_drivers
from housecall_devices.protocols.tasmota.sensors import sensor_drivers


class Tasmota:
    source = SOURCE

    def __init__(self, prefix: str) -> None:
        self._prefix = prefix
        self._messages: dict[str, bytes] = {}

    @property
    def filters(self) -> dict[str, list[str]]:
        return {f"{self._prefix}/+/config": [], f"{self._prefix}/+/sensors": []}

    def read(self, topic: str, data: bytes) -> Iterator[Announcement]:
        if data and topic not in self._messages and len(self._messages) >= limits.ANNOUNCEMENTS:
            return
        key = topic.rpartition("/")[0]
        config, sensors = (
            data if topic == each else self._messages.get(each) for each in (f"{key}/config", f"{key}/sensors")
        )
        example = _example(sensors) if sensors else {}
        items = _items(Board.model_validate(Payload(config).table), example) if config else []
        if data:
            self._messages[topic] = data
        else:
            self._messages.pop(topic, None)
        yield Announcement(key, items)


def _example(data: bytes) -> dict[str, Any]:
    if not isinstance(example := Payload(data).table.get("sn"), dict) or len(example) > limits.CHOICES:
        raise ValueError(f"sn is not a JSON object of at most {limits.CHOICES} sensors")
    return example


def _items(board: Board, example: dict[str, Any]) -> list[Driver | Skipped]:
    items: list[Driver | Skipped] = [*output_drivers(board), *sensor_drivers(board, example)]
    return items or [Skipped(board.name, SOURCE, "it has no output or sensor")]
