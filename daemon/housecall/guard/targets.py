"""Which devices a call's `device` and `room` stand for. Names are exact here: the resolver settles near ones."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from housecall.calls.call import WHOLE_HOME
from housecall.calls.refusal import Refusal
from housecall.functions.device_function import plain
from housecall.functions.kinds import KINDS
from housecall.languages.language import AnyOf, Phrase, phrase
from housecall_devices.device import Device
from housecall_devices.home import Home

MOST_CHOICES_READ_OUT = 4


class Targets:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._revision = -1
        self._by_name: dict[str, list[Device]] = {}
        self._by_place: dict[str, list[Device]] = {}

    def find(
        self, fits: Callable[[Device], bool], what: Phrase, name: str | None, room: str | None, here: str | None
    ) -> list[Device]:
        """The devices meant, of those that fit. `what` names their kind in a `Refusal`."""
        self._refresh()
        if room and plain(room) not in self._by_place:
            raise Refusal("unknown_room", room=room)
        if name:
            return [self._named(fits, name, room, here)]
        if room:
            if found := list(filter(fits, self._by_place[plain(room)])):
                return found
            raise Refusal("none", what=what) if room == WHOLE_HOME else Refusal("none_there", what=what, room=room)
        nearby = list(filter(fits, self._by_place.get(plain(here or ""), ())))
        if nearby and all(KINDS[device.kind].is_worked_together for device in nearby):
            return nearby
        if found := nearby or list(filter(fits, self._by_place[WHOLE_HOME])):
            return [_only(found)]
        raise Refusal("none", what=what)

    def _named(self, fits: Callable[[Device], bool], name: str, room: str | None, here: str | None) -> Device:
        named = [exact] if (exact := self._home.get(name)) and fits(exact) else self._by_name.get(plain(name), [])
        if exact and any(other is not exact for other in self._by_name.get(plain(name), ())):
            named = self._by_name[plain(name)]  # an id that is also a name must not settle an ambiguity
        if not named:
            raise Refusal("unknown_device", device=name)
        if not (found := list(filter(fits, named))):
            raise Refusal("wrong_kind", device=named[0].spoken_name)
        place = self._by_place.get(plain(room or here or ""), [])
        there = [device for device in found if any(device is other for other in place) or _is_a_group_in(device, room)]
        if room and not there:
            raise Refusal("none_there", what=found[0].spoken_name, room=room)
        return _only(there or found)

    def _refresh(self) -> None:
        if self._revision == self._home.revision:
            return
        by_name, by_place = defaultdict(list), defaultdict(list)
        for device in self._home.devices:
            for name in {plain(name) for name in (device.name, *device.aliases)}:
                by_name[name].append(device)
            if device.room and not device.members:  # a group is reached only by its own name
                by_place[plain(device.room)].append(device)
        for twin, room in self._home.twin_rooms.items():
            by_place[plain(twin)] = by_place[plain(room)]
        for floor, rooms in self._home.zones.items():
            places = {plain(room) for room in (floor, *rooms)}
            by_place[plain(floor)] = [device for place in sorted(places) for device in by_place.get(place, ())]
        by_place[WHOLE_HOME] = [device for device in self._home.devices if not device.members]
        self._by_name, self._by_place = dict(by_name), dict(by_place)
        self._revision = self._home.revision


def _is_a_group_in(device: Device, room: str | None) -> bool:
    return bool(device.members and room and device.room and plain(device.room) == plain(room))


def _only(devices: list[Device]) -> Device:
    if len(devices) == 1:
        return devices[0]
    if len(devices) > MOST_CHOICES_READ_OUT:
        raise Refusal("which_of_many")
    raise Refusal("which", choices=AnyOf(distinct_name(device, devices) for device in devices))


def distinct_name(device: Device, among: Sequence[Device]) -> Phrase:
    """A device's name, with its room where another has the same name."""
    if device.room and sum(other.spoken_name == device.spoken_name for other in among) > 1:
        return phrase("name.in_room", name=device.spoken_name, room=device.room)
    return phrase("name.plain", name=device.spoken_name)
