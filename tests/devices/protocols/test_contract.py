"""What every discovery protocol must do, on a real broker."""

import json
from dataclasses import dataclass

import pytest

from housecall_devices import limits
from housecall_devices.device import Kind
from housecall_devices.orders import Status
from tests.support.switchboard import bench_on, entity, tasmota_board, zigbee_node, zigbee_switch


@dataclass
class Dialect:
    source: str
    announce: object
    command: tuple
    report: tuple
    offline: tuple
    withdrawal: str = ""


DIALECTS = [
    Dialect(
        "homeassistant",
        lambda name: entity("switch", "plug", name, avty_t="~/there"),
        ("plug/set", "ON"),
        ("plug/state", "ON"),
        ("plug/there", "offline"),
    ),
    Dialect(
        "zigbee2mqtt",
        lambda name: ("zigbee2mqtt/bridge/devices", [zigbee_node("0x1", name, zigbee_switch())]),
        ("zigbee2mqtt/Kitchen plug/set", '{"state": "ON"}'),
        ("zigbee2mqtt/Kitchen plug", {"state": "ON"}),
        ("zigbee2mqtt/Kitchen plug/availability", {"state": "offline"}),
        withdrawal="[]",
    ),
    Dialect(
        "tasmota",
        tasmota_board,
        ("cmnd/board/POWER1", "ON"),
        ("stat/board/RESULT", {"POWER": "ON"}),
        ("tele/board/LWT", "Offline"),
    ),
]
pytestmark = pytest.mark.parametrize("dialect", DIALECTS, ids=lambda dialect: dialect.source)


async def test_what_the_broker_retains_is_known_when_ready(broker, spy, dialect):
    for topic, payload in (dialect.announce("Kitchen plug"), dialect.report):
        spy.publish(topic, payload if isinstance(payload, str) else json.dumps(payload), retain=True)
    async with bench_on(broker.address) as bench:
        plug = bench.device("Kitchen plug")
        assert (plug.kind, plug.room, plug.source) == (Kind.SWITCH, "Kitchen", dialect.source)
        assert bench.state("Kitchen plug") == {"power": True}


async def test_a_device_appears_changes_and_vanishes(broker, dialect):
    async with bench_on(broker.address) as bench:
        topic, payload = dialect.announce("Kitchen plug")
        await bench.publish(topic, payload)
        first, revision = bench.device("Kitchen plug"), bench.home.revision
        await bench.publish(topic, payload)
        assert bench.home.revision == revision
        await bench.publish(*dialect.announce("Office plug"))
        assert [(device.id, device.room) for device in bench.home.devices] == [(first.id, "Office")]
        await bench.publish(topic, dialect.withdrawal)
        assert bench.names == []


async def test_a_command_is_confirmed_and_an_offline_device_gets_none(broker, dialect):
    async with bench_on(broker.address) as bench:
        await bench.publish(*dialect.announce("Kitchen plug"))
        bench.answer(dialect.command[0], dialect.report)
        delivery = await bench.apply(bench.order("Kitchen plug", power=True))
        assert [(message.topic, message.payload) for message in delivery.messages] == [dialect.command]
        assert delivery.outcomes[0].status is Status.DONE
        await bench.publish(*dialect.offline)
        delivery = await bench.apply(bench.order("Kitchen plug", power=True))
        assert (delivery.messages, delivery.outcomes[0].status) == ((), Status.OFFLINE)


@pytest.mark.parametrize("bad", ["{broken", "7", "[" * 9000 + "]" * 9000, "huge"], ids=lambda bad: bad[:7])
async def test_a_bad_announcement_costs_one_line_and_nothing_else(broker, dialect, bad, caplog):
    if bad == "huge":
        bad = "[" + "0," * limits.JSON_VALUES + "0]"
    async with bench_on(broker.address) as bench:
        topic, payload = dialect.announce("Kitchen plug")
        await bench.publish(topic, payload)
        await bench.publish(topic, bad)
        await bench.publish(*dialect.report)
        assert bench.state("Kitchen plug") == {"power": True}
        assert len(caplog.records) == 1
        assert [(item.name, item.source) for item in bench.board.skipped] == [(topic, dialect.source)]
        await bench.publish(topic, payload)
        assert bench.board.skipped == []


async def test_a_huge_state_costs_one_line(broker, dialect, caplog):
    async with bench_on(broker.address) as bench:
        await bench.publish(*dialect.announce("Kitchen plug"))
        for _ in range(2):
            await bench.publish(dialect.report[0], "x" * (limits.STATE_BYTES + 1))
        await bench.publish(*dialect.report)
        assert bench.state("Kitchen plug") == {"power": True}
        assert len(caplog.records) == 1
