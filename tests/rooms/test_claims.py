"""Several rooms in one process, on a real broker."""

import asyncio
import json
from contextlib import AsyncExitStack

import pytest

from housecall.rooms import spoken, typed
from housecall.rooms.peers import Peers
from housecall.rooms.topics import Topics
from housecall_devices.link import Link
from housecall_devices.settings import BrokerSettings
from tests.support.faults import Cable
from tests.support.mosquitto import Mosquitto
from tests.support.processes import eventually


class Room:
    def __init__(self, link, name, area):
        self.link = link
        self.peers = Peers(link, Topics("housecall", name), area)
        self.claim = spoken.SpokenClaims(self.peers).claim
        self.served = []
        self._typed = typed.TypedClaims(self.peers)
        link.subscribe("housecall/ask", self._receive)

    def _receive(self, incoming):
        ask = json.loads(incoming.payload)
        self._typed.offer(
            incoming.payload, ask.get("area"), ask.get("conversation"), lambda: self.served.append(ask["id"])
        )

    async def join(self):
        self.peers.must_join.clear()
        assert await self.peers.join()


class House:
    def __init__(self, broker, lifetime):
        self._broker, self._lifetime = broker, lifetime
        self.rooms = []

    async def add(self, name, area=None, address=None, joins=True):
        settings = BrokerSettings(address=address or self._broker.address)
        link = Link(settings, f"room-{len(self.rooms)}", Topics("housecall", name).status("offline"))
        self.rooms.append(room := Room(await self._lifetime.enter_async_context(link), name, area))
        await eventually(lambda: link.connected)
        assert await link.flush(30)
        if joins:
            await room.join()
        await self.settle()
        return room

    async def settle(self, *rooms):
        for room in (rooms or self.rooms) * 3:  # a request, a claim to it, and anything that follows
            assert await room.link.flush(30)


@pytest.fixture
async def house(broker, monkeypatch):
    monkeypatch.setattr(typed, "PATIENCE_S", 60)  # so that a loaded machine is not taken for a dead room
    async with AsyncExitStack() as lifetime:
        yield House(broker, lifetime)


@pytest.fixture
def ask(spy):
    return lambda request_id, **fields: spy.publish("housecall/ask", json.dumps({"id": request_id} | fields))


async def test_a_lone_daemon_claims_nothing_and_waits_for_nothing(house, ask, spy):
    alone = await house.add("hall")
    with pytest.raises(StopIteration) as finished:
        alone.claim(3).send(None)
    ask(1)
    await house.settle()
    assert (finished.value.value, alone.served) == (True, [1])
    assert [json.loads(note)["kind"] for note in spy.payloads("housecall/claims")] == ["hello"]


async def test_a_request_goes_to_the_room_of_its_area_and_otherwise_always_to_the_same(house, ask):
    den, unnamed, study = await house.add("den", "Living Room"), await house.add(None), await house.add("study")
    for number, area in enumerate(["living room", "Study", None, "Garden", "LIVING-ROOM"]):
        ask(number, area=area)
    await house.settle()
    assert (den.served, study.served, unnamed.served) == ([0, 4], [1], [2, 3])


async def test_a_conversation_stays_with_its_daemon_whoever_comes_later(house, ask):
    study = await house.add("study")
    ask(1, conversation="old")
    await house.settle()
    attic = await house.add("attic")
    ask(2, conversation="old", area="attic")
    ask(3, conversation="new", area="attic")
    ask(4, conversation="new", area="study")
    await house.settle()
    assert (study.served, attic.served) == ([1, 2], [3, 4])


async def test_requests_that_are_alike_are_each_served_once_even_if_every_room_claims_them(house, ask, monkeypatch):
    monkeypatch.setattr(typed, "PATIENCE_S", 0)
    monkeypatch.setattr(typed, "_MOST_ROUNDS", 10**9)
    rooms = [await house.add(name) for name in "abc"]
    for number in range(60):
        ask(number % 2)
        await asyncio.sleep(0)
    await house.settle()
    assert sorted(number for room in rooms for number in room.served) == [0] * 30 + [1] * 30


async def test_a_request_from_before_anyone_was_online_is_served_once(house, ask):
    first, second = await house.add("b", joins=False), await house.add("a", joins=False)
    ask(1)
    await house.settle()
    await asyncio.gather(first.join(), second.join())
    await house.settle()
    assert first.served + second.served == [1]


