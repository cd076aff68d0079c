"""The end that locks, closes or switches off, with devices that are played on a real broker."""

import asyncio
import tomllib
from contextlib import asynccontextmanager

import pytest

from housecall import paths
from housecall.app.assembly import catalog_of, open_assistant
from housecall.app.house import open_house
from housecall.settings.root import Settings
from tests.schedules.household import Household, full_disk, household, until
from tests.support.switchboard import link_of

HOME = """
area = "Yard"
audio = false
model.enabled = false
chat.enabled = false
schedules.timezone = "Europe/London"
devices = [
  {name = "Side door", kind = "lock", topic = "door/set", state_topic = "door", availability = "door/up"},
  {name = "Sprinklers", kind = "valve", topic = "water/set", state_topic = "water", availability = "water/up"},
  {name = "Heater", kind = "switch", topic = "heater/set", state_topic = "heater", availability = "heater/up"},
  {name = "Pump", kind = "switch", topic = "pump/set"},
]
"""
STATES = {"LOCK": "LOCKED", "UNLOCK": "UNLOCKED", "OPEN": "open", "CLOSE": "closed", "ON": "ON", "OFF": "OFF"}
DOOR = "unlock the side door for a minute → yes"
WATER = "open the sprinklers for a minute"
HEATER = "turn on the heater for a minute"


class Devices:
    """Each obeys, unless `answers` has something else for it to say, or None."""

    def __init__(self, spy):
        self.spy, self.answers = spy, {}
        for name, state in (("door", "LOCKED"), ("water", "closed"), ("heater", "OFF")):
            spy.publish(name, state, retain=True)
        spy.client.message_callback_add("+/set", self._obey)

    def _obey(self, client, _data, message):
        name = message.topic.partition("/")[0]
        if answer := self.answers.get(name, STATES.get(message.payload.decode())):
            client.publish(name, answer, retain=True)
        self.spy.messages.append(message)

    def commands(self):
        return self.spy.payloads("+/set")


class Yard(Household):
    @property
    def fault(self):
        return self.assistant.schedules.faults()["schedules"]

    @property
    def notices(self):
        return list(self.schedules.untold().values())

    async def hears(self, topic, payload):
        await asyncio.to_thread(self.spy.publish, topic, payload, True)
        await self.caught_up()

    async def caught_up(self):
        assert await link_of(self.assistant.switchboard).flush(30)
        await asyncio.sleep(0.05)


@pytest.fixture
def devices(spy):
    return Devices(spy)


@pytest.fixture
def yard(broker, spy, devices, time):
    @asynccontextmanager
    async def running():
        settings = Settings.model_validate(tomllib.loads(HOME) | {"broker": broker.address})
        async with open_house(settings) as house, open_assistant(settings, catalog_of(settings), house, True) as one:
            await house.switchboard.ready()
            one.online.set()
            family = Yard(one, house.switchboard.home)
            family.spy = spy
            yield family

    return running


async def test_one_that_is_confirmed_on_time_leaves_nothing_behind(yard, devices, time):
    async with yard() as family:
        await family.say(f"{DOOR} → turn on the pump for a minute")
        time.passes(60)
        await until(lambda: not family.scheduled and len(devices.commands()) == 4)
        assert (set(devices.commands()[2:]), family.fault, family.notices) == ({"LOCK", "OFF"}, None, [])


@pytest.mark.parametrize(
    ("said", "topic", "name", "commands"),
    [
        (DOOR, "door", "Side door", ["UNLOCK", "LOCK"]),
        (WATER, "water", "Sprinklers", ["OPEN", "CLOSE"]),
        (HEATER, "heater", "Heater", ["ON", "OFF"]),
        ("turn on the heater and turn it off in a minute", "heater", "Heater", ["ON", "OFF"]),
    ],
)
async def test_it_waits_as_a_fault_for_a_device_that_is_offline(yard, devices, time, said, topic, name, commands):
    async with yard() as family:
        await family.say(said)
        await family.hears(f"{topic}/up", "offline")
        time.passes(60)
        await until(lambda: family.notices)
        assert f"no confirmation from {name}" in family.fault
        assert (await family.say("what time is it")).endswith("on Wednesday at 3:01 PM. I keep trying.")
        time.passes(86400)
        await family.hears(f"{topic}/up", "online")
        await until(lambda: not family.scheduled)
        assert (devices.commands(), family.fault) == (commands, None)
        assert (await family.say("what time is it")).endswith("was late, but is done.")


