"""What happens when the time comes, or has gone by."""

import asyncio
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from housecall import paths
from housecall.calls.call import Call, Origin, Pinned
from housecall.conversation.turn import Request
from housecall.music.demo import DemoPlayer
from housecall.store.schedules import ScheduleStore
from tests.schedules.household import full_disk, household, instant, until
from tests.support.loudspeaker import add_speaker
from tests.support.switchboard import link_of
from tests.understanding.homes import add_device

FAN_OFF = "Tower Fan: power=False"


def device(family, name):
    return next(one for one in family.home.devices if one.name == name)


async def test_one_that_repeats_runs_each_time_and_ends_each_time(broker, time):
    async with household(broker) as family:
        await family.say("turn on the kettle for five minutes every weekday at 7 am")
        for day in ("11", "12", "13"):
            for minute in ("00", "05"):
                time.comes(f"2027-03-{day} 07:{minute}")
                await family.settled()
        assert family.done == ["Kettle: power=True", "Kettle: power=False"] * 2


async def test_targets_are_pinned_and_one_that_has_gone_is_told_of(broker, time):
    async with household(broker) as family:
        await family.say("turn off the lights in a minute")
        add_device(family.home, "light", "New Lamp", "Lounge")
        family.home.remove(device(family, "Lounge Spots").id)
        time.passes(60)
        await family.settled()
        assert family.done == ["Reading Lamp: power=False"]
        assert "Lounge Spots is no longer there." in await family.say("what time is it")
        assert await family.say("what time is it") == "It is 3:01 PM."


async def test_a_yes_counts_when_it_runs_and_only_for_what_had_one(broker, time):
    async with household(broker) as family:
        await family.say("unlock the shed door in a minute → yes → turn on the kettle in a minute")
        family.home.put(replace(device(family, "Kettle"), confirm=True))
        time.passes(60)
        await family.settled()
        assert family.done == ["Shed Door: locked=False"]
        forged = Call("unlock_door", {"device": "Street Door"}, Origin.MCP, pinned=Pinned({}, confirmed=True))
        turn = await family.assistant.answer(Request("", calls=(forged,)))
        assert (turn.calls, "needs a yes from a person" in turn.reply) == ([], True)


async def test_a_step_is_taken_from_the_level_at_its_time(broker, time):
    async with household(broker) as family:
        await family.say("turn off the hall light → dim the hall light by 10 percent in a minute")
        await family.say("set the hall light to 80 percent", "another")
        time.passes(60)
        await family.settled()
        assert family.done[-1] == "Hall Light: power=True brightness=70.0"


@pytest.mark.parametrize(("away", "done", "told"), [(650, [FAN_OFF], "Turned off"), (670, [], "I missed the plan to")])
async def test_after_a_restart_it_runs_late_only_within_its_grace(broker, time, away, done, told):
    async with household(broker) as family:
        await family.say("turn off the fan in ten minutes")
    time.passes(away)
    async with household(broker) as family:
        await until(lambda: family.told)
        await family.settled()
        assert (family.done, family.scheduled, family.told[0][: len(told)]) == (done, [], told)
    async with household(broker) as family:
        await family.settled()
        assert (family.done, "I missed" in await family.say("thanks")) == ([], not done)


async def test_one_that_was_cut_short_is_not_run_again(broker, time):
    async with household(broker) as family:
        await family.say("turn off the fan in a minute")
        family.assistant.answer = lambda _: asyncio.Event().wait()
        time.passes(60)
        await until(lambda: not family.scheduled)
    async with household(broker) as family:
        await family.settled()
        assert (family.done, "may not have happened" in await family.say("thanks")) == ([], True)


async def test_a_command_waits_for_a_broker_that_is_away(broker, time):
    async with household(broker) as family:
        await family.say("turn off the fan in a minute")
        link = link_of(family.assistant.dialogue.executor.switchboard)
        broker.stop()
        await until(lambda: not link.connected)
        time.passes(60)
        await asyncio.sleep(0.05)
        assert not family.done
        broker.start()
        await until(lambda: family.done)


@pytest.mark.parametrize("comes_back", [True, False])
async def test_a_command_for_two_backends_waits_only_briefly_for_one_that_is_away(broker, time, comes_back):
    async with household(broker) as family:
        family.assistant.switchboard.add(player := DemoPlayer("en", None))
        await family.say("in a minute turn off the fan and stop the music")
        (entry,) = family.schedules.entries.values()
        assert len(entry.steps) == 2
        player.connected = False
        time.passes(60 + 19)
        await family.say("remind me in one second to look", conversation="other")
        time.passes(1)
        await until(lambda: family.told)  # so the due ones have been looked at
        assert not family.done
        player.connected = comes_back
        time.passes(0 if comes_back else 1)
        await until(lambda: family.done)
        await family.settled()
        assert family.done == [FAN_OFF]


