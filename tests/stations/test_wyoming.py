"""Whole turns through the real wyoming-satellite."""

import numpy as np

from housecall.stations import satellite as satellites
from tests.stations.house import done, house_with
from tests.support.processes import eventually
from tests.support.speech import LINDA, spoken
from tests.support.wyoming import satellite

WAKE = "Hey Jarvis."


async def streaming(*rooms):
    await eventually(lambda: all(room.events.of("run-satellite") for room in rooms))


async def test_rooms_that_stream(monkeypatch, caplog):
    monkeypatch.setattr(satellites, "RETRY_S", 0.05)
    async with (
        satellite() as kitchen,
        satellite() as bedroom,
        house_with(
            {"room": "Kitchen", "wyoming": kitchen.address}, {"room": "Bedroom", "wyoming": bedroom.address}
        ) as house,
    ):
        await streaming(kitchen, bedroom)

        # Both hear one person, and the one that hears them later is the nearer.
        sound = spoken(1, WAKE, 0.2, "Turn on the light.")
        kitchen.hear(sound / 3)
        bedroom.hear(spoken(0.15, sound))
        await house.idle_after(1)
        assert done(house.turns[0]) == ("Bedroom", ["turn_on_light"])
        assert bedroom.replies == [house.turns[0].reply]
        assert (np.abs(bedroom.played).max() > 0.1, kitchen.replies, len(kitchen.played)) == (True, [], 0)

        # Two people speak at once.
        kitchen.hear(spoken(0.5, WAKE, 0.2, "Turn on the light."))
        bedroom.hear(spoken(0.5, WAKE, 0.2, "What time is it?", voice=LINDA))
        await house.idle_after(3)
        assert sorted(map(done, house.turns[1:])) == [("Bedroom", ["get_time"]), ("Kitchen", ["turn_on_light"])]

        # One dies, and comes back.
        bedroom.process.kill()
        await eventually(lambda: "The satellite Bedroom at" in house.voice.faults.get("satellites", ""))
        assert house.voice.is_healthy()
        async with satellite(room=bedroom):
            await eventually(lambda: not house.voice.faults)
    assert caplog.text.count("The satellite Bedroom at") <= 2  # before it first listened, and when it died


async def test_a_yes_counts_only_where_it_was_asked():
    async with (
        satellite() as hall,
        satellite(has_a_wake_word=True) as bedroom,
        house_with({"room": "Hall", "wyoming": hall.address}, {"room": "Bedroom", "wyoming": bedroom.address}) as house,
    ):
        await streaming(hall, bedroom)

        async def say_in_the_bedroom(words):
            await bedroom.wake_up()
            bedroom.hear(spoken(0.3, words))

        await say_in_the_bedroom("Unlock the front door.")
        await eventually(lambda: bedroom.speaker.of("audio-stop"))
        assert (house.turns[0].expects_answer, house.turns[0].published) == (True, [])
        hall.hear(spoken(0.3, WAKE, 0.2, "Yes, please."))
        await eventually(lambda: hall.replies)
        assert (house.turns[1].request.area, house.turns[1].published) == ("Hall", [])
        await house.idle_after(2)
        await say_in_the_bedroom("Yes, please.")
        await house.idle_after(3)
        assert done(house.turns[2]) == ("Bedroom", ["unlock_door"])
        assert len(bedroom.transcripts) == 2  # each of which ends its stream
