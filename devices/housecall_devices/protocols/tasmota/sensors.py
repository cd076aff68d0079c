"""Readings, which a board announces by example in its `sensors` message."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from housecall_devices import naming
from housecall_devices.announcement import Report
from housecall_devices.device import Kind, Trait
from housecall_devices.driver import Driver, DriverBuilder
from housecall_devices.protocols.readings import sensor_value, short_text
from housecall_devices.protocols.tasmota.board import Board

# Tasmota's key, then what it is called, its device class and its unit.
_READINGS = {
    "Temperature": ("temperature", "temperature", "°C"),
    "Humidity": ("humidity", "humidity", "%"),
    "Pressure": ("pressure", "pressure", "hPa"),
    "Illuminance": ("illuminance", "illuminance", "lx"),
    "CarbonDioxide": ("co2", "carbon_dioxide", "ppm"),
    "PM2.5": ("pm25", "pm25", "µg/m³"),
    "Moisture": ("moisture", "moisture", "%"),
    "Distance": ("distance", "distance", "cm"),
    "Power": ("power", "power", "W"),
    "Total": ("energy", "energy", "kWh"),
}
_OWN_CHIP = "ESP32"  # its temperature is not the room's


def sensor_drivers(board: Board, example: Mapping[str, Any]) -> Iterator[Driver]:
    places = [
        (chip, key, index)
        for chip, values in example.items()
        if isinstance(values, dict) and chip != _OWN_CHIP
        for key in _READINGS
        if key in values
        for index in (range(len(values[key][:16])) if isinstance(values[key], list) else (None,))
    ]
    totals, seen = Counter(key for _, key, _ in places), Counter[str]()
    for chip, key, index in places:
        label, device_class, unit = _READINGS[key]
        if key == "Temperature" and example.get("TempUnit") == "F":
            unit = "°F"
        elif key == "Pressure":
            unit = short_text(example.get("PressureUnit", unit))
        seen[key] += 1
        name = naming.with_measure(board.name, label)
        names = naming.channel_names(name, str(seen[key])) if totals[key] > 1 else (name,)
        builder = DriverBuilder()
        builder.describe(Trait.VALUE, unit=unit)
        board.follow_sensors(builder, _Reader(chip, key, index), Trait.VALUE)
        yield board.driver(f"{short_text(chip)}:{key}{index or ''}", Kind.SENSOR, names, builder, None, device_class)


class _Reader:
    def __init__(self, chip: str, key: str, index: int | None) -> None:
        self._chip, self._key, self._index = chip, key, index

    def __call__(self, table: Mapping[str, Any]) -> Report:
        if not isinstance(values := table.get(self._chip), dict) or self._key not in values:
            return {}
        value = values[self._key]
        if isinstance(value, list):
            value = value[self._index] if self._index is not None and self._index < len(value) else None
        return {Trait.VALUE: sensor_value(value)}
