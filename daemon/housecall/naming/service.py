"""The service `names`: what the page and `housecall init` call devices. The settings file is never touched."""

import asyncio
from dataclasses import asdict, replace
from typing import Any

from housecall.calls.call import WHOLE_HOME
from housecall.errors import HousecallError
from housecall.functions.device_function import plain
from housecall.guard.guard import Guard
from housecall.languages.language import Language, phrase
from housecall.naming.blinking import blink, can_blink
from housecall.naming.clashes import is_worth_keeping, needing_a_name, needs_a_room, objection, unnamed
from housecall.naming.suggestions import offered_room, seems_a_light
from housecall.store.names import NameStore
from housecall.understanding.interpreter import Interpreter
from housecall_devices.device import Device, Kind, Trait
from housecall_devices.home import Home
from housecall_devices.naming import GUARDED_CLASSES, GivenNames
from housecall_devices.orders import Order
from housecall_devices.switchboard import Switchboard

LONGEST_NAME = 60
MOST_ALIASES = 20


class NamingService:
    def __init__(
        self, switchboard: Switchboard, store: NameStore, guard: Guard, interpreter: Interpreter, language: Language
    ) -> None:
        self._switchboard, self._home, self._store = switchboard, switchboard.home, store
        self._guard, self._interpreter, self._language = guard, interpreter, language
        self._one_change, self._one_blink = asyncio.Lock(), asyncio.Lock()
        self._revision, self._wanting = -1, dict[str, Any]()

    async def serve(self, request: Any) -> dict[str, Any]:
        """Whatever is asked, the answer is the list."""
        match request:
            case {"list": True}:
                pass
            case {"device": str(device_id)}:
                await self._change(device_id, request)
            case {"devices": list(device_ids)}:
                refused = {}
                for each in map(str, device_ids):
                    try:
                        await self._change(each, {key: request.get(key) for key in ("room", "light")})
                    except HousecallError as error:
                        refused[each] = str(error)
                return self._listing() | {"refused": refused}
            case {"forget": str(device_id)}:
                async with self._one_change:
                    await self._forget(device_id, request.get("alias"))
            case {"blink": str(device_id)}:
                async with self._one_blink:  # or the second would take a blink of the first for the state to put back
                    await self._blink(self._device(device_id))
            case _:
                raise HousecallError("That is no request about names.")
        return self._listing()

    def _listing(self) -> dict[str, Any]:
        if self._revision != self._home.revision:
            self._revision, self._wanting = self._home.revision, self._what_is_wanting()
        given = self._switchboard.given_names.items()
        return {
            "devices": [{"id": key} | asdict(names) | {"aliases": list(names.aliases)} for key, names in given],
            **self._wanting,
        }

    def _what_is_wanting(self) -> dict[str, Any]:
        needing = needing_a_name(self._home)
        return {
            "unnamed": [
                _brief(one)
                | {"kind": one.kind.value, "source": one.source, "can_blink": can_blink(one, self._guard)}
                | {"needs_name": one.id in needing, "needs_room": needs_a_room(one), "offered_room": offered_room(one)}
                for one in unnamed(self._home)
            ],
            "switches": [
                _brief(one) | {"seems_a_light": seems_a_light(one)}
                for one in self._home.devices
                if one.kind is Kind.SWITCH and not self._needs_yes(one)
            ],
        }

    async def _change(self, device_id: str, options: dict[str, Any]) -> None:
        name, room, alias = (self._checked(options.get(key)) for key in ("name", "room", "alias"))
        if not isinstance(light := options.get("light"), bool | None):
            raise HousecallError("`light` must be true or false.")
        if not (name or room or alias) and light is None:
            raise self._refusal("empty")
        async with self._one_change:
            device = self._device(device_id)
            if light and device.kind not in (Kind.SWITCH, Kind.LIGHT):
                raise self._refusal("no_switch", device=device.name)
            if light and self._needs_yes(device):
                raise self._refusal("needs_yes", device=device.name)
            await self._give(device, name, room, alias, light)

    def _needs_yes(self, device: Device) -> bool:
        """Such a switch must not go on with "the lights"."""
        return device.device_class in GUARDED_CLASSES or self._guard.is_sensitive(Order(device, {Trait.POWER: True}))

    async def _give(
        self, device: Device, name: str | None, room: str | None, alias: str | None, light: bool | None
    ) -> None:
        if room and plain(room) == WHOLE_HOME:
            raise self._refusal("whole_home", room=room)
        room = room and next((known for known in self._home.rooms if plain(known) == plain(room)), room)
        is_new = alias and plain(alias) not in map(plain, (name or device.name, *device.aliases))
        aliases: tuple[str, ...] = (alias,) if alias and is_new else ()
        given = self._stored()
        old = given.get(device.id, GivenNames())
        if len(old.aliases) + len(aliases) > MOST_ALIASES:
            raise self._refusal("too_many", device=device.name, limit=MOST_ALIASES)
        if name and device.members and self._switchboard.only_names_a_room(name):
            raise self._refusal("group_as_room", name=name)
        named, as_it_is = GivenNames(name, room, aliases).put_on(device), Home(self._home.devices, self._home.zones)
        if why := await asyncio.to_thread(objection, as_it_is, device, named, self._interpreter, self._language):
            raise HousecallError(self._language.say(why))
        aliases = tuple(each for each in old.aliases + aliases if plain(each) != plain(named.name))
        if len(aliases) < MOST_ALIASES and is_worth_keeping(self._home, device, named):
            aliases += (device.name,)
        is_marked = old.light if light is None else light and (old.light or device.kind is Kind.SWITCH)
        await self._keep(given | {device.id: GivenNames(name or old.name, room or old.room, aliases, is_marked)})

    async def _forget(self, device_id: str, alias: object) -> None:
        """Also for a device that has gone."""
        given = self._stored()
        old = given.get(device_id, GivenNames())
        others = tuple(each for each in old.aliases if plain(each) != plain(str(alias)))
        new = GivenNames() if alias is None else replace(old, aliases=others)
        if new == old:
            raise self._refusal("not_given")
        await self._keep(given | {device_id: new})

    def _stored(self) -> dict[str, GivenNames]:
        try:
            return self._store.load()
        except HousecallError as error:
            raise self._refusal("not_stored", cause=str(error)) from None

    async def _keep(self, given: dict[str, GivenNames]) -> None:
        given = {device_id: names for device_id, names in given.items() if names != GivenNames()}

        async def store_and_use() -> None:
            await asyncio.to_thread(self._store.save, given)
            self._switchboard.give_names(given)

        try:
            await asyncio.shield(store_and_use())  # what is stored must be in force, even if the asker has gone
        except HousecallError as error:
            raise self._refusal("not_stored", cause=str(error)) from None

    async def _blink(self, device: Device) -> None:
        if not can_blink(device, self._guard):
            raise self._refusal("cannot_blink", device=device.name)
        if not await blink(self._switchboard, device):
            raise self._refusal("offline", device=device.name)

    def _device(self, device_id: str) -> Device:
        if (device := self._home.get(device_id)) is None:
            raise self._refusal("unknown")
        return device

    def _checked(self, given: object) -> str | None:
        if given is None:
            return None
        if not (isinstance(given, str) and (text := " ".join(given.split())).isprintable()):
            raise self._refusal("unprintable")
        if len(text) > LONGEST_NAME:
            raise self._refusal("too_long", limit=LONGEST_NAME)
        if not any(map(str.isalnum, text)):
            raise self._refusal("empty")
        return text

    def _refusal(self, key: str, **values: object) -> HousecallError:
        return HousecallError(self._language.say(phrase(f"naming.{key}", **values)))


def _brief(device: Device) -> dict[str, Any]:
    return {"id": device.id, "name": device.name, "room": device.room}
