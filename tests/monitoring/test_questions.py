"""Batteries, what is offline, the last change and the power in use."""

import re

from housecall import paths
from tests.support.watched import DEVICES


async def test_batteries_and_what_is_offline(watched):
    async with watched() as house:
        assert await house.call("list_low_batteries") == "No battery is low."
        assert await house.call("list_offline_devices") == "Nothing is reported as offline."
        await house.send("cell/state", "9")
        await house.send("fan/there", "offline")
        assert await house.say("which batteries are low") == "Front Door Battery is low, at 9 percent."
        assert await house.call("list_offline_devices") == "Nursery Fan is offline."
        assert await house.call("list_offline_devices", room="Hall") == "Nothing is reported as offline."


async def test_power_is_added_up_unless_a_meter_has_all_of_it(watched):
    async with watched() as house:
        assert await house.call("get_power_use") == (
            "The 2 things that I can measure are using 2001 watts in all. Kettle uses the most, 2000 watts."
        )


async def test_the_mains_count_alone_and_the_sun_not_at_all(watched):
    meters = {slug: (None, name, "sensor", watts, DEVICES["watts"][4]) for slug, name, watts in (
        ("grid", "Total Power", "900"), ("pv", "Solar Power", "3000"), ("tv", "TV Power", "80"))}  # fmt: skip
    async with watched(meters) as house:
        assert await house.call("get_power_use") == "The home is using 900 watts. TV is using 80 watts."


async def test_the_last_change_survives_a_restart_and_is_never_a_retained_message(watched):
    asked = {"device": "Front Door", "state": "open"}
    async with watched() as house:
        assert (await house.call("get_last_change", **asked)).startswith("I don't know when Front Door last did that.")
        await house.send("door/state", "ON", "OFF")
    async with watched() as house:
        told = await house.call("get_last_change", **asked)
        assert re.fullmatch(r"Front Door last opened \d+ \w+ ago, at .*M\. Front Door is closed\.", told)
        await house.send("door/there", "offline", "online")
        await house.send("door/state", "ON")
        assert (
            await house.call("get_last_change", **asked)
            == "I don't know when Front Door last did that. Front Door is open."
        )


async def test_with_no_history_no_change_is_stored(watched):
    async with watched(history={"days": 0}) as house:
        await house.send("door/state", "ON")
    assert not paths.changes_file(paths.state_folder()).exists()
