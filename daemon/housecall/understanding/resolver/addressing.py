"""From devices to the `device` and `room` of calls, as briefly as the guard will read them back, and the reverse."""

from typing import Any

from housecall.calls.call import WHOLE_HOME, Call
from housecall.functions.device_function import DeviceFunction, plain
from housecall.functions.kinds import KINDS
from housecall.understanding.home.index import HomeIndex
from housecall.understanding.home.terms import Devices
from housecall.understanding.home.things import thing
from housecall.understanding.resolver.resolution import ParseContext
from housecall.understanding.slots.mentions import Mention
from housecall_devices.device import Device, Kind

Address = dict[str, Any]


def addresses(devices: Devices, kind: Kind, mention: Mention, where: ParseContext) -> list[Address]:
    index = where.index
    of_kind = index.having("kind", kind) & ~index.groups
    if kind is Kind.COVER and devices & index.ways_in != devices:
        of_kind &= ~index.ways_in  # the guard leaves them out of a room's covers
    is_single = devices.bit_count() == 1
    if not (is_single and _singles_out(mention)):
        nearby = of_kind & index.within(where.area)
        is_default = devices == (nearby or of_kind) and (is_single or (nearby and KINDS[kind].is_worked_together))
        if is_default and not (mention.places or mention.is_named or mention.has("all", "home")):
            return [{}]
        if room := room_of(devices, of_kind, mention, where):
            return [{"room": room}]
    return [address_of(device, index.having("kind", kind), index) for device in index.listed(devices)]


def _singles_out(mention: Mention) -> bool:
    """Whether the words name a device, and not just a kind."""
    if mention.thing is None or len(mention.descriptions) > 1:
        return True
    what = thing(mention.thing)
    return not (what.every or what.together) or (mention.is_named and not mention.places)


def room_of(devices: Devices, of_kind: Devices, mention: Mention, where: ParseContext) -> str | None:
    """A room, a floor or the whole home, in which these are all the devices of their kind."""
    index = where.index
    of_kind &= ~index.groups
    if devices == of_kind and mention.has("all", "home") and not mention.places and not mention.has("here"):
        return WHOLE_HOME
    said = [place for term in mention.places for place in index.places(term)]
    lowest = index.listed(devices & -devices)[0]
    room = next((place for place in (*said, lowest.room) if place and index.within(place) & of_kind == devices), None)
    return room or (WHOLE_HOME if devices == of_kind and devices & (devices - 1) else None)


def address_of(device: Device, among: Devices, index: HomeIndex) -> Address:
    own, namesakes = index.having("id", device.id), index.having("called", plain(device.name)) & among
    if namesakes == own and index.having("id", device.name) in (0, own):
        return {"device": device.name}
    if device.room and namesakes & index.within(device.room) == own:
        return {"device": device.name, "room": device.room}
    return {"device": device.id}


def addressed(call: Call, where: ParseContext) -> Devices:
    """The devices of an earlier call, whoever made it."""
    index, function = where.index, where.catalog.get(call.name)
    name, room, kind = (str(call.arguments.get(key) or "") for key in ("device", "room", "kind"))
    if isinstance(function, DeviceFunction):
        found = index.of_kinds(function.kinds) | (
            index.having("kind", Kind.CLIMATE) if name and "fan" in call.name else 0
        )
    elif call.name == "get_state":
        found = index.having("kind", kind) | index.having("class", kind) if kind else index.everything
        found |= index.having("kind", Kind.CLIMATE) if kind == "temperature" else 0
    else:
        return 0
    if name:
        found &= index.having("called", plain(name)) or index.having("id", name)
    else:
        found = (found & ~index.ways_in or found) & ~index.groups
    if room:
        return found if room == WHOLE_HOME else found & index.within(room)
    return found & index.within(where.area) or found