@pytest.mark.parametrize("jump", [-7200, 3000])
async def test_when_the_clock_is_set_a_span_keeps_its_length_and_a_time_of_day_follows(broker, time, jump):
    async with household(broker) as family:
        await family.say("turn off the fan in a minute → turn on the kettle at 4 pm")
        time.wall += jump
        await until(lambda: family.schedules.entries[1].due == time.wall + 60)
        time.passes(60)
        await family.settled()
        assert family.done == [FAN_OFF]
        time.comes("2027-03-10 16:00")
        await family.settled()
        assert family.done == [FAN_OFF, "Kettle: power=True"]


async def test_a_clock_that_is_put_back_repeats_nothing_and_one_that_was_far_ahead_loses_nothing(broker, time):
    async with household(broker) as family:
        await family.say("turn off the fan every day at 4 pm")
        for local in (
            "2027-03-10 16:00",
            "2027-03-10 15:59",
            "2027-03-10 16:00",
            "2035-01-01 12:00",
            "2027-03-11 15:00",
        ):
            time.wall = instant(local)
            await family.settled()
        await until(lambda: family.schedules.entries[1].due == instant("2027-03-11 16:00"))
        assert family.done == [FAN_OFF]


async def test_nothing_runs_by_the_old_time_that_a_machine_boots_with(broker, time):
    async with household(broker) as family:
        await family.say("turn off the fan at 3:01 pm")
    time.boot, time.up, time.is_settled = "second", 20, False
    async with household(broker) as family:
        time.passes(70)
        await asyncio.sleep(0.2)
        time.wall, time.is_settled = instant("2027-03-11 03:00"), True
        await family.settled()
        assert (family.done, family.scheduled) == ([], [])


async def test_a_paused_timer_waits(broker, time):
    async with household(broker) as family:
        await family.say("set a timer for five minutes")
        time.passes(60)
        await family.say("pause the timer")
        time.passes(3600)
        await family.settled()
        assert (await family.say("resume the timer")).endswith("has 4 minutes left.")


@pytest.mark.parametrize(
    ("code", "said", "answer", "kept"),
    [
        ("en", "wake me at 4 pm every day", "stop", 1),
        ("en", "wake me at 4 pm every day", "okay thanks", 1),
        ("en", "wake me at 4 pm every day", "turn off the alarm → turn off the alarm", 1),
        ("en", "wake me at 4 pm every day", "snooze", 2),
        ("en", "set a timer for an hour", "five more minutes", 1),
        ("zh", "计时一小时", "知道了", 0),
        ("zh", "下午四点叫醒我", "再睡五分钟", 1),
    ],
)
async def test_it_rings_until_anyone_stops_it(broker, time, code, said, answer, kept):
    async with household(broker, code, demo=True) as family:
        speaker = add_speaker(family.assistant)
        await family.say(said)
        time.passes(3600)
        await until(lambda: len(speaker.rounds) > 2)
        await family.say(answer, "another")
        rounds = len(speaker.rounds)
        await asyncio.sleep(0.05)
        assert (len(speaker.rounds), len(family.scheduled), family.told) == (rounds, kept, speaker.rounds[:1])


async def test_ringing_leaves_devices_their_commands_and_gives_up_in_the_end(broker, time):
    async with household(broker) as family:
        add_speaker(family.assistant)
        await family.say("remind me in a minute to stir the soup")
        time.passes(60)
        await until(lambda: family.told == ["Reminder: stir the soup."])
        await family.say("stop the fan")
        time.passes(16 * 60)
        await family.settled()
        await until(lambda: family.schedules.notices)
        assert (family.done, "Nobody answered the reminder" in await family.say("thanks")) == ([FAN_OFF], True)


async def test_on_a_full_disk_nothing_is_promised_or_started_and_what_is_due_runs_once(broker, time, capfd):
    async with household(broker) as family:
        await family.say("turn off the fan in a minute")
        with capfd.disabled(), full_disk():
            replies = [await family.say(said) for said in ("set a timer for a minute", "run the kettle for a minute")]
            time.passes(60)
            await family.settled()
        assert all("The disk may be full" in reply for reply in replies)
        await family.say("set a timer for an hour")
        assert family.done == [FAN_OFF]
    async with household(broker) as family:
        assert family.scheduled == ["in 3600s: timer"]


