"""The demo home: simulated devices that announce themselves, obey and report, on a broker of their own."""

import asyncio
import tomllib
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from housecall_devices.link import Incoming, Link
from housecall_devices.settings import BrokerSettings, DeclaredDevice
from housecall_devices.simulated.appliances import Appliance
from housecall_devices.simulated.broker import embedded_broker

_DECLARED_KINDS = ("mount", "screen")  # no discovery protocol knows these
_START_SECONDS = 10


@dataclass(frozen=True, slots=True)
class Demo:
    broker: BrokerSettings
    devices: list[DeclaredDevice]
    room: str


def _appliances(names: Mapping[str, Any], here: str | None) -> Iterator[Appliance]:
    plan = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    rooms = names["rooms"] | ({"here": here} if here else {})
    for slug, entry in plan["devices"].items():
        config, state = entry.get("config", {}), entry.get("state", {})
        if options := names["options"].get(slug):
            config, state = {"options": options}, {"state": options[0]}
        yield Appliance(slug, entry["kind"], names["devices"][slug], rooms[entry.get("room", "here")], config, state)


def _declaration(appliance: Appliance) -> DeclaredDevice:
    table: dict[str, object] = {"name": appliance.name, "kind": appliance.kind, "room": appliance.room}
    if appliance.kind == "mount":
        table["turn"] = {"topic": f"{appliance.topic}/set/turn", "state": "{{ value_json.turned }}"}
    return DeclaredDevice.model_validate(table | {"topic": f"{appliance.topic}/set", "state_topic": appliance.topic})


@asynccontextmanager
async def demo_home(
    names: Mapping[str, Any],
    room: str | None = None,
    on_change: Callable[[str, str], None] | None = None,
    show_page: Callable[[str], Awaitable[bool]] | None = None,
) -> AsyncIterator[Demo]:
    """`names` has the tables `rooms`, `devices` and `options`. `show_page` makes the screen real.

    `on_change` is told a device's name and, in a few words, its new state.
    """
    appliances = {appliance.slug: appliance for appliance in _appliances(names, room)}
    declared = [_declaration(each) for each in appliances.values() if each.kind in _DECLARED_KINDS]
    retained = [each.announcement() for each in appliances.values() if each.kind not in _DECLARED_KINDS]
    retained += [each.report() for each in appliances.values() if each.state]
    async with embedded_broker(retained) as broker, Link(broker, "demo-home") as link:
        showing: set[asyncio.Task[None]] = set()

        async def show(screen: Appliance, show_page: Callable[[str], Awaitable[bool]]) -> None:
            report = screen.report()
            if await show_page(screen.state["url"]):
                link.publish(report)

        def obey(command: Incoming) -> None:
            _, slug, _, *key = command.topic.split("/")
            words = appliances[slug].obey("/".join(key), command.payload.decode())
            if on_change:
                on_change(appliances[slug].name, words)
            if show_page and appliances[slug].kind == "screen":
                showing.add(task := asyncio.create_task(show(appliances[slug], show_page)))
                task.add_done_callback(showing.discard)
            else:
                link.publish(appliances[slug].report(), retain=True)

        link.subscribe("demo/+/set", obey)
        link.subscribe("demo/+/set/+", obey)
        await link.wait_connected(_START_SECONDS)
        await link.flush(_START_SECONDS)
        yield Demo(broker, declared, appliances["ceiling_light"].room)
