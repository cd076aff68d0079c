"""An ESPHome device at the wire, for what its firmware cannot do when built for this machine: encryption."""

import asyncio
import base64
from contextlib import asynccontextmanager, closing, suppress

from aioesphomeapi import api_pb2 as pb
from aioesphomeapi.core import MESSAGE_TYPE_TO_PROTO
from aiohttp import ClientSession
from cryptography.exceptions import InvalidTag
from noise.connection import NoiseConnection

KEY = base64.b64encode(bytes(range(32))).decode()
_NUMBERS = {kind: number for number, kind in MESSAGE_TYPE_TO_PROTO.items()}
_VOICE, _API_AUDIO, _ANNOUNCE = 1, 4, 16


class WireDevice:
    def __init__(self, key=None, has_a_voice=True):
        self.key, self.has_a_voice, self.is_held = key, has_a_voice, False
        self.received, self.played, self.key_came_unseen = [], [], None
        self.send = self.writer = None

    @asynccontextmanager
    async def serving(self):
        with closing(await asyncio.start_server(self._attend, "127.0.0.1", 0)) as server:
            self.port = server.sockets[0].getsockname()[1]
            self.address = f"127.0.0.1:{self.port}"
            yield self

    @property
    def events(self):
        names = (pb.VoiceAssistantEvent.Name(one.event_type) for one in self.of(pb.VoiceAssistantEventResponse))
        return [name.removeprefix("VOICE_ASSISTANT_") for name in names]

    def of(self, kind):
        return [message for message in self.received if isinstance(message, kind)]

    async def _attend(self, reader, writer):
        self.writer = writer
        with closing(writer), suppress(ConnectionError, EOFError, asyncio.CancelledError):
            is_noise = await reader.readexactly(1) == b"\1"
            if self.key and not is_noise:
                return writer.write(_framed(b"\1Bad indicator byte"))
            messages = self._noise(reader, writer) if is_noise else self._plain(reader, writer)
            async for number, data in messages:
                self.received.append(message := MESSAGE_TYPE_TO_PROTO[number].FromString(data))
                for answer in await self._answers(message, is_noise):
                    self.send(answer)
        return None

    async def _plain(self, reader, writer):
        def send(message):
            data = message.SerializeToString()
            writer.write(b"\0" + _varint(len(data)) + _varint(_NUMBERS[type(message)]) + data)

        self.send = send
        while True:
            size, number = await _read_varint(reader), await _read_varint(reader)
            yield number, await reader.readexactly(size)
            await reader.readexactly(1)

    async def _noise(self, reader, writer):
        async def frame():
            return await reader.readexactly(int.from_bytes((await reader.readexactly(3))[1:]))

        def send(message):
            data = message.SerializeToString()
            writer.write(_framed(noise.encrypt(_NUMBERS[type(message)].to_bytes(2) + len(data).to_bytes(2) + data)))

        await reader.readexactly(2)
        writer.write(_framed(b"\1puck\0"))
        noise = NoiseConnection.from_name(b"Noise_NNpsk0_25519_ChaChaPoly_SHA256")
        noise.set_as_responder()
        noise.set_psks(base64.b64decode(self.key) if self.key else bytes(32))
        noise.set_prologue(b"NoiseAPIInit\0\0")
        noise.start_handshake()
        try:
            noise.read_message((await frame())[1:])
        except InvalidTag:
            writer.write(_framed(b"\1Handshake MAC failure"))
            return
        writer.write(_framed(b"\0" + noise.write_message()))
        self.send = send
        while data := noise.decrypt(await frame()):
            yield int.from_bytes(data[:2]), data[4:]

    async def _answers(self, message, is_noise):
        match type(message).__name__:
            case "HelloRequest":
                return [pb.HelloResponse(api_version_major=1, api_version_minor=12, name="puck")]
            case "DeviceInfoRequest":
                flags = (_VOICE | _API_AUDIO | _ANNOUNCE) * self.has_a_voice
                keys = {"api_encryption_supported": True, "api_encryption_provisionable": not self.key}
                return [pb.DeviceInfoResponse(name="puck", voice_assistant_feature_flags=flags, **keys)]
            case "ListEntitiesRequest":
                return [pb.ListEntitiesDoneResponse()]
            case "PingRequest":
                return [pb.PingResponse()]
            case "VoiceAssistantConfigurationRequest":
                words = [] if self.is_held else [pb.VoiceAssistantWakeWord(id="okay_nabu")]
                return [pb.VoiceAssistantConfigurationResponse(available_wake_words=words)]
            case "NoiseEncryptionSetKeyRequest":
                self.key, self.key_came_unseen = message.key.decode(), is_noise
                return [pb.NoiseEncryptionSetKeyResponse(success=True)]
            case "VoiceAssistantAnnounceRequest" if not self.is_held:
                return await self._play(message.media_id)
            case "VoiceAssistantEventResponse" if message.event_type == pb.VOICE_ASSISTANT_TTS_END:
                return await self._play(message.data[0].value)
        return []

    async def _play(self, url):
        async with ClientSession() as session, session.get(url) as response:
            self.played.append((url, response.content_type, await response.read()))
        return [pb.VoiceAssistantAnnounceFinished(success=True)]


def _framed(data):
    return b"\1" + len(data).to_bytes(2) + data


def _varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)


async def _read_varint(reader):
    (byte,) = await reader.readexactly(1)
    return byte if byte < 128 else byte & 127 | await _read_varint(reader) << 7
