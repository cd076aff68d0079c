"""Housecall as Home Assistant's conversation agent: a Wyoming `handle` service. The protocol has no login."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import closing, suppress
from ipaddress import IPv6Address, ip_address
from typing import Any

from wyoming.info import Attribution, HandleModel, HandleProgram, Info

from housecall.conversation.assistant import Assistant
from housecall.conversation.turn import Request
from housecall.languages.language import LANGUAGES, phrase
from housecall.settings.homeassistant import AgentSettings
from housecall.wyoming_connection import LARGEST_JSON, WyomingConnection, WyomingFault

log = logging.getLogger(__name__)

RoomOf = Callable[[str | None, str | None], str | None]  # from the ids of a satellite's entity and its device

_REQUEST_WITHIN_S = 10
_ANSWER_WITHIN_S = 60  # Home Assistant would wait for ever
_RETRY_S = 2
_MOST_CONNECTIONS = 32
_MOST_STRANGERS_LOGGED = 20
_LONGEST_ID = 200


class WyomingAgent:
    def __init__(self, settings: AgentSettings, assistant: Assistant, room_of: RoomOf) -> None:
        self._settings, self._assistant, self._room_of = settings, assistant, room_of
        self._connections: set[asyncio.Task[None]] = set()
        self._strangers: set[str] = set()
        self.fault: str | None = None

    async def run(self) -> None:
        try:
            await self._assistant.switchboard.ready()
            with closing(await self._listen()):
                await asyncio.Event().wait()
        except Exception as error:
            self.fault = f"The conversation agent has stopped: {error!r}."
            log.exception("The conversation agent has stopped")
        finally:
            for task in self._connections:
                task.cancel()

    async def _listen(self) -> asyncio.Server:
        port, hosts = self._settings.port, self._settings.listening_hosts
        while True:
            try:
                server = await asyncio.start_server(self._admit, hosts, port, limit=LARGEST_JSON)
            except OSError as error:
                if not self.fault:
                    self.fault = f"The conversation agent cannot listen on port {port}: {error.strerror}."
                    log.warning("%s", self.fault)
                await asyncio.sleep(_RETRY_S)
            else:
                self.fault = None
                return server

    def _admit(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        peer = ip_address((writer.get_extra_info("peername") or ["::"])[0].partition("%")[0])
        peer = (isinstance(peer, IPv6Address) and peer.ipv4_mapped) or peer
        if any(peer in network for network in self._settings.networks) and len(self._connections) < _MOST_CONNECTIONS:
            self._connections.add(task := asyncio.create_task(self._attend(reader, writer, str(peer))))
            task.add_done_callback(self._connections.discard)
            return
        writer.close()
        if len(self._connections) < _MOST_CONNECTIONS and len(self._strangers) < _MOST_STRANGERS_LOGGED:
            if str(peer) not in self._strangers:
                log.warning("Refused %s, which homeassistant.agent.allow does not list", peer)
            self._strangers.add(str(peer))

    async def _attend(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, peer: str) -> None:
        connection = WyomingConnection(reader, writer)
        with closing(writer), suppress(WyomingFault, TimeoutError):
            async with asyncio.timeout(_REQUEST_WITHIN_S):
                while (event := await connection.read()).type != "transcript":
                    if event.type == "describe":
                        await connection.write("info", **_info().event().data)
            kind, reply = await self._answer(event.data, peer)
            await connection.write(kind, **reply)

    async def _answer(self, transcript: dict[str, Any], peer: str) -> tuple[str, dict[str, Any]]:
        language, text, context = self._assistant.language, transcript.get("text"), transcript.get("context")
        if not isinstance(text, str):
            return "not-handled", {"text": language.say(phrase("turn.heard_nothing"))}
        ids = [
            context.get(f"{key}_id") if isinstance(context, dict) else None
            for key in ("conversation", "satellite", "device")
        ]
        own, satellite, device = (each[:_LONGEST_ID] if isinstance(each, str) else None for each in ids)
        room = self._room_of(satellite, device)
        conversation = f"Home Assistant {peer} {device} {own}" if own else None
        request = Request(text.encode(errors="replace").decode(), room, conversation, has_no_room=not room)
        try:
            async with asyncio.timeout(_ANSWER_WITHIN_S):
                turn = await self._assistant.answer(request)
        except TimeoutError:
            return "not-handled", {"text": language.say(phrase("turn.cut_short"))}
        if turn.missed and not (turn.calls or turn.expects_answer):
            return "not-handled", {"text": turn.reply}
        return "handled", {"text": turn.reply, "continue_conversation": turn.expects_answer}


def _info() -> Info:
    facts: dict[str, Any] = {"name": "Housecall", "attribution": Attribution("Housecall", ""), "installed": True}
    facts |= {"description": "Offline voice control", "version": None}
    model = HandleModel(**facts, languages=list(LANGUAGES))
    return Info(handle=[HandleProgram(**facts, models=[model], supports_home_control=True)])
