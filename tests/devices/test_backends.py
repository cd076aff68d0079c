"""What every backend must do, against its real server. A backend joins by adding its rig to `RIGS`.

A rig is an async context manager, given pytest's `request`. It yields a `Rig`, whose backend is not yet added.
"""

from contextlib import asynccontextmanager

import pytest

from housecall.languages.language import LANGUAGES, load_language
from housecall_devices.device import Trait
from housecall_devices.orders import Order, Status
from tests.support.hub import hub_rig
from tests.support.processes import eventually
from tests.support.rigs import mpd_rig, mqtt_rig
from tests.support.switchboard import bench_on, entity

RIGS = [
    mqtt_rig,
    hub_rig,
    mpd_rig,
]
pytestmark = pytest.mark.parametrize("open_rig", RIGS)


@pytest.fixture
def rigged(request, broker, open_rig):
    """A switchboard with the backend under test, and beside it a broker with a device of its own."""

    @asynccontextmanager
    async def open_all():
        async with open_rig(request) as rig, bench_on(broker.address) as bench:
            await bench.publish(*entity("switch", "bystander", "Bystander"))
            bench.answer("bystander/set", ("bystander/state", "ON"))
            bench.board.add(rig.backend)
            assert await bench.board.ready()
            yield rig, bench, bench.device(rig.device_name)

    return open_all


def shows(bench, device, state):
    return state.items() <= bench.home.state(device).items()


async def test_its_state_is_known_when_ready_and_an_order_is_confirmed(rigged):
    async with rigged() as (rig, bench, device):
        assert shows(bench, device, rig.first)
        assert (bench.board.is_ready(device.id), rig.backend.problem, rig.backend.fault) == (True, None, None)
        delivery = await bench.board.apply([Order(device, rig.second)])
        [outcome] = delivery.outcomes
        assert (outcome.status, outcome.outage) == (Status.DONE, None)
        assert rig.second.items() <= outcome.after.items()


async def test_a_change_that_is_made_elsewhere_becomes_known(rigged):
    async with rigged() as (rig, bench, device):
        await rig.put(rig.second)
        await eventually(lambda: shows(bench, device, rig.second))


async def test_away_it_costs_only_its_own_devices_and_nothing_is_sent_late(rigged):
    async with rigged() as (rig, bench, device):
        bystander = bench.device("Bystander")
        with rig.away():
            await eventually(lambda: rig.backend.problem)
            assert not await rig.backend.ready()
            assert [name for name, fault in bench.board.faults.items() if fault] == [rig.backend.name]
            assert (bench.board.is_ready(device.id), bench.board.is_ready(bystander.id)) == (False, True)
            assert bench.board.outages([bystander]) == []
            assert not rig.first.keys() & bench.home.state(device).keys()
            delivery = await bench.apply(Order(device, rig.second), Order(bystander, {Trait.POWER: True}))
            own, other = delivery.outcomes
            assert own.status is Status.OFFLINE or (own.status, own.outage.backend) == (
                Status.NOT_SENT,
                rig.backend.kind,
            )
            assert (other.status, len(delivery.messages)) == (Status.DONE, 1)
        await eventually(lambda: bench.board.is_ready(device.id) and bench.home.state(device))
        assert await bench.board.ready()
        assert await rig.backend.confirm(30)
        assert shows(bench, device, rig.first)
        assert (bench.home.is_available(device), rig.backend.fault) == (True, None)
        assert (await bench.board.apply([Order(device, rig.second)])).outcomes[0].status is Status.DONE


async def test_each_language_can_tell_of_its_outages(request, open_rig):
    async with open_rig(request) as rig:
        in_doubt = ("fell_silent", "went_through") * rig.backend.discovers  # a player answers each order itself
        keys = {f"{rig.backend.kind}.{key}" for key in ("unreachable", "refused_login", *in_doubt)}
    for code in LANGUAGES:
        assert keys <= load_language(code).replies.keys()
