"""The page, served in this process for a real assistant on a real broker."""

import asyncio
import tomllib
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from urllib.parse import unquote

from housecall import paths
from housecall.app.assembly import catalog_of, open_assistant
from housecall.app.house import open_house
from housecall.conversation.turn import Request
from housecall.errors import HousecallError
from housecall.frontends.daemon_view import DaemonView
from housecall.frontends.mqtt.mute import MuteSwitch
from housecall.frontends.voice.service import StationService
from housecall.frontends.web.link import PageLink
from housecall.frontends.web.server import serve_page
from housecall.rooms.topics import Topics
from housecall.settings.root import Settings
from housecall.settings.web import WebSettings
from tests.support.processes import free_port

NO_MODELS = {"audio": False, "model": {"enabled": False}, "chat": {"enabled": False}}


@dataclass
class Microphone:
    """Stands in for the voice front end, of which the page only reads these."""

    listens: bool = True
    level: float = 0.0
    stations: tuple = ()
    wake_phrase: str = "okay nabu"
    faults: dict = field(default_factory=dict)


class Hosted:
    def __init__(self, view, faults):
        self.view, self.faults = view, faults
        self.assistant, self.home = view.assistant, view.switchboard.home
        self.url = f"http://127.0.0.1:{view.settings.web.port}"

    async def start(self):
        link = PageLink(self.view.settings.web)
        self.serving = asyncio.create_task(serve_page(self.view, link))
        with suppress(HousecallError):
            self.link = await link.tell(None)
            self.token = unquote(self.link.partition("#token=")[2])

    async def stop(self):
        self.serving.cancel()
        with suppress(asyncio.CancelledError):
            await self.serving

    async def say(self, text, **fields):
        return await self.assistant.answer(Request(text, conversation="elsewhere", **fields))

    def id_of(self, name):
        return next(device.id for device in self.home.devices if device.name == name)

    def state_of(self, name):
        return self.home.state(self.home.get(self.id_of(name)))


async def until(ready):
    async with asyncio.timeout(60):
        while not ready():  # noqa: ASYNC110
            await asyncio.sleep(0.02)


@asynccontextmanager
async def hosted(file="", web=None, voice_of=lambda *_: Microphone(), **more):
    settings = Settings.model_validate(NO_MODELS | tomllib.loads(file) | more)
    async with open_house(settings) as house, open_assistant(settings, catalog_of(settings), house, True) as assistant:
        await house.switchboard.ready()
        # Chosen last, or a connection to the broker could be given the same port.
        settings = settings.model_copy(update={"web": WebSettings(**{"port": free_port()} | (web or {}))})
        topics, faults = Topics(settings.prefix, None), {}
        mute = MuteSwitch(house.link, topics, paths.state_folder(None) / "muted", lambda _: None)
        voice = voice_of(settings, assistant)
        services = {**assistant.services, "stations": StationService(voice, assistant).respond}
        view = DaemonView(settings, assistant, services, house.switchboard, topics, mute, voice, lambda: faults)
        host = Hosted(view, faults)
        await host.start()
        try:
            yield host
        finally:
            await host.stop()
