"""The backends and the devices that the settings come to."""

import asyncio
import logging
import secrets
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from housecall import paths
from housecall.desktop import has_desktop, open_page
from housecall.errors import HousecallError
from housecall.languages.language import load_language, phrase
from housecall.music.demo import DemoPlayer
from housecall.settings.root import Settings
from housecall.store.devices import DeviceStore
from housecall.store.names import NameStore
from housecall.understanding.names import home_words, room_sorts
from housecall_devices.backends.mqtt import MqttBackend
from housecall_devices.device import Ability, Device, Kind, Trait
from housecall_devices.link import Link
from housecall_devices.memory import Memory
from housecall_devices.naming import GivenNames
from housecall_devices.orders import Message
from housecall_devices.settings import BrokerSettings, DeclaredDevice
from housecall_devices.switchboard import Switchboard

if TYPE_CHECKING:
    from housecall_devices.backends.hub import HubBackend

log = logging.getLogger(__name__)


_THIS_MACHINE = BrokerSettings(address="localhost")


@dataclass(frozen=True, slots=True)
class House:
    switchboard: Switchboard
    area: str | None  # the microphone's room
    store: DeviceStore | None = None  # none for simulated devices, which are new at each start
    mqtt: MqttBackend | None = None
    hub: "HubBackend | None" = None
    _unopened: Link = field(default_factory=lambda: Link(_THIS_MACHINE, "unopened"), init=False)

    @property
    def link(self) -> Link:
        """With no broker, one that never connects: what is published goes nowhere."""
        return self.mqtt.link if self.mqtt else self._unopened


@asynccontextmanager
async def open_house(
    settings: Settings, will: Message | None = None, on_demo_change: Callable[[str, str], None] | None = None
) -> AsyncIterator[House]:
    broker, declared, area = settings.broker or _THIS_MACHINE, settings.devices, settings.area
    async with AsyncExitStack() as lifetime:
        if settings.demo:
            from housecall_devices.simulated.demo import demo_home

            show_page = _open_in_browser if has_desktop() else None
            names = load_language(settings.language).data("demo")
            demo = await lifetime.enter_async_context(demo_home(names, area, on_demo_change, show_page))
            simulated = [device for device in demo.devices if all(device.id != own.id for own in declared)]
            broker, declared, area = demo.broker, [*declared, *simulated], demo.room
        needs_screen = all(device.kind is not Kind.SCREEN for device in declared)
        screen_name = load_language(settings.language).say(phrase("name.screen"))
        if needs_screen and not has_desktop():
            declared = [*declared, _agents_screen(screen_name, settings.prefix)]
        mqtt = hub = None
        if settings.uses_broker:
            link = await lifetime.enter_async_context(Link(broker, f"housecall-{secrets.token_hex(6)}", will))
            mqtt = MqttBackend(link, declared, settings.discovery)
        if url := settings.hub_url:
            from housecall_devices.backends.hub import HubBackend, HubLink

            table = settings.homeassistant
            hub = await lifetime.enter_async_context(HubBackend(HubLink(url, table.read_token, table.ca_file)))
        room_words, class_words = home_words()
        store = None if settings.demo else DeviceStore(paths.devices_file(settings.state_folder))
        switchboard = Switchboard(
            [backend for backend in (mqtt, hub) if backend],
            own_rooms=[device.room for device in declared if device.room],
            overrides=settings.overrides,
            given_names=_given_names(settings),
            floors=settings.floors,
            room_words={**room_words, area.casefold(): area} if area else room_words,
            room_sorts=room_sorts(settings.language),
            area=area,
            class_words=class_words,
            memory=_memory_in(store) if store else None,
        )
        if needs_screen and has_desktop():
            desktop = Device("desktop", screen_name, Kind.SCREEN, {Trait.URL: Ability()}, area, source="desktop")
            switchboard.attach(desktop, lambda change: _open_in_browser(str(change[Trait.URL])))
        await _add_players(settings, switchboard, area, lifetime, on_demo_change)
        while settings.demo and not await switchboard.ready():  # noqa: ASYNC110
            await asyncio.sleep(0.1)  # its broker shares this loop, which the rest of a slow start would hold up
        yield House(switchboard, area, store, mqtt, hub)


@asynccontextmanager
async def open_switchboard(settings: Settings) -> AsyncIterator[Switchboard]:
    """The devices, for a command that only looks at them."""
    async with open_house(settings) as house:
        await house.switchboard.ready()
        yield house.switchboard


def name_store(settings: Settings) -> NameStore:
    return NameStore(paths.names_file(settings.state_folder))


async def _add_players(
    settings: Settings,
    switchboard: Switchboard,
    area: str | None,
    lifetime: AsyncExitStack,
    on_demo_change: Callable[[str, str], None] | None,
) -> None:
    if settings.players:
        from housecall.music.mpd.backend import MpdBackend

        for player in settings.players:
            switchboard.add(await lifetime.enter_async_context(MpdBackend(player, settings.radio).opened()))
    elif settings.demo:
        switchboard.add(DemoPlayer(settings.language, area, on_demo_change))


def _memory_in(store: DeviceStore) -> Memory:
    if store.fault:
        log.warning("%s", store.fault)
    return Memory(store.remembered.matched_names, store.remembered.modes)


def _given_names(settings: Settings) -> dict[str, GivenNames]:
    try:
        return name_store(settings).load()
    except HousecallError as fault:
        log.warning("%s", fault)
        return {}


def _agents_screen(name: str, prefix: str) -> DeclaredDevice:
    """The screen that `housecall browser` is, with no settings on either side."""
    topic = f"{prefix}/browser"
    return DeclaredDevice(name=name, kind=Kind.SCREEN, topic=topic, state_topic=f"{topic}/opened")


async def _open_in_browser(url: str) -> bool:
    if not (opened := await open_page(url)):
        log.warning("No browser took the page. Install one, or name its command in BROWSER.")
    return opened
