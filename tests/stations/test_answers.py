"""An answer needs no wake word, so a station that waits for one can overhear a yes that is not its own."""

from types import SimpleNamespace

import pytest

from housecall.frontends.voice.replies import Reply
from housecall.sound.samples import pcm16
from housecall.stations import microphone
from tests.stations.house import done, house_with
from tests.support.processes import eventually
from tests.support.speech import spoken
from tests.support.wyoming import MONO, Peer, Satellite

YES = "Yes, go ahead."


@pytest.fixture
async def asked(monkeypatch):
    """The hall, which streams, has just asked whether to unlock. Whatever is said from now on is a yes."""
    monkeypatch.setattr(microphone, "STALL_S", 600)
    words = ["Unlock the front door."]

    async def recognise(peer, event):
        if event.type == "audio-stop":
            await peer.send("transcript", text=words[-1])

    async with (
        Peer(recognise).serving() as server,
        Satellite().serving() as hall,
        Satellite().serving() as den,
        house_with(
            {"room": "Hall", "wyoming": hall.address},
            {"room": "Den", "wyoming": den.address},
            speech={"wyoming": server.address},
            wake={"word": "none"},
        ) as house,
    ):

        async def hall_hears(sound):
            await hall.send("audio-chunk", pcm16(sound), **MONO)

        await eventually(lambda: not any(station.fault for station in house.voice.stations))
        await hall.send("run-pipeline", start_stage="wake", end_stage="tts")
        await hall_hears(spoken(0.3, words[0], 2))
        await eventually(lambda: hall.of("audio-stop") and house.assistant.activity.now == "listening")
        assert house.turns[0].expects_answer
        words.append(YES)
        yield SimpleNamespace(house=house, hall_hears=hall_hears, den=den, stations=house.voice.stations)


@pytest.mark.parametrize(("reply", "unlocks"), [(YES, False), ("It is five past nine.", True)])
async def test_the_next_rooms_reply_is_no_yes(asked, reply, unlocks):
    den = asked.stations[1].replies
    with den._own_voice.saying(Reply(reply), den, is_unasked=False):
        await asked.hall_hears(spoken(0.5, YES, 2))
        await asked.house.idle_after(1 + unlocks)
    assert [*map(done, asked.house.turns[1:])] == [("Hall", ["unlock_door"])] * unlocks


@pytest.mark.parametrize("is_nearer_the_hall", [False, True])
async def test_a_yes_to_the_next_room_is_not_the_halls(asked, is_nearer_the_hall):
    sound = spoken(0.5, YES)
    await asked.den.is_woken_and_hears(sound / 4 if is_nearer_the_hall else sound)  # its sentence is not over yet
    await eventually(lambda: len(asked.stations[1].microphone.history) >= len(sound) // 512)
    await eventually(lambda: asked.den.of("transcript") or not asked.stations[1].turns.is_idle)
    await asked.hall_hears(spoken(sound if is_nearer_the_hall else sound / 4, 2))
    await eventually(lambda: asked.stations[0].turns.is_idle)
    assert [*map(done, asked.house.turns[1:])] == [("Hall", ["unlock_door"])] * is_nearer_the_hall
