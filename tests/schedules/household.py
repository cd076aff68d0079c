"""An assistant with schedules, for the two homes of tests/understanding, whose clock a test sets."""

import asyncio
import resource
import signal
from contextlib import asynccontextmanager, contextmanager
from datetime import datetime
from uuid import uuid4
from zoneinfo import ZoneInfo

from housecall.app.assembly import catalog_of, open_assistant
from housecall.app.house import House
from housecall.conversation.turn import Request
from housecall.settings.root import Settings
from housecall_devices.backends.mqtt import MqttBackend
from housecall_devices.link import Link
from housecall_devices.settings import BrokerSettings
from housecall_devices.switchboard import Switchboard
from tests.understanding.homes import ROOMS, make_home

LONDON = ZoneInfo("Europe/London")
WEDNESDAY_AT_THREE = "2027-03-10 15:00"


def instant(local):
    return datetime.fromisoformat(local).replace(tzinfo=LONDON).timestamp()


def language_of(text):
    return "zh" if any("\u4e00" <= character <= "\u9fff" for character in text) else "en"


class Time:
    """Stands still until it is moved."""

    def __init__(self, monkeypatch):
        self.wall, self.up, self.boot, self.is_settled = instant(WEDNESDAY_AT_THREE), 1000.0, "first", True
        clock = "housecall.schedules.clock.Clock"
        monkeypatch.setattr(f"{clock}.now", lambda _: self.wall)
        monkeypatch.setattr(f"{clock}.uptime", lambda _: self.up)
        monkeypatch.setattr(f"{clock}.boot", property(lambda _: self.boot))
        monkeypatch.setattr(f"{clock}.is_settled", lambda _: self.is_settled)
        monkeypatch.setattr("housecall.schedules.runner._LOOKS_EVERY_S", 0.01)
        monkeypatch.setattr("housecall.schedules.shut_off_runner._LOOKS_EVERY_S", 0.01)
        monkeypatch.setattr("housecall.schedules.ringer._SHORTEST_ROUND_S", 0.01)

    def passes(self, seconds):
        self.wall, self.up = self.wall + seconds, self.up + seconds

    def comes(self, local):
        self.passes(instant(local) - self.wall)


class Household:
    def __init__(self, assistant, home):
        self.assistant, self.home, self.schedules = assistant, home, assistant.dialogue.executor.deferrer.schedules
        self.done, self.told, self.conversations = [], [], 0
        assistant.watchers.append(
            lambda turn: str(turn.request.id).startswith("schedule") and self.told.append(turn.reply)
        )

    async def say(self, text, conversation="one"):
        """The reply to the last of these turns, which " → " divides."""
        for turn in text.split(" → "):
            reply = (await self.assistant.answer(Request(turn, conversation=conversation))).reply
        return reply

    async def afresh(self, text):
        """In a new conversation, with nothing scheduled or done."""
        self.schedules.entries, self.conversations = {}, self.conversations + 1
        self.done.clear()
        for device_id, state in self.first_states.items():
            self.home.record(device_id, state)
        return await self.say(text, str(self.conversations))

    @property
    def scheduled(self):
        return [f"{entry.rule}: {entry.label or entry.kind}" for entry in self.schedules.soonest_first()]

    async def settled(self):
        """Waits until nothing is due or under way."""
        await asyncio.sleep(0.03)
        await until(lambda: not (self.schedules.under_way or self.schedules.writing.locked() or self._due()))
        await asyncio.sleep(0)

    def _due(self):
        return any(
            e.due <= self.schedules.clock.now() and e.paused_with is None for e in self.schedules.entries.values()
        )


@contextmanager
def full_disk():
    limit, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, limit[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limit)
        signal.signal(signal.SIGXFSZ, handler)


async def until(condition):
    async with asyncio.timeout(30):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.005)


@asynccontextmanager
async def household(broker, code="en", is_daemon=True, **more):
    """Its devices obey inside this process. With `demo`, nothing is stored."""
    place = {"latitude": 51.5, "longitude": -0.1}
    given = {"language": code, "model": {"enabled": False}, "chat": {"enabled": False}, "place": place}
    settings = Settings.model_validate(given | {"schedules": {"timezone": "Europe/London"}} | more)
    async with Link(BrokerSettings(address=broker.address), f"household-{uuid4()}") as link:
        mqtt = MqttBackend(link)
        switchboard, model = Switchboard([mqtt]), make_home(code)
        house = House(switchboard, next(iter(ROOMS[code])), mqtt=mqtt)

        def obeying(device):
            async def act(change):
                family.done.append(f"{device.name}: {' '.join(f'{key}={value}' for key, value in change.items())}")
                switchboard.home.record(device.id, change)
                return True

            return act

        for device in model.devices:
            switchboard.attach(device, obeying(device))
            switchboard.home.record(device.id, model.state(device))
        await switchboard.ready()
        async with open_assistant(settings, catalog_of(settings), house, is_daemon) as assistant:
            family = Household(assistant, switchboard.home)
            family.first_states = {device.id: model.state(device) for device in model.devices}
            await link.flush(30)
            assistant.online.set()  # as the MQTT frontend would
            await link.flush(30)
            yield family
