"""What scripts/test-firmware cannot show, and one whole turn for those who do not run it."""

import asyncio
import base64

import aiohttp
import pytest
from aioesphomeapi import api_pb2 as pb

from housecall import paths
from housecall.settings.root import Settings
from housecall.sound.samples import pcm16
from housecall.stations import satellite
from housecall.stations.esphome import satellite as esphome
from housecall.stations.esphome.reply_server import MOST_CONNECTIONS, ReplyServer
from housecall.stations.satellites import SatelliteLinks
from housecall.store.satellite_keys import KeyStore
from tests.stations.house import done, house_with
from tests.support.esphome import KEY, WireDevice
from tests.support.processes import eventually
from tests.support.speech import spoken

OTHER_KEY = base64.b64encode(bytes(32 * [7])).decode()


async def test_an_encrypted_turn(monkeypatch, caplog):
    caplog.set_level("DEBUG")
    monkeypatch.setenv("PUCK_KEY", KEY)
    async with (
        WireDevice(KEY).serving() as puck,
        house_with({"room": "Kitchen", "esphome": puck.address, "key_variable": "PUCK_KEY"}) as house,
    ):
        await eventually(lambda: house.voice.stations[0].fault is None)
        puck.send(pb.VoiceAssistantRequest(start=True, flags=1, wake_word_phrase="Okay Nabu"))
        pcm = pcm16(spoken(0.3, "Turn on the light.", 3))
        for start in range(0, len(pcm), 1024):
            puck.send(pb.VoiceAssistantAudio(data=pcm[start : start + 1024]))
        await house.idle_after(1)
        assert done(house.turns[0]) == ("Kitchen", ["turn_on_light"])
        assert " ".join(puck.events) == (
            "RUN_START STT_START STT_VAD_START STT_VAD_END STT_END INTENT_START INTENT_END TTS_START TTS_END RUN_END"
        )
        ((url, content_type, body),) = puck.played
        assert (content_type, body[:4], url.endswith(".wav")) == ("audio/wav", b"RIFF", True)
        async with aiohttp.ClientSession() as session:
            for gone in (url, url.rpartition("/")[0]):
                assert (await session.get(gone)).status == 404
    assert KEY not in caplog.text


async def test_idle_connections_are_capped_and_shut_no_device_out():
    server = ReplyServer(None)
    origin = await server.origin_for("127.0.0.1")
    port = int(origin.rpartition(":")[2])
    idle = [await asyncio.open_connection("127.0.0.1", port) for _ in range(MOST_CONNECTIONS + 10)]
    with server.serving(origin, b"sound", "wav") as reply:
        async with aiohttp.ClientSession() as session, session.get(reply.url) as response:
            assert await response.read() == b"sound"
    await eventually(lambda: idle[10][0].at_eof())
    assert [reader.at_eof() for reader, _ in idle] == [True] * 11 + [False] * (MOST_CONNECTIONS - 1)
    for _, writer in idle:
        writer.close()
    await server.close()


@pytest.fixture
async def puck(monkeypatch):
    monkeypatch.setattr(satellite, "RETRY_S", 0.01)
    async with WireDevice(KEY).serving() as puck:
        settings = Settings(satellites=[{"room": "Den", "esphome": puck.address}])
        links = SatelliteLinks(settings)
        puck.link, puck.keys = (
            links.link_to(settings.satellites[0]),
            KeyStore(paths.satellite_keys_file(paths.state_folder())),
        )
        running = asyncio.create_task(puck.link.run())
        yield puck
        running.cancel()
        await asyncio.wait([running])
        await links.close()


async def test_with_no_key_or_a_wrong_one_it_waits_for_the_right_one(puck, caplog):
    await eventually(lambda: "needs its encryption key" in (puck.link.fault or ""))
    puck.keys.save(puck.address, OTHER_KEY)
    await eventually(lambda: "another encryption key" in puck.link.fault)
    puck.keys.save(puck.address, KEY)
    await eventually(lambda: puck.link.is_connected)
    assert len(caplog.get_records("setup") + caplog.records) == 1
    assert puck.keys.path.stat().st_mode & 0o777 == 0o600


async def test_it_says_when_home_assistant_has_its_voice(puck, monkeypatch):
    monkeypatch.setattr(esphome, "ANSWERS_WITHIN_S", 0.2)
    puck.is_held = True
    puck.keys.save(puck.address, KEY)
    await eventually(lambda: "disable this device" in (puck.link.fault or ""))
    puck.is_held = False
    await eventually(lambda: puck.link.is_connected)


async def test_a_flood_or_garbage_costs_only_the_connection(puck):
    def connections():
        return len(puck.of(pb.SubscribeVoiceAssistantRequest))

    puck.keys.save(puck.address, KEY)
    await eventually(lambda: puck.link.is_connected)
    puck.send(pb.VoiceAssistantRequest(start=True))
    for _ in range(100):
        puck.send(pb.VoiceAssistantAudio(data=bytes(60_000)))
    await eventually(lambda: connections() == 2 and puck.link.is_connected)
    assert puck.link.microphone.waiting == 0
    puck.writer.write(b"\1\0\5hello")
    await eventually(lambda: connections() == 3 and puck.link.is_connected)
    for _ in range(1000):
        puck.send(pb.VoiceAssistantRequest(start=True))
    await eventually(lambda: connections() == 4 and puck.link.is_connected)
