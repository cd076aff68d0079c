"""Typed requests, replies, status and state over the broker."""

import asyncio
import json
import logging
from dataclasses import dataclass

from pydantic import BaseModel, Field, FiniteFloat, StrictBool, ValidationError

from housecall.conversation.activity import Doing
from housecall.conversation.assistant import Assistant
from housecall.conversation.dialogue import LONGEST_TEXT
from housecall.conversation.turn import Request, Turn
from housecall.languages.language import Phrase, phrase
from housecall_devices.link import Incoming, Link
from housecall_devices.orders import Message
from housecall_devices.switchboard import Switchboard

log = logging.getLogger(__name__)
LARGEST_REQUEST = 64 * 1024
MOST_WAITING = 2000


@dataclass(frozen=True, slots=True)
class Topics:
    prefix: str
    name: str | None

    def shared(self, leaf: str) -> str:
        return f"{self.prefix}/{leaf}"

    def own(self, leaf: str) -> str:
        return self.shared(f"rooms/{self.name}/{leaf}" if self.name else leaf)

    def status(self, status: str) -> Message:
        return Message(self.own("status"), status)


class _Identified(BaseModel):
    id: str | StrictBool | int | FiniteFloat | None = None


class _Ask(_Identified):
    text: str
    area: str | None = Field(default=None, max_length=200)
    conversation: str | int | None = None


class MqttFrontend:
    def __init__(self, topics: Topics, switchboard: Switchboard, assistant: Assistant) -> None:
        self._topics = topics
        self._switchboard = switchboard
        self._link: Link = switchboard.link
        self._assistant = assistant
        self._turns: set[asyncio.Task[None]] = set()
        self._connected = asyncio.Event()
        self.serving = asyncio.Event()

    async def run(self) -> None:
        self._link.subscribe(self._topics.shared("ask"), self._receive)
        self._link.on_connect(self._connected.set)
        self._assistant.watchers.append(self._publish_reply)
        self._assistant.activity.watchers.append(self._publish_state)
        try:
            while True:
                await self._connected.wait()
                self._connected.clear()
                while self._link.connected and not await self._switchboard.ready():
                    log.warning("The broker is slow to send what it retains")
                self._publish_state(self._assistant.activity.now)
                if self._link.publish(self._topics.status("online"), retain=True):
                    self.serving.set()
        finally:
            for turn in self._turns:
                turn.cancel()
            await asyncio.gather(*self._turns, return_exceptions=True)  # each still gets its reply
            self._assistant.activity.watchers.remove(self._publish_state)
            self._publish_state("idle")
            if self._link.publish(self._topics.status("offline"), retain=True):  # a clean goodbye discards the will
                await self._link.flush(1)

    def _receive(self, incoming: Incoming) -> None:
        if incoming.retained or not incoming.payload:  # an empty one clears a retained one
            return
        if len(incoming.payload) > LARGEST_REQUEST:
            self._refuse(b"", phrase("turn.too_long", limit=LONGEST_TEXT), f"it is over {LARGEST_REQUEST} bytes")
        elif len(self._turns) >= MOST_WAITING:
            self._refuse(incoming.payload, phrase("turn.busy"), f"{MOST_WAITING} are waiting already")
        else:
            try:
                request = _parse(incoming.payload)
            except ValueError:
                self._refuse(
                    incoming.payload, phrase("turn.bad_request"), "it is neither UTF-8 text nor a JSON request"
                )
            else:
                self._turns.add(turn := asyncio.create_task(self._answer(request)))
                turn.add_done_callback(self._turns.discard)

    async def _answer(self, request: Request) -> None:
        await self.serving.wait()
        await self._assistant.answer(request)

    def _refuse(self, payload: bytes, reason: Phrase, why: str) -> None:
        log.warning("A request on %s was refused: %s", self._topics.shared("ask"), why)
        try:
            request_id = _Identified.model_validate_json(payload).id
        except ValidationError:
            request_id = None
        with self._assistant.activity.doing("thinking"):
            self._publish_reply(Turn(Request("", id=request_id), self._assistant.language.say(reason)))

    def _publish_reply(self, turn: Turn) -> None:
        reply = {"id": turn.request.id, "text": turn.reply} | turn.as_json()
        del reply["reply"]
        self._link.publish(Message(self._topics.shared("reply"), json.dumps(reply, ensure_ascii=False)))

    def _publish_state(self, doing: Doing) -> None:
        self._link.publish(Message(self._topics.own("state"), doing), retain=True)


def _parse(payload: bytes) -> Request:
    text = payload.decode("utf-8-sig").strip()
    if not text.startswith(("{", "[")):
        return Request(text)
    ask = _Ask.model_validate_json(text)
    # The prefix keeps a request on the broker from answering a question that was put to someone in the room.
    conversation = None if ask.conversation in (None, "") else f"mqtt:{ask.conversation}"
    return Request(ask.text, ask.area, conversation, ask.id)
