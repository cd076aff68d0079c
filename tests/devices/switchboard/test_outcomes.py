"""A reply may only say what the devices' fresh reports show."""

import asyncio

import pytest

from housecall_devices.device import Ability, Device, Kind, Trait
from housecall_devices.orders import Order, Status
from tests.support.processes import eventually
from tests.support.switchboard import bench_on, entity

SHORT = 0.6
LAMP = {"schema": "json", "sup_clrm": ["color_temp", "xy"], "bri_scl": 254}
BLIND = {"stat_t": "~/motion", "pos_t": "~/state", "set_pos_t": "~/set"}
FAN = {"stat_t": None, "pct_cmd_t": "~/set", "pct_stat_t": "~/state", "spd_rng_max": 3}
OPEN = {"motion": "open"}

# The platform and its config, the retained state, the change, the answer, and the outcome.
ANSWERED = [
    ("switch", {}, "ON", {"power": True}, "ON", Status.DONE),
    ("light", LAMP, None, {"power": True, "brightness": 33}, {"state": "ON", "brightness": 86}, Status.DONE),
    ("light", LAMP, {"state": "ON"}, {"power": True, "kelvin": 6500}, {"color_temp": 153}, Status.DONE),
    ("light", LAMP, None, {"color": (0, 0, 255)}, {"color": {"x": 0.153, "y": 0.048}}, Status.DONE),
    ("fan", FAN, None, {"speed": 40}, "2", Status.DONE),
    ("fan", FAN, None, {"power": True, "speed": 40}, "2", Status.UNCONFIRMED),
    ("cover", BLIND, "0", OPEN, "100", Status.DONE),
    ("cover", BLIND, "0", OPEN, "5", Status.UNDERWAY),
    ("cover", {}, "closed", OPEN, "opening", Status.UNDERWAY),
    ("cover", {}, "opening", {"motion": "stop"}, "stopped", Status.DONE),
    ("vacuum", {}, None, {"activity": "dock"}, {"state": "returning"}, Status.UNDERWAY),
    ("switch", {"stat_t": None}, None, {"power": True}, None, Status.UNCONFIRMED),
    ("switch", {"stat_t": "~/set"}, None, {"power": True}, None, Status.UNCONFIRMED),
    ("scene", {}, None, {"trigger": True}, None, Status.UNCONFIRMED),
]
WAITED_OUT = [
    ("switch", {}, "OFF", {"power": True}, None, Status.NO_ANSWER),  # the light is never said to be on when it is not
    ("switch", {}, "ON", {"power": True}, None, Status.UNCONFIRMED),
    ("switch", {}, None, {"power": True}, "OFF", Status.DIFFERENT),
    ("light", LAMP, None, {"power": True, "brightness": 90}, {"state": "ON", "brightness": 9}, Status.DIFFERENT),
    ("light", LAMP, None, {"color": (0, 0, 255)}, {"color": {"x": 0.7, "y": 0.3}}, Status.DIFFERENT),
    ("fan", FAN, None, {"speed": 40}, "1", Status.DIFFERENT),
    ("lock", {}, "UNLOCKED", {"locked": True}, "JAMMED", Status.DIFFERENT),
    ("lock", {}, "UNLOCKED", {"locked": True}, "LOCKING", Status.UNDERWAY),
    ("cover", BLIND, "0", OPEN, "0", Status.UNCONFIRMED),
    ("cover", {}, "closed", OPEN, "closed", Status.DIFFERENT),
]


@pytest.mark.parametrize(
    ("wait", "platform", "config", "retained", "change", "answer", "status"),
    [(20, *case) for case in ANSWERED] + [(SHORT, *case) for case in WAITED_OUT],
)
async def test_outcome(broker, wait, platform, config, retained, change, answer, status):
    async with bench_on(broker.address, wait_seconds=wait) as bench:
        if retained:
            await bench.publish("x/state", retained, retain=True)
        await bench.publish(*entity(platform, "x", "Thing", **config))
        if answer:
            bench.answer("x/set", ("x/state", answer))
        async with asyncio.timeout(15):  # an answer ends the wait
            assert await bench.status("Thing", **change) is status


