"""Says sentences to an assistant whose devices obey inside this process, and notes what came of them."""

import os
import threading
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal
from unittest.mock import patch

from housecall import paths
from housecall.app.assembly import open_assistant
from housecall.app.house import House
from housecall.calls.evidence import Evidence
from housecall.conversation.dry_run import DryRun, dry_run
from housecall.conversation.turn import Request, Turn
from housecall.functions.catalog import make_catalog
from housecall.functions.user_functions import UserFunction
from housecall.guard.guard import Guard
from housecall.lists.tools import lists_in
from housecall.schedules.clock import Clock
from housecall.settings.root import Settings
from housecall_devices.backends.mqtt import MqttBackend
from housecall_devices.device import Trait
from housecall_devices.link import Link
from housecall_devices.settings import BrokerSettings
from housecall_devices.switchboard import Switchboard
from tests.schedules.household import WEDNESDAY_AT_THREE, instant
from tests.support.lookups import Services
from tests.support.loudspeaker import NotingSpeaker
from tests.support.mosquitto import Mosquitto

VOLUME = 60
_MOVING = {Trait.MOTION, Trait.POSITION, Trait.TILT, Trait.ACTIVITY}


def _own(name, description, phrases, **fields):
    return UserFunction(name, description, phrases, fields, lambda _handle, **_: None)


OWN = (
    _own(
        "drive",
        "Drive the car ahead.",
        ["forward {distance} centimetres", "forward", "前进{distance}厘米"],
        distance=(float, 20),
    ),
    _own("honk", "Sound the horn.", ["honk {times} times", "鸣笛"], times=(int, 1)),
    _own("brake", "Halt the car.", ["stop", "停"]),
    _own("feed", "Feed a pet.", ["feed the {pet} now"], pet=(Literal["cat", "Gold Fish"], ...)),
    _own("announce", "Speak a text.", ["announce {text}", "{text} on the board"], text=(str, ...)),
    # Parser intents have these names.
    _own("message", "Show a text on the doorbell.", [], text=(str, "")),
    _own("shop", "Unlock the workshop.", []),
)


@dataclass
class Step:
    """One turn. Devices go by their names, with the room where two have one name."""

    states_before: dict
    scheduled_before: list
    turn: Turn | None = None
    foreseen: DryRun | None = None
    orders: list = field(default_factory=list)  # (device, change)

    @property
    def changes(self):
        return merged(self.orders)


def merged(orders):
    changes = {}
    for name, change in orders:
        changes.setdefault(name, {}).update({str(trait): value for trait, value in change.items()})
    return changes


class Bench:
    def __init__(self, assistant, board, setting):
        self.assistant, self.board, self.home = assistant, board, board.home
        self.guard = Guard(self.home, assistant.catalog)
        self.schedules = assistant.dialogue.executor.deferrer.schedules
        self.setting, self.steps, self.names = setting, [], {}
        self._numbers, self._first_states, self._has_moved = count(), {}, True

    def reset(self, setting):
        # What was set moving is remembered across conversations, so those devices are exchanged for new ones.
        if self._has_moved or setting is not self.setting:
            self._furnish(setting.home)
        self.setting, self.steps, self._conversation = setting, [], str(next(self._numbers))
        self.schedules.entries = {}
        self._empty_the_lists()
        surroundings = self.assistant.dialogue.decider.interpreter.surroundings
        surroundings.automations.clear()
        surroundings.operations.ringer.stop(remember=False)
        self.assistant.announcer.loudspeakers[:] = [NotingSpeaker(volume=VOLUME)]
        self.home.memory.modes.clear()
        self.home._assumed.clear()
        for device in self.home.devices:
            self.home.record(device.id, dict.fromkeys(self.home.state(device)) | self._first_states[device.id])

    async def say(self, text, dry_run_first=False):
        self.steps.append(step := Step(self.states(), self.scheduled()))
        if dry_run_first:
            context = self.assistant.sessions.of(self._conversation).context
            step.foreseen = dry_run(self.assistant.dialogue, text, self.setting.area, context)
        step.turn = await self.assistant.answer(Request(text, self.setting.area, self._conversation))
        return step

    def check(self, calls, said=""):
        return self.guard.check(calls, self.setting.area, Evidence(), said=said)

    def states(self):
        return merged((self.names[device.id], self.home.state(device)) for device in self.home.devices)

    def scheduled(self):
        return [f"{entry.rule}: {entry.label or entry.kind}" for entry in self.schedules.soonest_first()]

    def _empty_the_lists(self):
        lists_in(self.assistant.catalog).own.lists = ()
        paths.lists_file(paths.state_folder() / "demo").unlink(missing_ok=True)

    def _furnish(self, pattern):
        for device in list(self.home.devices):
            self.board._short_names.remove(device.id)
        self.home.own_floors, self._has_moved, prefix = pattern.floors, False, f"{next(self._numbers)}-"
        names = [device.name for device in pattern.devices]
        for device in pattern.devices:
            new = replace(device, id=prefix + device.id, members=tuple(prefix + one for one in device.members))
            self.names[new.id] = device.name if names.count(device.name) == 1 else f"{device.name} in {device.room}"
            self._first_states[new.id] = pattern.state(device)
            self.board.attach(new, self._obeying(new))

    def _obeying(self, device):
        async def act(change):
            self.steps[-1].orders.append((self.names[device.id], change))
            self._has_moved |= not _MOVING.isdisjoint(change)
            self.home.record(device.id, change)
            return True

        return act


@asynccontextmanager
async def benches():
    """`await bench_for(setting)` is a bench with nothing said yet. The clock stands still."""
    async with AsyncExitStack() as lifetime:
        enter, opened = lifetime.enter_context, {}
        folder = Path(enter(TemporaryDirectory()))
        enter(patch.dict(os.environ, XDG_STATE_HOME=str(folder)))
        broker, services = enter(Mosquitto(folder)), enter(Services())
        threading.Thread(target=services.serve_forever, args=(0.1,), daemon=True).start()
        lifetime.callback(services.shutdown)
        now = instant(WEDNESDAY_AT_THREE)
        enter(patch.multiple(Clock, now=lambda _: now, uptime=lambda _: 1000.0, is_settled=lambda _: True))

        async def open_bench(setting):
            link = Link(BrokerSettings(address=broker.address), f"corpus-{len(opened)}")
            board = Switchboard([mqtt := MqttBackend(await lifetime.enter_async_context(link))])
            await board.ready()
            own = OWN if "own functions" in setting.options else ()
            catalog = make_catalog(sites={"news": "https://news.example/"}, own=own)
            opening = open_assistant(_settings(setting, services.url), catalog, House(board, None, mqtt=mqtt), True)
            assistant = await lifetime.enter_async_context(opening)
            assistant.online.set()
            return Bench(assistant, board, setting)

        async def bench_for(setting):
            if (key := (setting.code, setting.options)) not in opened:
                opened[key] = await open_bench(setting)
            opened[key].reset(setting)
            return opened[key]

        yield bench_for


def _settings(setting, url):
    given = {
        "language": setting.code,
        "demo": True,  # no schedule or history is stored
        "model": {"enabled": False},
        "chat": {"enabled": False},
        "place": {"name": "Leeds", "latitude": 51.5, "longitude": -0.1},
        "schedules": {"timezone": "Europe/London"},
    }
    if "no look-ups" not in setting.options:
        given |= {"weather": {"service": "open-meteo", "url": url, "geocoding_url": url}, "search": {"url": url}}
    return Settings.model_validate(given)
