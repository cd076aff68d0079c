"""A satellite that misbehaves costs one log line, and the other rooms go on."""

import asyncio
import json
import random

import pytest

from housecall.conversation.turn import Request
from housecall.errors import HousecallError
from housecall.hearing.frame_buffer import BUFFER_S
from housecall.settings.loading import load_settings
from housecall.settings.satellites import SatelliteSettings
from housecall.sound.samples import FRAME_S
from housecall.stations import microphone, satellite, wyoming_satellite
from housecall.stations.wyoming_satellite import WyomingSatellite
from housecall.wyoming_connection import WyomingConnection, WyomingFault
from tests.stations.house import done, house_with
from tests.support.processes import eventually
from tests.support.speech import spoken
from tests.support.wyoming import MONO, Satellite, recogniser


def line(**header):
    return json.dumps(header).encode() + b"\n"


@pytest.fixture
async def room(monkeypatch):
    monkeypatch.setattr(satellite, "RETRY_S", 0.01)
    async with Satellite().serving() as room:
        room.link = WyomingSatellite(SatelliteSettings(room="Den", wyoming=room.address))
        running = asyncio.create_task(room.link.run())
        await eventually(lambda: room.link.is_connected)
        yield room
        running.cancel()


@pytest.mark.parametrize(
    ("sent", "told"),
    [
        (b"GET / HTTP/1.1\r\n", "not the Wyoming protocol"),
        (b"[" * 100_000 + b"\n", "not the Wyoming protocol"),
        (line(type=5), "not the Wyoming protocol"),
        (line(type="ping", data_length=-1), "not the Wyoming protocol"),
        (b"x" * 300_000, "a line of over 256 KiB"),
        (line(type="audio-chunk", payload_length=2**40), "an event of over 1024 KiB"),
        (line(type="audio-chunk", data=MONO | {"rate": 1}, payload_length=2) + b"xx", "a format that cannot be used"),
    ],
    ids=lambda value: str(value)[:20],
)
async def test_a_bad_frame_ends_the_connection_which_is_taken_up_again(room, caplog, sent, told):
    for connections in (2, 3):
        room.writer.write(sent)
        await eventually(lambda count=connections: room.connections == count and room.link.is_connected)
    (logged,) = caplog.messages
    assert told in logged


async def test_damaged_events_raise_only_the_one_fault():
    chance, whole = random.Random(1), line(type="ping", data_length=13, payload_length=2) + b'{"text": "a"}xx'
    for _ in range(300):
        damaged = bytearray(whole)
        for _ in range(chance.randint(1, 3)):
            damaged[chance.randrange(len(whole))] = chance.choice(b'0159-.e"[]{}\n\xff nt')
        (reader := asyncio.StreamReader()).feed_data(damaged)
        reader.feed_eof()
        with pytest.raises(WyomingFault):
            while isinstance((await WyomingConnection(reader, None).read()).data, dict):
                pass


async def test_a_flood_is_held_back_and_its_sound_is_bounded(room, caplog):
    await room.send("run-pipeline", start_stage="wake", end_stage="tts")
    room.writer.write((line(type="audio-chunk", data=MONO, payload_length=32000) + bytes(32000)) * 600)
    await eventually(lambda: "held back" in caplog.text)
    assert room.link.microphone.waiting * FRAME_S <= BUFFER_S + 1
    assert room.writer.transport.get_write_buffer_size() > 0


async def test_one_that_freezes_is_found_out(monkeypatch, room):
    monkeypatch.setattr(wyoming_satellite, "SILENT_S", 0.5)
    monkeypatch.setattr(wyoming_satellite, "ACCEPTS_WITHIN_S", 0.5)
    room.writer.close()
    await eventually(lambda: room.connections > 1 and room.link.is_connected)
    room.is_frozen = True
    await eventually(lambda: "answer" in (room.link.fault or ""))


async def test_one_that_stalls_vanishes_or_talks_on_does_nothing_and_the_next_room_is_served(monkeypatch, caplog):
    monkeypatch.setattr(microphone, "STALL_S", 1)
    async with (
        recogniser("Turn on the light.").serving() as server,
        Satellite().serving() as den,
        Satellite().serving() as kitchen,
        house_with(
            {"room": "Den", "wyoming": den.address},
            {"room": "Kitchen", "wyoming": kitchen.address, "speaker": "den"},
            speech={"wyoming": server.address},
        ) as house,
    ):
        await den.is_woken_and_hears(spoken(0.3, "Turn on the light."))
        await house.idle_after(1)
        assert [event.data["text"] for event in den.of("synthesize")] == ["I didn't catch that."]
        assert caplog.text.count("has stopped sending sound") == 1

        await den.is_woken_and_hears(spoken(*["Turn on the light."] * 30))
        await eventually(lambda: den.of("synthesize")[1:])
        assert "too long" in den.of("synthesize")[1].data["text"]
        await house.idle_after(1)

        # Its reply goes to the better speaker, unless that has gone.
        for turns in (2, 3):
            await kitchen.is_woken_and_hears(spoken(0.3, "Turn on the light.", 2))
            await house.idle_after(turns)
            assert done(house.turns[-1]) == ("Kitchen", ["turn_on_light"])
            assert (kitchen.seconds_played > 0.5, len(den.of("audio-start"))) == (turns == 3, 3)
            if turns == 2:
                await den.is_woken_and_hears(spoken(0.3, "Turn on the light."))
                den.close()


async def test_an_announcement_that_another_microphone_hears_is_no_command():
    async with (
        recogniser("turn off the lights").serving() as server,
        Satellite().serving() as den,
        Satellite().serving() as kitchen,
        house_with(
            {"room": "Den", "wyoming": den.address},
            {"room": "Kitchen", "wyoming": kitchen.address},
            speech={"wyoming": server.address},
        ) as house,
    ):
        await eventually(lambda: not any(station.fault for station in house.voice.stations))
        announcing = asyncio.create_task(house.assistant.answer(Request("tell the den to turn off the lights")))
        await eventually(lambda: den.of("audio-start"))
        await kitchen.is_woken_and_hears(spoken(0.3, "Turn off the lights.", 2))
        await announcing
        await eventually(lambda: server.of("transcribe")[1:])
        await house.idle_after(1)


@pytest.mark.parametrize(
    ("tables", "told"),
    [
        ('room = "Den"', "give either"),
        ('room = "Den"\nwyoming = "pi:port"', "HOST:PORT"),
        ('room = "Den"\nesphome = "http://pi/x"', "HOST:PORT"),
        ('room = "Den"\nesphome = "pi"\nspeaker = "Attic"', "must be one of"),
        ('room = "Den"\nesphome = "pi"\n[[satellites]]\nroom = "Hall"\nesphome = " PI:6053 "', "is taken"),
    ],
)
def test_settings_that_cannot_work(tmp_path, tables, told):
    (file := tmp_path / "housecall.toml").write_text(f"[[satellites]]\n{tables}")
    with pytest.raises(HousecallError, match=told):
        load_settings(file)


def test_two_in_a_room_are_told_apart():
    both = [{"room": "Den", "wyoming": "TCP://Pi.local/"}, {"room": "Den", "esphome": "[::1]"}]
    satellites = load_settings(flags={"satellites": both}).satellites
    assert [(one.name, one.address) for one in satellites] == [("Den", "pi.local:10700"), ("Den 2", "[::1]:6053")]