async def test_two_daemons_of_one_name_serve_once_and_say_what_to_mend(house, ask):
    one, other = await house.add(None), await house.add(None)
    ask(1)
    await house.settle()
    assert one.served + other.served == [1]
    assert sorted(await asyncio.gather(one.claim(1), other.claim(1))) == [False, True]
    assert all("its own `name`" in room.peers.fault for room in (one, other))


async def test_a_room_that_left_a_stale_online_is_waited_for_once(house, ask, spy, monkeypatch):
    spy.publish("housecall/rooms/attic/status", "online", retain=True)
    hall = await house.add("hall")
    monkeypatch.setattr(typed, "PATIENCE_S", 0.2)
    ask(1)
    await eventually(lambda: hall.served)
    monkeypatch.setattr(typed, "PATIENCE_S", 60)
    ask(2)
    await house.settle()
    assert hall.served == [1, 2]


async def test_notes_that_make_no_sense_change_nothing(house, ask, spy):
    attic, hall = await house.add("attic"), await house.add("hall")
    note = {"version": 1, "run": "x", "room": "x"}
    for junk in (b"\xff", "[]", *map(json.dumps, [note | {"kind": "won"}, note | {"kind": "new"}, {"version": 2}])):
        spy.publish("housecall/claims", junk)
    ask(1)
    await house.settle()
    assert (attic.served, hall.served, await hall.claim(1)) == ([1], [], True)


async def test_an_access_control_list_that_stops_the_notes_is_named(tmp_path):
    (tmp_path / "acl").write_text("topic housecall/rooms/#\n")
    with Mosquitto(tmp_path, f"allow_anonymous true\nmax_queued_messages 1000\nacl_file {tmp_path}/acl") as broker:
        async with AsyncExitStack() as lifetime:
            house = House(broker, lifetime)
            hall = await house.add("hall")
            assert hall.peers.fault is None
            await house.add("attic")
            assert "housecall/claims" in hall.peers.fault


@pytest.mark.parametrize("scores", [(12, 30, 20), (-3, -9, float("nan"))])
async def test_the_room_that_heard_best_answers(house, scores):
    rooms = [await house.add(name) for name in "abc"]
    won = await asyncio.gather(*(room.claim(score) for room, score in zip(rooms, scores, strict=True)))
    assert won == [score == 30 or score != score for score in scores]


async def test_a_late_claim_yields_however_well_it_heard_but_a_repeat_is_served(house):
    quick, slow = await house.add("quick"), await house.add("slow")
    assert await quick.claim(5)
    await house.settle()
    assert [await slow.claim(50), await slow.claim(50)] == [False, True]


async def test_two_people_at_different_moments_are_both_served(house, monkeypatch):
    monkeypatch.setattr(spoken, "LATE_S", 0.1)
    attic, hall = await house.add("attic"), await house.add("hall")
    assert await attic.claim(30)
    await house.settle()
    await asyncio.sleep(0.1)
    assert await hall.claim(10)


async def test_someone_who_walks_on_and_speaks_again_at_once_is_answered_by_the_next_room(house):
    attic, hall = await house.add("attic"), await house.add("hall")
    assert await asyncio.gather(attic.claim(30), hall.claim(10)) == [True, False]
    assert await asyncio.gather(attic.claim(10), hall.claim(30)) == [False, True]


async def test_the_next_best_answers_if_the_best_dies_before_it_has_won(house):
    best, second, third = [await house.add(name) for name in "abc"]
    best.peers.tell("wake", score=40)
    assert await asyncio.gather(second.claim(20), third.claim(10)) == [True, False]


async def test_a_room_that_is_cut_off_holds_up_no_other_and_still_answers_its_own_people(
    house, broker, ask, monkeypatch
):
    with Cable(broker.port) as cable:
        attic, hall = await house.add("attic", address=cable.address), await house.add("hall")
        monkeypatch.setattr(typed, "PATIENCE_S", 0.2)
        with cable.unplugged():
            ask(1, area="attic")
            assert await asyncio.gather(hall.claim(1), attic.claim(1)) == [True, True]
            await eventually(lambda: hall.served)
            assert not attic.link.connected
        assert (attic.served, hall.served) == ([], [1])
