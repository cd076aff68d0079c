"""When an automation fires, and when it must not."""

import json

import pytest

from housecall.automations import running
from housecall.frontends.mcp.service import call_tool, list_tools
from housecall_devices.orders import Message
from tests.support.faults import Cable
from tests.support.processes import eventually
from tests.support.watched import DEVICES

LIGHT_ON, LIGHT_OFF = ("turn_on_light", "Hall Light"), ("turn_off_light", "Hall Light")
FAN_ON, FAN_OFF = ("turn_on_switch", "Nursery Fan"), ("turn_off_switch", "Nursery Fan")


async def a_countdown_has_passed(house):
    """One of a second that began before this was called: a later one is waited for."""
    await house.add("Nursery Motion", "clear", seconds=1, once=True)
    await eventually(lambda: "Nursery Motion has been clear for 1 second." in house.told)
    house.turns.clear()


async def test_it_fires_on_each_change_and_not_on_a_repeat(watched):
    async with watched() as house:
        assert (
            await house.add("Front Door", "open", LIGHT_ON) == "Every time Front Door opens, I will turn on Hall Light."
        )
        await house.send("door/state", "OFF", "ON", "ON", "OFF", "ON")
        assert house.orders == ["lamp ON", "lamp ON"]
        assert [turn.request.id for turn in house.turns[1:]] == ["automation-1"] * 2


async def test_once_is_told_once_and_is_then_gone(watched):
    async with watched() as house:
        reply = await house.add("Front Door", "open", once=True, text="get the post")
        assert reply == "When Front Door opens, I will remind you: “get the post”, just this once."
        await house.send("door/state", "ON", "OFF", "ON")
        assert house.told == ["Front Door is open. Reminder: get the post."]
    async with watched() as house:
        assert (await house.call("list_automations")).startswith("You have no rules.")


async def test_it_survives_a_restart_which_does_not_set_it_off(watched):
    async with watched() as house:
        await house.add("Front Door", "open", LIGHT_ON)
        await house.add("Front Door", "open", seconds=1)
        await house.call("change_automation", which="all", to="paused")
        await house.send("door/state", "ON")
        await house.call("change_automation", which="all", to="active")
    async with watched() as house:
        await a_countdown_has_passed(house)
        assert not house.orders
        await house.send("door/state", "OFF", "ON")
        assert house.orders == ["lamp ON"]


async def test_what_a_device_reports_on_its_return_is_no_change(watched):
    async with watched() as house:
        await house.add("Front Door", "open", LIGHT_ON)
        await house.send("door/there", "offline", "online")
        await house.send("door/state", "ON")
        assert not house.orders
        await house.send("door/state", "OFF", "ON")
        assert house.orders == ["lamp ON"]


async def test_what_is_retained_when_the_broker_returns_is_no_change(watched, broker):
    with Cable(broker.port) as cable:
        async with watched(broker=cable.address) as house:
            await house.send("lamp/there", "offline")
            await house.add("Front Door", "open", FAN_ON)
            await house.add("Hall Light", "online")
            await house.add("Hall Light", "offline")
            board = house.assistant.switchboard
            with cable.cut():
                await eventually(lambda: not house.link.connected)
                house.other.publish(Message("door/state", "ON"), True)
                assert await house.other.flush(30)
            await eventually(lambda: house.link.connected)
            await house.settled()
            [door] = (device for device in board.home.devices if device.name == "Front Door")
            assert (*board.home.state(door).values(), house.orders, house.told) == (True, [], [])


async def test_a_sleeping_sensors_first_word_counts(watched):
    async with watched(DEVICES | {"door": (*DEVICES["door"][:3], None, DEVICES["door"][4])}) as house:
        await house.add("Front Door", "open", LIGHT_ON)
        await house.send("door/state", "ON")
        assert house.orders == ["lamp ON"]


async def test_a_threshold_is_crossed_and_does_not_flicker(watched):
    async with watched() as house:
        reply = await house.add("Nursery Temperature", "above", value=78.8, unit="°F")
        assert reply == "Every time Nursery Temperature goes above 26 degrees, I will tell you."
        await house.send("warmth/state", "26", "26.1", "25.9", "26.2", "25", "27")
        assert house.told == [f"Nursery Temperature is above 26 degrees. It reads {n} degrees." for n in (26.1, 27)]


async def test_it_must_last_and_counts_from_now_if_it_is_so_already(watched):
    async with watched() as house:
        await house.send("garage/state", "open")
        reply = await house.add("Garage Door", "open", ("close_cover", "Garage Door"), seconds=1)
        assert reply.endswith("for 1 second, I will close Garage Door. That is so now, so I have started counting.")
        await eventually(lambda: house.orders)
        await house.settled()
        house.other.publish(Message("garage/state", "open"))
        await house.send("garage/state", "closed")
        await a_countdown_has_passed(house)
        assert house.orders == ["garage CLOSE"]


async def test_done_is_power_that_stays_low_after_a_run(watched):
    async with watched(automations={"done_after_seconds": 1}) as house:
        assert (await house.add("Washer", "done")).endswith("so that will be after its next run.")
        await house.send("watts/state", "0", "15", "3")
        await a_countdown_has_passed(house)
        for watts in ("500", "2", "400"):  # it soaks
            house.other.publish(Message("watts/state", watts))
        await a_countdown_has_passed(house)
        assert not house.told
        await house.send("watts/state", "2")
        assert await eventually(lambda: house.told) == ["Washer is done."]


