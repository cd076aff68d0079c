"""What the page and health are given."""

import pytest

from housecall import paths
from housecall.errors import HousecallError
from tests.schedules.household import household, until


async def test_a_ring_is_shown_snoozed_and_stopped_and_each_change_is_told(broker, time):
    async with household(broker) as family:
        service, seen = family.assistant.schedules, []
        await family.say("set a pasta timer for a minute")
        with service.watching(lambda: seen.append([one["text"] for one in service.ringing()])):
            time.passes(60)
            await until(lambda: ["Your pasta timer is up."] in seen)
            snoozed = await service.respond({"snooze": True})
            assert (snoozed["reply"], snoozed["ringing"], seen[-1]) == ("I will ring again in 9 minutes.", [], [])
            time.passes(540)
            await until(service.ringing)
            await service.respond({"stop": True})
            assert (service.ringing(), seen[-1]) == ([], [])
        with pytest.raises(HousecallError, match="Nothing is ringing"):
            await service.respond({"stop": True})


async def test_a_notice_is_listed_until_it_is_dismissed(broker, time):
    async with household(broker) as family:
        await family.say("set a timer for a minute → set a timer for two minutes")
        service = family.assistant.schedules
        time.passes(3600)
        await family.settled()
        first, second = (await service.respond({}))["notices"]
        assert first["text"].startswith("I missed the timer for 1 minute")
        await service.respond({"dismiss": [first["id"], {"no": "id"}]})
    async with household(broker) as family:
        assert family.assistant.schedules.notices() == [second]


async def test_a_removed_one_comes_back_once_and_a_shut_off_goes_only_with_a_yes(broker, time):
    async with household(broker) as family:
        await family.say("set a timer for a minute → run the fan for an hour")
        respond, before = family.assistant.schedules.respond, family.scheduled
        assert (await respond({"cancel": [1]}))["removed"] == [1]
        asked = await respond({"cancel": [2]})
        assert asked["question"] == "Shall I cancel the plan to turn off Tower Fan in 1 hour?"
        assert (asked["removed"], (await respond({"cancel": [2], "yes": True}))["removed"]) == ([], [2])
        await respond({"restore": [1, 2]})
        assert family.scheduled == before
        with pytest.raises(HousecallError, match="no longer"):
            await respond({"restore": [1]})


async def test_a_store_that_cannot_be_used_is_a_fault(broker, time):
    async with household(broker) as family:
        assert family.assistant.schedules.faults() == {"schedules": None}
    paths.schedules_file(None).write_bytes(b"no database" * 100)
    async with household(broker) as family:
        assert "can't use my list" in family.assistant.schedules.faults()["schedules"]
