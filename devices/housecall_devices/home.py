"""The devices that can be spoken to, and what is known of their state."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from housecall_devices.announcement import Layout
from housecall_devices.device import Ability, Device, State, Trait, Value
from housecall_devices.memory import Memory

_VOLUME_TOLERANCE = 2  # a mixer rounds to its own steps


@dataclass(frozen=True, slots=True)
class Ducked:
    """A player that is turned down for the moment."""

    volume: float  # its own
    lowered: float


class Home:
    def __init__(
        self,
        devices: Iterable[Device] = (),
        floors: Mapping[str, Sequence[str]] | None = None,
        memory: Memory | None = None,
    ) -> None:
        self.memory = memory or Memory()
        self.own_floors = dict(floors or {})  # from the settings
        self.layout = Layout()
        self.twin_rooms: Mapping[str, str] = {}  # a room's name in another language, and the one that its devices have
        self.ducked: dict[str, Ducked] = {}  # by device id
        self.revision = 0  # grows when devices come, go or change, so that indexes of their names can be kept
        self._devices = {device.id: device for device in devices}
        self._states: dict[str, dict[Trait, Value]] = {}
        self._assumed: dict[str, dict[Trait, Value]] = {}
        self._offline: set[str] = set()

    @property
    def devices(self) -> Collection[Device]:
        return self._devices.values()

    @property
    def rooms(self) -> list[str]:
        return sorted({device.room for device in self.devices if device.room})

    @property
    def floors(self) -> dict[str, Sequence[str]]:
        return {**self.layout.floors, **self.own_floors}

    @property
    def zones(self) -> dict[str, Sequence[str]]:
        """Every other name for one room or several, with those rooms."""
        return {alias: [room] for alias, room in self.layout.room_aliases.items()} | self.floors

    def lay_out(self, layout: Layout) -> None:
        if layout != self.layout:
            self.layout = layout
            self.revision += 1

    def get(self, device_id: str) -> Device | None:
        return self._devices.get(device_id)

    def state(self, device: Device) -> State:
        """The traits whose values are known. A player that is ducked has its own volume."""
        state = dict(self._states.get(device.id, {}))
        if (ducked := self.ducked.get(device.id)) and isinstance(volume := state.get(Trait.VOLUME), int | float):
            tolerance = max(device.abilities.get(Trait.VOLUME, Ability()).step or 0, _VOLUME_TOLERANCE)
            state[Trait.VOLUME] = ducked.volume if abs(volume - ducked.lowered) <= tolerance else volume
        return state

    def believed(self, device: Device) -> State:
        """The known state, filled in with what was last sent. Good to take a step from, but never to report."""
        return {**self._assumed.get(device.id, {}), **self.state(device)}

    def last_mode(self, device: Device) -> str | None:
        """The mode that a thermostat was in when it last ran."""
        return self.memory.modes.get(device.id)

    def is_available(self, device: Device) -> bool:
        return device.id not in self._offline

    def put(self, device: Device) -> None:
        if self._devices.get(device.id) != device:
            self._devices[device.id] = device
            self.revision += 1

    def remove(self, device_id: str) -> None:
        if self._devices.pop(device_id, None):
            self.revision += 1
        self._states.pop(device_id, None)
        self._assumed.pop(device_id, None)
        self._offline.discard(device_id)

    def assume(self, device_id: str, sent: State) -> None:
        self._assumed.setdefault(device_id, {}).update(sent)
        self.memory.note_mode(device_id, self._states.get(device_id, {}).get(Trait.MODE, sent.get(Trait.MODE)))

    def record(self, device_id: str, report: Mapping[Trait, Value | None]) -> None:
        """Take in a report, where None means that a value is no longer known."""
        merged = self._states.get(device_id, {}) | dict(report)
        self._states[device_id] = {trait: value for trait, value in merged.items() if value is not None}
        self.memory.note_mode(device_id, report.get(Trait.MODE))

    def set_available(self, device_id: str, available: bool) -> bool:
        """Returns whether that is a change."""
        has_changed = available == (device_id in self._offline)
        (self._offline.discard if available else self._offline.add)(device_id)
        return has_changed
