"""What is known of devices that no broker could tell again, and so has to be kept across restarts."""

from collections.abc import Callable, Mapping


class Memory:
    """Both tables are by device id."""

    def __init__(
        self, matched_names: Mapping[str, tuple[str, ...]] | None = None, modes: Mapping[str, str] | None = None
    ) -> None:
        self.matched_names = dict(matched_names or {})  # by which an override hid or guarded it
        self.modes = dict(modes or {})  # a thermostat's last mode other than "off"
        self.on_change: Callable[[], object] = lambda: None

    def note_name(self, device_id: str, name: str) -> None:
        if name not in (names := self.matched_names.get(device_id, ())):
            self.matched_names[device_id] = (*names, name)
            self.on_change()

    def note_mode(self, device_id: str, mode: object) -> None:
        if isinstance(mode, str) and mode not in ("off", self.modes.get(device_id)):
            self.modes[device_id] = mode
            self.on_change()
