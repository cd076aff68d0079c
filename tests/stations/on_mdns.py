"""Announces some devices, and prints what `housecall satellites` finds. Only for a network namespace of its own."""

import asyncio

from zeroconf.asyncio import AsyncServiceInfo, AsyncZeroconf

from tests.support.daemon import housecall_here
from tests.support.esphome import KEY, WireDevice
from tests.support.wyoming import satellite


async def main():
    async with (
        WireDevice().serving() as puck,
        WireDevice(KEY).serving() as locked,
        WireDevice(has_a_voice=False).serving() as plug,
        satellite() as room,
        AsyncZeroconf() as mdns,
    ):
        devices = {"Puck": ("_esphomelib", puck), "Locked": ("_esphomelib", locked), "Plug": ("_esphomelib", plug)}
        for name, (kind, device) in (devices | {"Pi": ("_wyoming", room)}).items():
            kind, port = f"{kind}._tcp.local.", int(device.address.split(":")[1])
            where = {"port": port, "server": f"{name}.local.", "parsed_addresses": ["127.0.0.1"]}
            info = AsyncServiceInfo(kind, f"{name.lower()}.{kind}", properties={"friendly_name": name}, **where)
            await mdns.async_register_service(info, cooperating_responders=True)
        await room.listens()
        print((await asyncio.to_thread(housecall_here, "satellites", "--json")).stdout)


asyncio.run(main())
