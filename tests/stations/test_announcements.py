"""Speaking to other rooms, ringing there, and keeping one quiet: typed as if spoken in the kitchen."""

import time
from contextlib import asynccontextmanager

import pytest

from housecall import paths
from housecall.app.assembly import catalog_of, open_assistant
from housecall.app.house import open_house
from housecall.conversation.announcer import Audience
from housecall.conversation.turn import Request
from housecall.settings.root import Settings
from tests.stations.house import OFF
from tests.support.loudspeaker import add_speaker
from tests.support.processes import eventually

ROOMS = ("Kitchen", "Living Room", "Leo's Room", "Kids Room")


class Rooms:
    def __init__(self, assistant):
        self.assistant, self.announcer = assistant, assistant.announcer
        self.speakers = {room: add_speaker(assistant, room, id=room) for room in ROOMS}

    async def say(self, text, room="Kitchen"):
        for speaker in self.speakers.values():
            speaker.said.clear()
        return await self.assistant.answer(Request(text, room, self.speakers[room].conversation))

    @property
    def said(self):
        return {room: speaker.said for room, speaker in self.speakers.items() if speaker.said}

    @property
    def rang(self):
        return [room for room, speaker in self.speakers.items() if speaker.rounds]


@asynccontextmanager
async def house():
    settings = Settings(demo=True, model=OFF, chat=OFF, floors={"Upstairs": ROOMS[2:]})
    async with open_house(settings) as home, open_assistant(settings, catalog_of(settings), home, True) as assistant:
        assistant.online.set()
        yield Rooms(assistant)


@pytest.fixture
async def rooms():
    async with house() as rooms:
        yield rooms


async def test_it_is_said_in_the_rooms_that_were_meant_and_is_never_a_command(rooms):
    for said, text, where in [
        ("announce that dinner is ready", "Dinner is ready", ROOMS[1:]),
        ("广播一下吃饭了", "吃饭了", ROOMS[1:]),
        ("tell the kids' room it's bedtime", "It's bedtime", ["Kids Room"]),
        ("tell Leo's room to turn off the lights", "Turn off the lights", ["Leo's Room"]),
        ("announce in the lounge that the taxi is here", "The taxi is here", ["Living Room"]),
        ("告诉客厅该睡觉了", "该睡觉了", ["Living Room"]),
        ("tell upstairs that lunch is ready", "Lunch is ready", ROOMS[2:]),
        ("announce in the shed that lunch is ready", None, []),
        ("announce in Mia's room that lunch is ready", None, []),
    ]:
        turn = await rooms.say(said)
        assert (rooms.said, turn.published) == ({room: [text] for room in where}, []), (said, turn.reply)
        assert all(room in turn.reply for room in where)
    assert (await rooms.say("make an announcement")).expects_answer
    assert (await rooms.say("unlock the front door")).published == []
    assert rooms.said["Kids Room"] == ["Unlock the front door"]


async def test_it_tells_where_it_was_not_heard(rooms):
    rooms.speakers["Kids Room"].works = False
    await rooms.say("don't disturb", "Leo's Room")
    assert (await rooms.say("announce that dinner is ready")).reply == (
        "Announced in Living Room. I did not disturb Leo's Room. I couldn't reach Kids Room."
    )


async def test_an_announcement_can_be_for_later(rooms):
    await rooms.say("in one second tell the living room that dinner is ready")
    assert await eventually(lambda: rooms.said) == {"Living Room": ["Dinner is ready"]}


async def test_a_timer_rings_where_it_was_set_and_is_stopped_from_anywhere(rooms):
    ringing = rooms.assistant.schedules.ringing
    await rooms.say("set a timer for one second", "Kids Room")
    assert "Leo's Room" in (await rooms.say("remind Leo's room in one second to feed the cat")).reply
    await eventually(lambda: len(rooms.rang) == 2)
    assert rooms.rang == ["Leo's Room", "Kids Room"]
    await rooms.say("stop", "Leo's Room")
    assert [one["kind"] for one in ringing()] == ["timer"]
    await rooms.say("stop")
    assert ringing() == []


async def test_each_room_has_its_own_alarm(rooms):
    for room in ROOMS[1:]:
        await rooms.say("wake me at seven", room)
    await rooms.say("what time is it", "Leo's Room")
    await rooms.say("cancel my alarm", "Leo's Room")
    await rooms.say("cancel the alarm in the living room")
    entries = rooms.assistant.dialogue.executor.deferrer.schedules.entries
    assert [entry.area for entry in entries.values()] == ["Kids Room"]
    assert "no speaker in" in (await rooms.say("set an alarm for six in the bedroom")).reply


async def test_what_its_room_cannot_play_is_played_elsewhere(rooms):
    rooms.speakers["Kids Room"].works = False
    await rooms.announcer.ring("Ring.", Audience("Kids Room"))
    assert rooms.rang == [rooms.assistant.area]


async def test_do_not_disturb_lets_through_only_its_own_alarms_and_emergencies(rooms):
    assert "for 2 hours" in (await rooms.say("don't disturb Leo's room for two hours")).reply
    assert rooms.announcer.quiet_until == {"leosroom": pytest.approx(time.time() + 7200, abs=120)}
    await rooms.announcer.say("The washer is done.", Audience("Leo's Room"))
    await rooms.announcer.ring("The door is open.", Audience(is_everyone=True))
    assert (rooms.said, "Leo's Room" in rooms.rang) == ({}, False)
    await rooms.announcer.ring("Wake up.", Audience("Leo's Room"))
    await rooms.announcer.ring("Smoke.", Audience(is_everyone=True, is_urgent=True))
    assert rooms.speakers["Leo's Room"].rounds == ["Wake up.", "Smoke."]
    async with house() as restarted:
        assert restarted.announcer.is_quiet("leo's room")
    await rooms.say("turn off do not disturb", "Leo's Room")
    assert not rooms.announcer.is_quiet("Leo's Room")


async def test_when_do_not_disturb_ends(rooms):
    for said, end in [
        ("don't disturb me until 9 pm", "21:00"),
        ("do not disturb until the morning", "07:00"),
        ("don't disturb us tonight", "07:00"),
        ("一个小时内别打扰我", "in 3600s"),
        ("晚上九点前不要打扰我", "21:00"),
        ("开启勿扰模式到明天早上", "07:00"),
    ]:
        turn = await rooms.say(said)
        assert [(call.name, call.arguments["until"][-len(end) :]) for call in turn.calls] == [
            ("do_not_disturb", end)
        ], (said, turn.reply)


async def test_each_station_has_its_own_volume(rooms):
    await rooms.say("volume to forty percent", "Kids Room")
    assert [speaker.volume for speaker in rooms.speakers.values()] == [100, 100, 100, 40]
    assert (paths.state_folder() / "demo" / "stations" / "Kids Room" / "volume.json").exists()
