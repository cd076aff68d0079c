"""Smoke, leaks and cries for help."""

import json

import pytest

from housecall.conversation.announcer import Announcer
from housecall.errors import HousecallError
from housecall.frontends.mqtt.alerts import relay_alerts
from housecall.monitoring.emergency import alerts_in
from housecall.rooms.peers import Peers
from housecall.rooms.topics import Topics
from tests.support.processes import eventually

SMOKE = "Warning: there is smoke in Kitchen."
ROUTINE = {"phrases": ["all hands"], "steps": ["turn on the hall light", "unlock the back door"]}


@pytest.fixture
def rounds(monkeypatch):
    rung = []

    async def ring(_, text, audience):
        rung.append((text, audience.is_everyone, audience.is_urgent))
        return True

    monkeypatch.setattr(Announcer, "ring", ring)
    return rung


def ringing(house):
    return [one["text"] for one in house.assistant.schedules.ringing()]


async def test_smoke_is_published_once_and_rings_everywhere_until_stopped(watched, rounds):
    async with watched() as house:
        await house.send("smoke/state", "ON", "ON")
        await eventually(lambda: len(rounds) > 1)
        assert (set(rounds), house.told) == ({(SMOKE, True, True)}, [SMOKE])
        assert await house.say("stop") == "Okay."
        await house.send("smoke/state", "ON")
        assert not ringing(house)
        await house.send("smoke/state", "OFF", "ON")
        assert ringing(house) == [SMOKE]


async def test_an_alert_is_not_put_off(watched):
    async with watched() as house:
        await house.send("smoke/state", "ON")
        assert await house.say("snooze") == "An alert can't be put off. Say “stop” to end it."
        assert ringing(house) == [SMOKE]


async def test_one_that_clears_is_still_told_and_rain_is_no_leak(watched):
    async with watched() as house:
        await house.send("rain/state", "ON")
        await house.send("leak/state", "ON", "OFF")
        assert ringing(house) == ["There was a water leak in Kitchen. The sensor is dry now."]
        await house.say("false alarm")
        assert not ringing(house)


async def test_smoke_from_before_the_start_counts_unless_sensors_are_off(watched):
    async with watched(alerts={"sensors": False}) as house:
        await house.send("smoke/state", "ON")
        assert not ringing(house)
    async with watched(language="zh") as house:
        assert ringing(house) == ["注意：Kitchen有烟雾。"]


async def test_a_cry_for_help_runs_the_routine_but_unlocks_nothing(watched):
    async with watched(routines=[ROUTINE], alerts={"routine": "All hands"}) as house:
        assert (await house.say("help, I've fallen", "Kitchen")).startswith("I can't call anyone.")
        await eventually(lambda: len(house.turns) == 3)
        assert house.told == ringing(house) == ["Someone in Kitchen is calling for help."]
        assert house.orders == ["lamp ON"]


async def test_a_routine_that_is_not_there_is_a_fault_of_the_settings(watched):
    with pytest.raises(HousecallError, match='no routine has the phrase "all hands"'):
        async with watched(alerts={"routine": "all hands"}):
            pass


async def test_a_cry_goes_on_the_broker_and_to_other_daemons_and_so_does_the_stop(watched, spy):
    async with watched(name="hall") as hall, watched(name="attic") as attic:
        for name, house in (("hall", hall), ("attic", attic)):
            link, topics = house.link, Topics("housecall", name)
            relay_alerts(alerts_in(house.assistant.catalog), Peers(link, topics, None), topics)
            assert await link.flush(30)
        await hall.say("救命")
        assert await eventually(lambda: ringing(attic)) == ["Someone in Hall is calling for help."]
        await attic.say("stop")
        await eventually(lambda: not ringing(hall) and len(spy.payloads("housecall/alert")) > 1)
        told = [(one["kind"], one["state"], one["room"]) for one in map(json.loads, spy.payloads("housecall/alert"))]
        assert (told, attic.told) == ([("help", "raised", "Hall"), ("help", "stopped", "Hall")], [])
