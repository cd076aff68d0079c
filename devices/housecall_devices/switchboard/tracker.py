"""Records what devices report, and tells whoever listens."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from housecall_devices.announcement import Between, Report
from housecall_devices.backend import Listener
from housecall_devices.device import SENSORS, Device, Trait
from housecall_devices.home import Home

# Gets a device's id after each report and each change of availability, and whether it was a fresh report.
Watcher = Callable[[str, bool], None]


class Tracker:
    def __init__(self, home: Home) -> None:
        self.home = home
        self._listeners: dict[str, list[Listener]] = {}
        self.watchers: list[Watcher] = []

    @contextmanager
    def listening(self, device_id: str, listener: Listener) -> Iterator[None]:
        """The listener gets each fresh report, and an empty one if the device goes offline."""
        self._listeners.setdefault(device_id, []).append(listener)
        try:
            yield
        finally:
            self._listeners[device_id].remove(listener)
            if not self._listeners[device_id]:
                del self._listeners[device_id]

    def report(self, device_id: str, report: Report, is_fresh: bool) -> None:
        known = {trait: None if isinstance(value, Between) else value for trait, value in report.items()}
        known.pop(Trait.TURN, None)  # an event, not a state
        if Trait.LOCKED in report:
            known[Trait.JAMMED] = True if report[Trait.LOCKED] is Between.STUCK else None
        self.home.record(device_id, known)
        if is_fresh and report:
            self._tell(device_id, report)
        for watcher in self.watchers:
            watcher(device_id, is_fresh)

    def set_available(self, device_id: str, available: bool) -> None:
        has_changed = self.home.set_available(device_id, available)
        if not available:
            self._tell(device_id, {})
        for watcher in self.watchers if has_changed else ():
            watcher(device_id, False)

    def drop_lost_traits(self, device: Device) -> None:
        """Of one that was announced anew."""
        if lost := self.home.state(device).keys() - device.abilities - {Trait.JAMMED}:
            self.report(device.id, dict.fromkeys(lost), is_fresh=False)

    def forget(self, devices: Iterable[Device]) -> None:
        """What changes during an outage goes unseen. Sensors keep their readings, as many cannot be asked again."""
        for device in devices:
            self.home.set_available(device.id, True)
            if device.kind not in SENSORS:
                self.report(device.id, dict.fromkeys(device.abilities), is_fresh=False)

    def _tell(self, device_id: str, report: Report) -> None:
        for listener in self._listeners.get(device_id, ()):
            listener(report)