async def test_a_retained_state_that_comes_during_the_wait_confirms_nothing(broker):
    async with bench_on(broker.address, wait_seconds=SHORT) as bench:
        await bench.publish("x/state", "ON", retain=True)
        await bench.publish(*entity("switch", "x", "Thing"))
        await bench.publish("x/state", "OFF")
        applying = asyncio.create_task(bench.board.apply([bench.order("Thing", power=True)]))
        bench.link.subscribe("x/state", lambda _: None)  # makes the broker send what it retains again
        [outcome] = (await applying).outcomes
        assert (outcome.status, outcome.after) == (Status.NO_ANSWER, {Trait.POWER: True})


async def test_a_stale_report_before_the_real_one_is_waited_through(broker):
    async with bench_on(broker.address) as bench:
        await bench.publish(*entity("lock", "x", "Door"))
        bench.answer("x/set", ("x/state", "UNLOCKED"), ("x/state", "LOCKING"), ("x/state", "LOCKED"))
        assert await bench.status("Door", locked=True) is Status.DONE


async def test_each_of_several_devices_has_its_own_outcome(broker):
    async with bench_on(broker.address, wait_seconds=SHORT) as bench:
        for slug in "abcd":
            await bench.publish(*entity("switch", slug, slug, avty_t="~/there"))
        await bench.publish(*entity("switch", "e", "e", cmd_tpl="{{ 9 ** 9 ** 9 }}"))
        await bench.publish("c/there", "offline")
        bench.answer("a/set", ("a/state", "ON"))
        orders = [bench.order(slug, power=True) for slug in "abcde"]
        await bench.publish("homeassistant/switch/d/config", "")
        delivery = await bench.apply(*orders)
    expected = [Status.DONE, Status.NO_ANSWER, Status.OFFLINE, Status.NOT_SENT, Status.NOT_SENT]
    assert [outcome.status for outcome in delivery.outcomes] == expected
    assert [message.topic for message in delivery.messages] == ["a/set", "b/set"]


async def test_orders_for_one_device_keep_their_order_and_are_never_retained(broker):
    async with bench_on(broker.address) as bench:
        await bench.publish(*entity("switch", "x", "Thing"))
        bench.answer("x/set", ("x/state", "OFF"))
        delivery = await bench.apply(bench.order("Thing", power=True), bench.order("Thing", power=False))
        assert [outcome.status for outcome in delivery.outcomes] == [Status.DONE, Status.DONE]
        await eventually(lambda: len([each for each in bench.seen if each.topic == "x/set"]) >= 2)
        bench.other.subscribe("x/set", lambda _: None)
        await bench.other.flush(30)
        assert [each.payload for each in bench.seen if each.topic == "x/set"] == [b"ON", b"OFF"]


async def test_what_was_sent_is_believed_but_not_reported(broker):
    async with bench_on(broker.address, devices=[{"name": "Arm", "kind": "mount", "topic": "a", "angle": {}}]) as bench:
        assert await bench.status("Arm", angle=30) is Status.UNCONFIRMED
        assert (bench.state("Arm"), bench.home.believed(bench.device("Arm"))) == ({}, {Trait.ANGLE: 30})


async def test_a_device_inside_the_process(broker):
    async def act(change):
        return {"good": True, "refused": False}[change[Trait.URL]]

    screen = Device("desktop", "Desktop", Kind.SCREEN, {Trait.URL: Ability()})
    async with bench_on(broker.address) as bench:
        bench.board.attach(screen, act)
        delivery = await bench.apply(*(Order(screen, {Trait.URL: url}) for url in ("good", "refused", "raises")))
    assert [outcome.status for outcome in delivery.outcomes] == [Status.DONE, Status.NOT_SENT, Status.NOT_SENT]
