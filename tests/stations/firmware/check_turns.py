"""Whole turns against ESPHome's own voice assistant. scripts/test-firmware builds it, and runs these."""

import asyncio
import io
import os
from contextlib import asynccontextmanager, suppress

import aiohttp
import soundfile

from housecall.conversation.turn import Request
from housecall.sound.samples import pcm16
from housecall.stations import satellite
from housecall.stations.esphome.connection import connected
from tests.stations.firmware.build import PROGRAM
from tests.stations.house import done, house_with
from tests.support.processes import eventually, free_port
from tests.support.speech import spoken


class Firmware:
    def __init__(self, process, port, folder):
        self.process, self.port, self.address = process, port, f"127.0.0.1:{port}"
        self.told, self.files = [], []
        self._sound = folder / f"{port}.pcm"

    def order(self, line):
        self.process.stdin.write(f"{line}\n".encode())

    def hear(self, *parts):
        self._sound.write_bytes(pcm16(spoken(*parts)))
        self.order(self._sound)

    async def tells(self, start):
        """The next line that begins so. Those before it are passed over."""
        await eventually(lambda: any(line.startswith(start) for line in self.told), timeout=30)
        while not (line := self.told.pop(0)).startswith(start):
            pass
        return line.removeprefix(start).strip()

    async def follow(self):
        async with aiohttp.ClientSession() as session, asyncio.TaskGroup() as tasks:
            async for line in self.process.stdout:
                print(line := line.decode().strip(), end="\n" * bool(line))
                self.told += [line[1:]] * line.startswith("@")
                if line.startswith("@play "):
                    tasks.create_task(self._play(session, line.split()[1]))

    async def _play(self, session, url):
        async with session.get(url) as response:
            file = soundfile.info(io.BytesIO(await response.read()))
        self.files.append((response.headers["Content-Type"], file.samplerate, file.channels))
        await asyncio.sleep(file.duration)
        self.order("played")


@asynccontextmanager
async def firmware(folder, output="player", port=None):
    env = os.environ | {"PORT": str(port := port or free_port()), "OUTPUT": output, "ESPHOME_PREFDIR": str(folder)}
    process = await asyncio.create_subprocess_exec(PROGRAM, env=env, stdin=-1, stdout=-1)
    device = Firmware(process, port, folder)
    following = asyncio.create_task(device.follow())
    try:
        yield device
    finally:
        following.cancel()
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()


async def is_connected(house):
    await eventually(lambda: all(station.fault is None for station in house.voice.stations))


async def test_a_device_with_a_media_player(tmp_path):
    async with (
        firmware(tmp_path) as puck,
        house_with({"room": "Kitchen", "esphome": puck.address}, radio={"Jazz FM": "http://127.0.0.1:9/jazz"}) as house,
    ):
        await is_connected(house)
        await puck.tells("idle")

        # A question, and its answer with no wake word.
        puck.hear(0.3, "Unlock the front door.")
        puck.order("wake")
        await puck.tells("microphone off")
        url = await puck.tells("play")
        await puck.tells("microphone on")
        puck.hear(0.4, "Yes, please.")
        await puck.tells("idle")
        assert done(house.turns[1]) == ("Kitchen", ["unlock_door"])
        assert set(puck.files) == {("audio/flac", 48000, 1)}
        async with aiohttp.ClientSession() as session, session.get(url) as response:
            assert response.status == 404

        # Nothing is said, and a turn is broken off by its button.
        puck.order("wake")
        assert await puck.tells("error") == "stt-no-text-recognized"
        await puck.tells("idle")
        puck.order("wake")
        await puck.tells("microphone on")
        await eventually(lambda: house.assistant.activity.now == "listening")
        puck.order("stop")
        await puck.tells("idle")
        await house.idle_after(2)

        # An announcement, and a timer that "stop" ends.
        assert (await house.assistant.answer(Request("announce that dinner is ready"))).reply == "Announced in Kitchen."
        assert await puck.tells("reply") == "Dinner is ready"
        await house.assistant.answer(Request("set a timer for two seconds", "Kitchen"))
        assert await puck.tells("timer started") == "2"
        for _ in range(2):
            assert "timer" in await puck.tells("reply")
            await puck.tells("microphone on")
        puck.hear(0.4, "Stop!")
        await eventually(lambda: not house.assistant.schedules.ringing())
        await eventually(lambda: house.assistant.activity.now == "idle" and puck.told[-1:] == ["idle"])
        assert "microphone on" not in puck.told

        # Its own player.
        turn = await house.assistant.answer(Request("play Jazz FM", "Kitchen"))
        assert (await puck.tells("music"), "Jazz FM" in turn.reply) == ("http://127.0.0.1:9/jazz", True), turn.reply
        await house.assistant.answer(Request("stop the music", "Kitchen"))
        await puck.tells("stopped")
        assert house.voice.faults == {}


async def test_a_device_that_streams_and_has_a_bare_speaker(tmp_path):
    async with firmware(tmp_path, "speaker") as atom, house_with({"room": "Kitchen", "esphome": atom.address}) as house:
        await is_connected(house)
        atom.order("stream")
        for turns, words in enumerate(["Unlock the front door.", "Turn on the light."], 1):
            await atom.tells("microphone on")
            atom.hear(1, "Turn on the fan.", 1, "Hey Jarvis.", 0.2, words)
            await atom.tells("woken")
            await atom.tells("sound")
            await house.idle_after(turns)  # the question is left unanswered, and the wake word is needed again
            atom.told[:] = atom.told[-2:]
        assert done(house.turns[1]) == ("Kitchen", ["turn_on_light"])


async def test_of_two_that_are_woken_the_further_is_told_so(tmp_path):
    async with (
        firmware(tmp_path) as near,
        firmware(tmp_path) as far,
        house_with({"room": "Kitchen", "esphome": far.address}, {"room": "Bedroom", "esphome": near.address}) as house,
    ):
        await is_connected(house)
        for device, gain in ((far, 0.2), (near, 1)):
            device.hear(0.3, spoken("Turn on the light.") * gain)
            device.order("wake")
        assert await far.tells("error") == "duplicate_wake_up_detected"
        await house.idle_after(1)
        assert done(house.turns[0]) == ("Bedroom", ["turn_on_light"])


async def test_its_voice_is_held_by_another_and_then_it_loses_power_in_a_turn(tmp_path, monkeypatch):
    async def nothing(*_):
        pass

    monkeypatch.setattr(satellite, "RETRY_S", 0.1)
    async with firmware(tmp_path) as puck:
        await asyncio.sleep(1)
        async with connected("127.0.0.1", puck.port, None) as other:
            leave = other.client.subscribe_voice_assistant(handle_start=nothing, handle_stop=nothing)
            async with house_with({"room": "Kitchen", "esphome": puck.address}) as house:
                await eventually(lambda: "Home Assistant" in house.voice.faults.get("satellites", ""))
                leave()
                await is_connected(house)
                await eventually(lambda: puck.told[-1:] == ["idle"])
                puck.order("wake")
                await eventually(lambda: house.assistant.activity.now == "listening")
                puck.process.kill()
                await eventually(lambda: house.voice.faults and house.assistant.activity.now == "idle")
                async with firmware(tmp_path, port=puck.port):
                    await is_connected(house)
