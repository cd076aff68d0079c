"""A room that some devices name in English and others in Chinese is one room."""

import pytest

from housecall.calls.call import Call
from tests.frontends.web.hosting import hosted
from tests.support.switchboard import bench_on, entity

LOUNGE = {"Hue", "Yeelight"}
LAMPS = {"Yeelight": "客厅", "Hue": "Living Room", "Mijia": "书房", "Task": "Office", "Anglepoise": "Study"}


def worked(turn):
    return {message.topic.removesuffix("/set") for message in turn.published}


@pytest.mark.parametrize(
    ("language", "shown", "sentences"),
    [
        ("en", "Living Room", ["lights off", "turn off the lounge lights", "turn everything off in here"]),
        ("zh", "客厅", ["关灯", "把客厅的灯都关了"]),
    ],
)
async def test_both_halves_are_meant_by_either_name(broker, language, shown, sentences):
    async with bench_on(broker.address) as bench:
        for name, room in LAMPS.items():
            device = {"ids": name, "name": name, "sa": room}
            await bench.publish(*entity("light", name, name, dev=device, stat_t=None), retain=True)
    async with hosted(broker=broker.address, language=language) as host:
        assert set(host.home.rooms) == {shown, "书房", "Office", "Study"}  # the 书房 may be either
        for room in ("客厅", "Living Room"):
            for text in sentences:
                assert worked(await host.say(text, area=room)) == LOUNGE, (text, room)
            assert worked(await host.say("", calls=(Call("turn_on_light", {"room": room}),))) == LOUNGE