async def test_it_outlasts_a_broker_that_restarts(yard, broker, devices, time):
    async with yard() as family:
        await family.say(WATER)
        broker.stop()
        await until(lambda: not link_of(family.assistant.switchboard).connected)
        time.passes(600)
        await until(lambda: family.fault)
        broker.start()
        await until(lambda: time.passes(1) or not family.scheduled)  # the valve may come back after the daemon
        assert (devices.commands()[-1], family.fault) == ("CLOSE", None)


async def test_it_outlasts_the_daemon_however_often_that_stops(yard, devices, time):
    async with yard() as family:
        await family.say(DOOR)
    time.passes(7 * 86400)
    devices.answers["door"] = None
    async with yard() as family:
        await until(lambda: family.told and family.fault)
    del devices.answers["door"]
    async with yard() as family:
        await until(lambda: not family.scheduled)
        assert (devices.commands(), family.fault) == (["UNLOCK", "LOCK", "LOCK"], None)
        assert [text.endswith("was late, but is done.") for text in family.notices] == [True]


@pytest.mark.parametrize("answer", [None, "JAMMED", "UNLOCKED"])
async def test_a_lock_that_does_not_lock_is_tried_again_after_a_pause(yard, devices, time, answer):
    async with yard() as family:
        await family.say(DOOR)
        devices.answers["door"] = answer
        time.passes(60)
        await until(lambda: family.fault)
        await family.caught_up()
        assert devices.commands() == ["UNLOCK", "LOCK"]
        del devices.answers["door"]
        time.passes(2)
        await until(lambda: not family.scheduled)
        assert (devices.commands(), family.told.count("Locked Side door.")) == (["UNLOCK", "LOCK", "LOCK"], 0)


async def test_a_stale_state_on_the_broker_is_no_confirmation(yard, spy, devices, time):
    async with yard() as family:
        await family.say(HEATER)
    spy.publish("heater", "OFF", retain=True)
    devices.answers["heater"] = None
    time.passes(60)
    async with yard() as family:
        await until(lambda: family.told)
        del devices.answers["heater"]
        await family.hears("heater", "ON")
        time.passes(2)
        await until(lambda: not family.scheduled)
        assert devices.commands() == ["ON", "OFF", "OFF"]


async def test_a_device_that_is_off_and_reports_only_changes_is_no_fault(yard, spy, devices, time):
    async with yard() as family:
        await family.say(HEATER)
    spy.publish("heater", "OFF", retain=True)
    devices.answers["heater"] = None
    time.passes(60)
    async with yard() as family:
        await until(lambda: family.told)
        await family.caught_up()
        time.passes(60)
        await until(lambda: not family.scheduled)
        assert (family.fault, family.notices) == (None, [])


async def test_it_is_dropped_when_somebody_asks_for_the_opposite_while_it_is_overdue(yard, devices, time):
    async with yard() as family:
        await family.say(WATER)
        devices.answers["water"] = None
        time.passes(60)
        await until(lambda: family.fault)
        del devices.answers["water"]
        await family.say("open the sprinklers")
        await until(lambda: not family.scheduled)
        assert (devices.commands(), family.fault) == (["OPEN", "CLOSE", "OPEN"], None)
        assert "because somebody has worked Sprinklers since" in await family.say("what time is it")


@pytest.mark.parametrize("said", ["stop", "stop the sprinklers", "close the sprinklers"])
async def test_it_is_kept_when_somebody_tries_in_vain_to_stop_the_water(yard, devices, time, said):
    async with yard() as family:
        await family.say(WATER)
        devices.answers["water"] = None
        time.passes(60)
        await until(lambda: family.fault)
        await family.say(said)
        await family.caught_up()
        assert family.scheduled == ["in 60s: close Sprinklers"]


