"""A sentence that a stalled link has held up is not acted on. One that merely comes in a burst is."""

import asyncio

import pytest
from aioesphomeapi import api_pb2 as pb

from housecall.sound.samples import RATE, pcm16
from housecall.stations.browser import BrowserLink
from tests.stations.house import done, house_with
from tests.support.esphome import WireDevice
from tests.support.faults import Cable
from tests.support.processes import eventually
from tests.support.speech import spoken
from tests.support.wyoming import MONO, Satellite, recogniser

COMMAND, NOT_CAUGHT, DONE = "Turn on the light.", "I didn't catch that.", ("Kitchen", ["turn_on_light"])


async def wakes_by_itself(satellite):
    await satellite.is_woken_and_hears(spoken(0.3, COMMAND, 2))


async def streams(satellite):
    await satellite.send("run-pipeline", start_stage="wake", end_stage="tts")
    await satellite.send("audio-chunk", pcm16(spoken(1, "Hey Jarvis.", 0.2, COMMAND, 2)), **MONO)


async def has_esphome(device):
    pcm = pcm16(spoken(0.3, COMMAND, 2))
    device.send(pb.VoiceAssistantRequest(start=True, flags=1))
    for start in range(0, len(pcm), 1024):
        device.send(pb.VoiceAssistantAudio(data=pcm[start : start + 1024]))


@pytest.mark.parametrize("hear", [wakes_by_itself, streams, has_esphome])
async def test_from_a_satellite(hear):
    kind, peer = (
        ("esphome", WireDevice()) if hear is has_esphome else ("wyoming", Satellite(knows_ping=hear is streams))
    )
    async with recogniser(f"Hey Jarvis, {COMMAND}").serving() as server, peer.serving():
        with Cable(int(peer.address.rpartition(":")[2])) as cable:
            async with house_with(
                {"room": "Kitchen", kind: cable.address}, speech={"wyoming": server.address}
            ) as house:
                (station,) = house.voice.stations
                await eventually(lambda: station.fault is None)
                with cable.stalled():
                    await eventually(lambda: station.microphone.lag.is_late)
                    await hear(peer)
                await house.idle_after(1)
                assert (house.turns[0].reply, house.turns[0].calls) == (NOT_CAUGHT, [])

                await eventually(lambda: not station.microphone.lag.is_late)
                await hear(peer)
                await house.idle_after(2)
                assert done(house.turns[1]) == DONE
                if hear is streams:  # which knows `ping`, and so is spared describing itself again and again
                    assert len(peer.of("describe")) == 2 < len(peer.of("ping"))


async def test_from_the_page():
    async def send(_):
        pass

    async with recogniser(COMMAND).serving() as server, house_with(speech={"wyoming": server.address}) as house:
        serving = asyncio.create_task(house.voice.serve_a_page(link := BrowserLink(send), "Kitchen", "page"))
        await eventually(lambda: house.assistant.announcer.loudspeakers)
        for turns, is_late in enumerate((True, False), 1):
            link.press(RATE)
            link.take(pcm16(spoken(0.3, COMMAND)))
            link.release(is_late)
            await house.idle_after(turns)
        serving.cancel()
    assert (house.turns[0].reply, house.turns[0].calls, done(house.turns[1])) == (NOT_CAUGHT, [], DONE)
