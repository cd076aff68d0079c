import asyncio
import json

import pytest

from housecall.conversation.announcer import Announcer
from housecall.frontends.mqtt.mute import MuteSwitch
from housecall.frontends.mqtt.say import MOST_WAITING, say_what_is_sent
from housecall.rooms.topics import Topics
from housecall_devices.home import Home
from housecall_devices.link import Link
from housecall_devices.settings import BrokerSettings
from tests.support.faults import latest
from tests.support.processes import eventually

HALL = Topics("housecall", "hall")


class Speaker:
    room = None

    def __init__(self):
        self.announcer = Announcer([], asyncio.Event(), None, Home())
        self.announcer.loudspeakers.append(self)
        self.said, self.is_free = [], asyncio.Event()
        self.is_free.set()

    async def say(self, text):
        self.said.append(text)
        await self.is_free.wait()
        if text == "crash":
            raise RuntimeError(text)


@pytest.fixture
async def link(broker):
    async with Link(BrokerSettings(address=broker.address), "under-test") as link:
        await eventually(lambda: link.connected)
        yield link


@pytest.fixture
async def speaker(link, spy):
    spy.publish("housecall/say", "retained", retain=True)
    speaker = Speaker()
    task = asyncio.create_task(say_what_is_sent(link, HALL, speaker.announcer))
    await asyncio.sleep(0)
    assert await link.flush(30)
    yield speaker
    task.cancel()


async def test_a_room_says_what_is_for_it_or_for_all_in_order(speaker, spy):
    spy.publish("housecall/rooms/attic/say", "not here")
    spy.publish("housecall/rooms/hall/say", "crash")
    spy.publish("housecall/rooms/hall/say", "\ufeffThe post is here.\r\n")
    spy.publish("housecall/say", json.dumps({"text": "饭" * 500}))
    await eventually(lambda: len(speaker.said) == 3)
    assert speaker.said == ["crash", "The post is here.", "饭" * 500]


async def test_what_cannot_be_said_costs_one_log_line(speaker, spy, caplog):
    bad = [b"\xff", "x" * 501, "x" * 100_000, '{"message": "hello"}', '{"text": 5}', " "]
    for payload in (*bad, "good"):
        spy.publish("housecall/say", payload)
    assert await eventually(lambda: speaker.said) == ["good"]
    assert caplog.text.count("was not said") == len(bad)


async def test_a_flood_is_cut_off(speaker, spy, link, caplog):
    speaker.is_free.clear()
    spy.publish("housecall/say", "first")
    await eventually(lambda: speaker.said)
    for number in range(MOST_WAITING + 5):
        spy.publish("housecall/say", str(number))
    await link.flush(30)
    speaker.is_free.set()
    await eventually(lambda: len(speaker.said) > MOST_WAITING)
    assert speaker.said[1:] == list(map(str, range(MOST_WAITING)))
    assert caplog.text.count("waiting already") == 5


async def test_mute_is_obeyed_shown_and_remembered(link, spy, tmp_path):
    changes, marker = [], tmp_path / "new" / "muted"
    spy.publish("housecall/mute", "ON", retain=True)
    MuteSwitch(link, HALL, marker, changes.append)
    await link.flush(30)
    spy.publish("housecall/rooms/attic/mute", "ON")
    for payload in ("true\r\n", "perhaps", b"\xff", "Off", "1", "\ufeff0"):
        spy.publish("housecall/rooms/hall/mute", payload)
    spy.publish("housecall/mute", "ON")
    await eventually(lambda: len(spy.payloads("housecall/rooms/hall/muted")) == 6)
    assert changes == [True, False, True, False, True]
    assert spy.payloads("housecall/rooms/hall/muted") == ["OFF", "ON"] * 3

    after_restart = []
    MuteSwitch(link, HALL, marker, after_restart.append)
    assert after_restart == [True]


async def test_a_mute_that_cannot_be_stored_still_holds_and_is_a_fault(link, spy, tmp_path):
    (tmp_path / "file").touch()
    changes = []
    switch = MuteSwitch(link, HALL, tmp_path / "file" / "muted", changes.append)
    await link.flush(30)
    spy.publish("housecall/mute", "ON")
    await eventually(lambda: latest(spy, "housecall/rooms/hall/muted") == "ON")
    assert (changes, "A restart would undo" in switch.fault) == ([True], True)