@pytest.mark.parametrize(
    ("sensor", "states"),
    [
        (("Dryer Running", "binary_sensor", "OFF", {"dev_cla": "running"}), ("ON", "OFF")),
        (("Dryer Status", "sensor", "Idle", {}), ("Finished", "Drying", "Paused", "Cooling", "Finished")),
    ],
)
async def test_done_is_a_state(watched, sensor, states):
    async with watched({"dryer": ("Garage", *sensor)}) as house:
        await house.add(sensor[0], "done")
        await house.send("dryer/state", *states[:-1])
        assert not house.told
        await house.send("dryer/state", states[-1])
        assert house.told == ["Dryer is done."]


async def test_offline_is_an_event(watched):
    async with watched() as house:
        await house.add("Washer", "offline")
        await house.send("washer/there", "offline", "online")
        assert house.told == ["Washer is offline."]


async def test_it_keeps_to_its_hours_and_ends(watched):
    async with watched() as house:
        hour = house.assistant.dialogue.executor.deferrer.schedules.clock.local().hour
        earlier, later = (f"{(hour + hours) % 24:02}:00" for hours in (-2, 3))
        await house.add("Front Door", "open", LIGHT_ON, after=earlier, before=later)
        await house.add("Front Door", "open", FAN_ON, after=later, before=earlier)
        await house.add("Front Door", "closed", until="in 1s")
        await house.send("door/state", "ON")
        assert house.orders == ["lamp ON"]
        standing = house.assistant.dialogue.decider.interpreter.surroundings.automations
        await eventually(lambda: [*standing] == [1, 2])


async def test_a_step_can_wait_or_be_for_a_while(watched):
    async with watched() as house:
        lit = {"name": "turn_on_light", "arguments": {"device": "Hall Light"}, "until": "in 1s"}
        later = {"name": "turn_on_switch", "arguments": {"device": "Nursery Fan"}, "delay": 1}
        reply = await house.add("Front Door", "open", lit, later)
        assert reply.endswith("I will turn on Hall Light for 1 second, and turn on Nursery Fan after 1 second.")
        await house.send("door/state", "ON")
        await eventually(lambda: len(house.orders) == 3)
        assert (house.orders[0], set(house.orders[1:])) == ("lamp ON", {"lamp OFF", "fan ON"})


async def test_rules_that_set_each_other_off_go_round_once(watched):
    async with watched() as house:
        await house.add("Hall Light", "on", FAN_ON)
        await house.add("Nursery Fan", "on", LIGHT_OFF)
        await house.add("Hall Light", "off", FAN_OFF)
        await house.add("Nursery Fan", "off", LIGHT_ON)
        await house.send("lamp/state", "ON")
        assert house.orders == ["fan ON", "lamp OFF", "fan OFF", "lamp ON"]
        await house.send("lamp/state", "OFF")  # and a person can start them again
        assert house.orders[4:] == ["fan OFF"]


async def test_a_loop_through_the_outside_is_paused_and_shows_in_health(watched, monkeypatch):
    monkeypatch.setattr(running, "MOST_IN_A_MINUTE", 3)
    async with watched() as house:
        house.other.subscribe(
            "lamp/set", lambda _: [house.other.publish(Message("door/state", s)) for s in ("OFF", "ON")]
        )
        await house.add("Front Door", "open", LIGHT_ON)
        await house.send("door/state", "ON")
        assert house.orders == ["lamp ON"] * 3
        assert house.faults["automations"].endswith("turn on Hall Light) kept firing, and was paused.")
        assert "because it kept firing" in await house.say("what time is it")


async def test_what_needs_a_yes_is_refused_when_made_and_when_run(watched):
    async with watched() as house:
        for action in (("unlock_door", "Back Door"), ("open_cover", "Garage Door")):
            assert (await house.add("Front Door", "open", action)).endswith("So I made no rule.")
        assert "can't" in await house.add(
            "Front Door", "open", {"name": "cancel_schedule", "arguments": {"which": "all"}}
        )
        await house.add("Front Door", "open", FAN_ON)
    async with watched(confirm=["switch"]) as house:
        await house.send("door/state", "ON")
        assert not house.orders
        assert "nobody is there to give one" in await house.say("what time is it")


async def test_a_device_that_has_gone_shows_in_health(watched):
    async with watched() as house:
        await house.add("Front Door", "open", LIGHT_ON)
        assert not house.faults
        await house.send("homeassistant/light/lamp/config", "")
        assert house.faults["automations"].endswith("needs Hall Light, which is no longer there.")
        await house.call("change_automation", which="front door", to="paused")
        assert not house.faults


async def test_an_agent_makes_one_with_the_schema_that_it_is_given(watched):
    async with watched() as house:
        [tool] = (tool for tool in list_tools(house.assistant) if tool["name"] == "add_automation")
        assert "name" in json.dumps(tool["inputSchema"]["properties"]["calls"]["items"]["required"])
        asked = {"devices": ["Front Door"], "event": "open", "calls": [{"name": "turn_on_light"}]}
        assert not (await call_tool(house.assistant, "add_automation", asked, None))["isError"]
        for wrong in ({"event": "above"}, {"devices": ["Moat"]}, {"event": "locked"}, {"after": "soon"}):
            assert (await call_tool(house.assistant, "add_automation", asked | wrong, None))["isError"]
        await house.send("door/state", "ON")
        assert house.orders == ["lamp ON"]
