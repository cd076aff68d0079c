"""The service `names`: what the page and `housecall init` call devices. The settings file is never touched."""

import asyncio
from dataclasses import asdict, replace
from typing import Any

from housecall.calls.call import WHOLE_HOME
from housecall.errors import HousecallError
from housecall.functions.catalog import Catalog
from housecall.functions.device_function import plain
from housecall.guard.guard import Guard
from housecall.languages.language import Language, phrase
from housecall.naming.blinking import blink, can_blink
from housecall.naming.clashes import is_worth_keeping, objection, unnamed
from housecall.store.names import NameStore
from housecall_devices.device import Device
from housecall_devices.home import Home
from housecall_devices.naming import GivenNames
from housecall_devices.switchboard import Switchboard

LONGEST_NAME = 60
MOST_ALIASES = 20


class Naming:
    def __init__(
        self, switchboard: Switchboard, store: NameStore, guard: Guard, catalog: Catalog, language: Language
    ) -> None:
        self._switchboard, self._home, self._store = switchboard, switchboard.home, store
        self._guard, self._catalog, self._language = guard, catalog, language
        self._one_change, self._one_blink = asyncio.Lock(), asyncio.Lock()
        self._revision, self._unnamed = -1, list[Device]()

    async def serve(self, request: Any) -> dict[str, Any]:
        """Whatever is asked, the answer is the list."""
        match request:
            case {"list": True}:
                pass
            case {"device": str(device_id)}:
                wishes = (self._checked(request.get(key)) for key in ("name", "room", "alias"))
                async with self._one_change:
                    await self._give(self._device(device_id), *wishes)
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
            self._revision, self._unnamed = self._home.revision, unnamed(self._home)
        given = self._switchboard.given_names.items()
        return {
            "devices": [{"id": key} | asdict(names) | {"aliases": list(names.aliases)} for key, names in given],
            "unnamed": [
                {"id": one.id, "name": one.name, "room": one.room, "can_blink": can_blink(one, self._guard)}
                for one in self._unnamed
            ],
        }

    async def _give(self, device: Device, name: str | None, room: str | None, alias: str | None) -> None:
        if not (name or room or alias):
            raise self._refusal("empty")
        if room and plain(room) == WHOLE_HOME:
            raise self._refusal("whole_home", room=room)
        room = room and next((known for known in self._home.rooms if plain(known) == plain(room)), room)
        is_new = alias and plain(alias) not in map(plain, (name or device.name, *device.aliases))
        aliases: tuple[str, ...] = (alias,) if alias and is_new else ()
        given = self._store.load()
        old = given.get(device.id, GivenNames())
        if len(old.aliases) + len(aliases) > MOST_ALIASES:
            raise self._refusal("too_many", device=device.name, limit=MOST_ALIASES)
        if name and device.members and self._switchboard.only_names_a_room(name):
            raise self._refusal("takes_over", name=name, sentence=name)
        named, as_it_is = GivenNames(name, room, aliases).put_on(device), Home(self._home.devices, self._home.floors)
        if why := await asyncio.to_thread(objection, as_it_is, device, named, self._catalog, self._language):
            raise HousecallError(self._language.say(why))
        aliases = tuple(each for each in old.aliases + aliases if plain(each) != plain(named.name))
        if len(aliases) < MOST_ALIASES and is_worth_keeping(self._home, device, named):
            aliases += (device.name,)
        await self._keep(given | {device.id: GivenNames(name or old.name, room or old.room, aliases)})

    async def _forget(self, device_id: str, alias: object) -> None:
        """Also for a device that has gone."""
        given = self._store.load()
        old = given.get(device_id, GivenNames())
        others = tuple(each for each in old.aliases if plain(each) != plain(str(alias)))
        new = GivenNames() if alias is None else replace(old, aliases=others)
        if new == old:
            raise self._refusal("not_given")
        await self._keep(given | {device_id: new})

    async def _keep(self, given: dict[str, GivenNames]) -> None:
        given = {device_id: names for device_id, names in given.items() if names != GivenNames()}

        async def store_and_use() -> None:
            await asyncio.to_thread(self._store.save, given)
            self._switchboard.give_names(given)

        await asyncio.shield(store_and_use())  # what is stored must be in force, even if the asker has gone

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