async def test_a_door_that_is_locked_by_hand_while_it_is_overdue_may_be_unlocked_again(yard, devices, time):
    async with yard() as family:
        await family.say(DOOR)
        devices.answers["door"] = None
        time.passes(60)
        await until(lambda: family.fault)
        await family.hears("door", "LOCKED")
        await family.hears("door", "UNLOCKED")
        time.passes(3600)
        await until(lambda: not family.scheduled)
        assert (devices.commands(), family.fault) == (["UNLOCK", "LOCK"], None)


@pytest.mark.parametrize(
    ("reports", "is_sent"),
    [
        (["heater=OFF", 5, "heater=ON"], False),
        (["heater=OFF"], False),
        (["heater=ON"], True),
        (["heater=OFF", "heater=ON"], True),  # an old state, repeated
        (["heater=OFF", "heater/up=offline", 5, "heater/up=online", "heater=ON"], True),  # a power cut
    ],
)
async def test_before_its_time_only_a_hand_on_the_device_drops_it(yard, devices, time, reports, is_sent):
    async with yard() as family:
        await family.say(HEATER)
        for report in reports:
            time.passes(report) if isinstance(report, int) else await family.hears(*report.split("="))
        time.passes(60)
        await until(lambda: not family.scheduled)
        await family.caught_up()
        assert devices.commands() == ["ON", "OFF"][: 1 + is_sent]


@pytest.mark.parametrize(
    ("meanwhile", "commands"),
    [
        ("turn off the heater → turn on the heater", ["ON", "OFF", "ON"]),
        ("turn on the heater", ["ON", "ON", "OFF"]),
        ("turn off the heater → turn on the heater for 30 seconds", ["ON", "OFF", "ON", "OFF"]),
        ("turn off the heater for 10 seconds", ["ON", "OFF", "ON", "OFF"]),
    ],
)
async def test_before_its_time_only_off_and_on_again_drops_it(yard, devices, time, meanwhile, commands):
    async with yard() as family:
        await family.say(f"{HEATER} → {meanwhile}")
        time.passes(10)
        await until(lambda: len(family.scheduled) < 2 and not family.schedules.under_way)
        time.passes(60)
        await until(lambda: not family.scheduled and len(devices.commands()) >= len(commands))
        assert devices.commands() == commands


async def test_an_undo_that_fails_does_not_take_the_shut_off_away(yard, devices, time):
    async with yard() as family:
        await family.say(WATER)
        await family.hears("water/up", "offline")
        assert "I keep trying." in await family.say("undo")
        await until(lambda: family.fault)
        await family.hears("water/up", "online")
        await until(lambda: not family.scheduled)
        assert devices.commands() == ["OPEN", "CLOSE"]


async def test_one_that_is_overdue_goes_with_a_yes_and_comes_back_with_an_undo(yard, devices, time):
    async with yard() as family:
        await family.say(WATER)
        await family.hears("water/up", "offline")
        time.passes(600)
        await until(lambda: family.fault)
        assert (await family.say("cancel the timer", "two")).startswith("Shall I cancel the plan to close Sprinklers")
        await family.say("yes", "two")
        assert (family.scheduled, family.fault) == ([], None)
        await family.say("undo", "two")
        await family.hears("water/up", "online")
        await until(lambda: devices.commands() == ["OPEN", "CLOSE"])


async def test_on_a_full_disk_it_is_not_sent_again_after_a_restart(yard, devices, time, capfd):
    with capfd.disabled():
        async with yard() as family:
            await family.say(WATER)
            with full_disk():
                time.passes(60)
                await until(lambda: not family.scheduled)
    async with yard() as family:
        assert (family.scheduled, devices.commands()) == ([], ["OPEN", "CLOSE"])
        await family.say("set a timer for a minute")
        assert not list(paths.state_folder().glob("schedules.db.*"))


@pytest.mark.parametrize(("late_s", "changes"), [(0, 3), (600, 1)])
async def test_of_a_mixed_end_only_the_switching_off_is_kept_past_its_grace(broker, time, late_s, changes):
    async with household(broker) as family:
        await family.say("turn off the reading lamp → set the lounge lights to 10 percent for a minute")
        family.done.clear()
        time.passes(60 + late_s)
        await family.settled()
        assert len(family.done) == changes
        assert [change for change in family.done if "Reading Lamp" in change][-1] == "Reading Lamp: power=False"
        assert ("I missed" in await family.say("thanks")) == bool(late_s)
