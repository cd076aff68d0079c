"""The real wyoming-satellite, with a microphone, a speaker and a wake word that a test works."""

import asyncio
import os
import socket
import subprocess
import sys
from contextlib import AsyncExitStack, asynccontextmanager, closing, suppress

import numpy as np
from filelock import FileLock
from platformdirs import user_cache_path
from wyoming.event import Event, async_read_event, async_write_event

from housecall.sound.samples import pcm16
from tests.support.processes import eventually, free_port, running

# It pins an old `wyoming`, so it cannot share the tests' environment.
_PACKAGES = ["wyoming-satellite==1.0.0", "wyoming==1.4.1", "pyring-buffer==1.0.0"]
_FOLDER = user_cache_path("housecall-tests") / "wyoming-satellite-1.0.0"
_CHUNK = 1024
MONO = {"rate": 16000, "width": 2, "channels": 1}


def _installed():
    _FOLDER.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{_FOLDER}.lock"):
        if not (_FOLDER / "wyoming_satellite").is_dir():
            install = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", _FOLDER, *_PACKAGES]
            subprocess.run(install, check=True)
    return _FOLDER


class Peer:
    """A Wyoming server that notes the events it gets."""

    def __init__(self, respond=None):
        self.events, self.writer, self.connections = [], None, 0
        self._respond = respond

    @asynccontextmanager
    async def serving(self):
        with closing(await asyncio.start_server(self._attend, "127.0.0.1", 0)) as server:
            self._server = server
            self.address = f"127.0.0.1:{server.sockets[0].getsockname()[1]}"
            yield self

    def close(self):
        self._server.close()
        self.writer.close()

    def of(self, kind):
        return [event for event in self.events if event.type == kind]

    async def send(self, kind, payload=None, **data):
        await async_write_event(Event(kind, data, payload), self.writer)

    async def _attend(self, reader, writer):
        self.writer, self.connections = writer, self.connections + 1
        with closing(writer), suppress(ConnectionError, EOFError, asyncio.CancelledError):
            while event := await async_read_event(reader):
                self.events.append(event)
                if self._respond:
                    await self._respond(self, event)


def recogniser(text):
    """A speech server that always hears the same."""

    async def respond(peer, event):
        if event.type == "audio-stop":
            await peer.send("transcript", text=text)

    return Peer(respond)


class Satellite(Peer):
    """At the wire, for faults that the real one cannot be made to have."""

    def __init__(self, knows_ping=False):
        super().__init__(Satellite._describe)
        self.is_frozen, self._knows_ping = False, knows_ping

    @property
    def seconds_played(self):
        return sum(len(event.payload) / 2 / event.data["rate"] for event in self.of("audio-chunk"))

    async def is_woken_and_hears(self, samples):
        await eventually(lambda: self.of("run-satellite"))
        await self.send("run-pipeline", start_stage="asr", end_stage="tts")
        for start in range(0, len(samples), _CHUNK):
            await self.send("audio-chunk", pcm16(samples[start : start + _CHUNK]), **MONO)

    async def _describe(self, event):
        if event.type == "describe" and not self.is_frozen:
            await self.send("info", satellite={"name": "test"})
        elif event.type == "ping" and self._knows_ping and not self.is_frozen:
            await self.send("pong")


class Room:
    """Its microphone sends in real time, and silence when nothing is said."""

    def __init__(self):
        self.microphone, self.speaker, self.wake, self.events = Peer(), Peer(), Peer(), Peer()
        self.address = f"127.0.0.1:{free_port()}"
        self._unsent = np.zeros(0, np.float32)

    @property
    def replies(self):
        return [event.data["text"] for event in self.events.of("synthesize")]

    @property
    def transcripts(self):
        return [event.data["text"] for event in self.events.of("transcript")]

    @property
    def played(self):
        return np.frombuffer(b"".join(event.payload for event in self.speaker.of("audio-chunk")), "<i2") / 32768

    async def listens(self):
        def is_open():
            with socket.socket() as probe:
                return probe.connect_ex(("127.0.0.1", int(self.address.split(":")[1]))) == 0

        await eventually(is_open)

    def hear(self, samples):
        self._unsent = np.concatenate([self._unsent, samples])

    async def wake_up(self):
        """As its own wake word would."""
        before = len(self.events.of("run-pipeline"))
        await self.wake.send("detection", name="okay_nabu")
        await eventually(lambda: len(self.events.of("run-pipeline")) > before)

    async def stream(self):
        clock = asyncio.get_running_loop().time
        due = clock()
        while True:
            await asyncio.sleep((due := due + _CHUNK / 16000) - clock())
            chunk, self._unsent = self._unsent[:_CHUNK], self._unsent[_CHUNK:]
            with suppress(ConnectionError):
                if self.microphone.writer:
                    await self.microphone.send("audio-chunk", pcm16(np.pad(chunk, (0, _CHUNK - len(chunk)))), **MONO)


@asynccontextmanager
async def satellite(has_a_wake_word=False, room=None):
    room = room or Room()
    async with AsyncExitStack() as lifetime:
        command = [sys.executable, "-m", "wyoming_satellite", "--name=test", "--no-zeroconf"]
        peers = {"mic": room.microphone, "snd": room.speaker, "event": room.events}
        for option, peer in (peers | ({"wake": room.wake} if has_a_wake_word else {})).items():
            await lifetime.enter_async_context(peer.serving())
            command.append(f"--{option}-uri=tcp://{peer.address}")
        env = os.environ | {"PYTHONPATH": str(_installed())}
        room.process = lifetime.enter_context(running([*command, f"--uri=tcp://{room.address}"], env=env))
        lifetime.callback(room.process.kill)
        lifetime.callback(asyncio.create_task(room.stream()).cancel)
        yield room