@pytest.mark.parametrize(("said", "left"), [("in a minute", 0), ("every day at 3:01 pm", 1), ("every minute", 1)])
async def test_on_a_full_disk_what_has_run_does_not_run_again_at_a_restart(broker, time, capfd, said, left):
    async with household(broker) as family:
        await family.say(f"turn off the fan {said}")
    time.passes(60)
    done = []
    with capfd.disabled(), full_disk():
        for _ in range(3):
            async with household(broker) as family:
                await family.settled()
                done += family.done
    async with household(broker) as family:
        await family.settled()
        assert (done + family.done, len(family.scheduled)) == ([FAN_OFF], left)


async def test_a_disk_that_is_full_is_a_fault_until_there_is_room(broker, time, capfd):
    async with household(broker) as family:
        await family.say("turn off the fan in a minute")
        with capfd.disabled(), full_disk():
            time.passes(60)
            await family.settled()
            assert "Could not write" in family.assistant.schedules.faults()["schedules"]
        await until(lambda: time.passes(1) or not family.assistant.schedules.faults()["schedules"])
    assert ScheduleStore(paths.schedules_file(None)).load() == ([], {})


async def test_a_command_is_not_run_if_nothing_at_all_can_be_written(broker, time):
    async with household(broker) as family:
        await family.say("turn off the fan in a minute")
        folder = paths.state_folder()
        folder.rename(folder.with_name("unmounted"))
        folder.touch()
        time.passes(60)
        await family.settled()
        assert (family.done, "so I did not run it" in await family.say("thanks")) == ([], True)


@pytest.mark.parametrize(
    ("code", "timer", "unlock", "answer", "unlocks"),
    [
        ("en", "set a timer for a minute", "unlock the shed door", "okay", False),
        ("en", "set a timer for a minute", "unlock the shed door", "All right.", False),
        ("en", "set a timer for a minute", "unlock the shed door", "yes", True),
        ("zh", "计时一分钟", "打开入户门", "好的", False),
        ("zh", "计时一分钟", "打开入户门", "是的", True),
    ],
)
async def test_okay_to_a_ring_is_no_yes_to_a_question(broker, time, code, timer, unlock, answer, unlocks):
    async with household(broker, code, demo=True) as family:
        await family.say(timer)
        assert (await family.say(unlock)).endswith(("?", "？"))
        time.passes(60)
        await until(family.assistant.schedules.ringing)
        reply = await family.say(answer)
        assert (bool(family.done), bool(family.assistant.schedules.ringing())) == (unlocks, unlocks)
        if not unlocks:
            assert reply in ("I stopped the ringing, and did nothing else.", "铃声已停，别的没有执行。")
            await family.say(answer)
            assert not family.done


@pytest.mark.parametrize("harm", ["PRAGMA user_version = 2", "UPDATE entries SET json = '{}'", None])
async def test_a_later_or_damaged_file_is_left_alone(broker, time, harm):
    async with household(broker) as family:
        await family.say("set a timer for an hour")
    path = paths.schedules_file(None)
    with closing(sqlite3.connect(path)) as db, db:
        db.execute(harm) if harm else path.write_bytes(b"no database" * 100)
    before = path.read_bytes()
    async with household(broker) as family:
        assert "can't use my list" in await family.say("set a timer for a minute")
        assert await family.say("turn off the fan") == "Turned off Tower Fan."
    assert path.read_bytes() == before


async def test_neither_the_demo_nor_a_second_daemon_touches_the_store(broker, time, monkeypatch):
    monkeypatch.setattr("housecall.store.schedules._OTHER_ENDS_WITHIN_S", 0)
    async with household(broker, demo=True) as demo:
        assert await demo.say("set a timer for a minute") == "Timer set for 1 minute."
    assert not paths.schedules_file(None).exists()
    async with household(broker), household(broker) as second:
        assert "can't use my list" in await second.say("set a timer for a minute")


async def test_a_model_is_offered_only_the_tools_that_fit_and_may_give_the_time_in_words(broker, time):
    async with household(broker, demo=True) as family:
        tools = [one for one in family.assistant.catalog.values() if hasattr(one, "could_serve")]
        assert [tool.name for tool in tools if tool.could_serve("rouse me with an alarm at six")] == ["set_alarm"]
        await family.assistant.answer(Request("", calls=(Call("set_alarm", {"when": "tomorrow at six"}, Origin.MCP),)))
        assert family.scheduled == ["2027-03-11 06:00: alarm"]
        guess = Call("set_timer", {"seconds": 90, "name": "timer"}, Origin.MODEL)
        asked = await family.assistant.answer(Request("", conversation="one", calls=(guess,)))
        assert asked.reply == "Shall I set a timer for 1 minute and 30 seconds?"
        assert await family.say("yes") == "Timer set for 1 minute and 30 seconds."
