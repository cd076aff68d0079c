"""Typed requests, replies, status and state over the broker."""

import asyncio
import json
import logging
from collections import deque
from functools import partial

from pydantic import BaseModel, Field, FiniteFloat, StrictBool, ValidationError

from housecall.conversation.activity import Doing
from housecall.conversation.assistant import Assistant
from housecall.conversation.turn import Request, Turn
from housecall.languages.language import Phrase, phrase
from housecall.rooms.peers import Peers
from housecall.rooms.topics import Topics
from housecall.rooms.typed import TypedClaims
from housecall.understanding.meaning import LONGEST_TEXT
from housecall_devices.link import Incoming
from housecall_devices.orders import Message

log = logging.getLogger(__name__)
_READ_SECONDS = 30
LARGEST_REQUEST = 64 * 1024
MOST_WAITING = 2000

Id = str | StrictBool | int | FiniteFloat | None


class _Identified(BaseModel):
    id: Id = None


class _Ask(_Identified):
    text: str
    area: str | None = Field(default=None, max_length=200)
    conversation: str | int | None = None


class MqttFrontend:
    def __init__(self, topics: Topics, peers: Peers, assistant: Assistant) -> None:
        self._topics = topics
        self._peers = peers
        self._claims = TypedClaims(peers)
        self._link = peers.link
        self._assistant = assistant
        self._turns: set[asyncio.Task[Turn]] = set()
        self._in_line: deque[Request] = deque()  # the first has just been started
        self._is_stopping = False
        self._shown: Doing = "idle"

    async def run(self) -> None:
        self._link.subscribe(self._topics.shared("ask"), self._receive)
        self._assistant.watchers.append(self._publish_reply)
        self._assistant.activity.watchers.append(self._note_state)
        try:
            while True:
                await self._peers.must_join.wait()
                self._peers.must_join.clear()
                while self._link.connected and not await self._link.flush(_READ_SECONDS) and self._link.connected:
                    log.warning("The broker is slow to send what it retains")
                self._publish_state(self._assistant.activity.now)
                if await self._peers.join():
                    self._assistant.online.set()
        finally:
            self._is_stopping = True
            await asyncio.sleep(0)  # a task that is cancelled before it has begun would give no reply
            for turn in self._turns:
                turn.cancel()
            await asyncio.gather(*self._turns, return_exceptions=True)
            self._assistant.activity.watchers.remove(self._note_state)
            self._publish_state("idle")
            await self._peers.leave()

    def _receive(self, incoming: Incoming) -> None:
        payload, offer = incoming.payload, partial(self._claims.offer, incoming.payload)
        if incoming.retained or not payload:  # an empty one clears a retained one
            return
        if len(payload) > LARGEST_REQUEST:
            too_long = phrase("turn.too_long", limit=LONGEST_TEXT)
            offer(None, None, partial(self._refuse, None, too_long, f"it is over {LARGEST_REQUEST} bytes"))
            return
        try:
            request = _parse(payload, incoming.arrived)
        except ValueError:
            why = "it is neither UTF-8 text nor a JSON request"
            offer(None, None, partial(self._refuse, _id_in(payload), phrase("turn.bad_request"), why))
        else:
            offer(request.area, request.conversation, partial(self._serve, request))

    def _serve(self, request: Request) -> None:
        if self._is_stopping:
            self._refuse(request.id, phrase("turn.cut_short"), "the daemon is stopping")
        elif len(self._turns) + len(self._in_line) >= MOST_WAITING:
            self._refuse(request.id, phrase("turn.busy"), f"{MOST_WAITING} are waiting already")
        else:
            self._in_line.append(request)
            if len(self._in_line) == 1:
                self._start_first()

    def _start_first(self) -> None:
        """One for each pass of the loop, so that a flood starves neither the microphone nor the devices' reports."""
        self._turns.add(turn := asyncio.create_task(self._assistant.answer(self._in_line[0])))
        turn.add_done_callback(self._turns.discard)
        asyncio.get_running_loop().call_soon(self._move_up)

    def _move_up(self) -> None:
        self._in_line.popleft()
        while self._in_line and self._is_stopping:
            self._serve(self._in_line.popleft())
        if self._in_line:
            self._start_first()

    def _refuse(self, request_id: Id, reason: Phrase, why: str) -> None:
        log.warning("A request on %s was refused: %s", self._topics.shared("ask"), why)
        with self._assistant.activity.doing("thinking"):
            self._publish_reply(Turn(Request("", id=request_id), self._assistant.language.say(reason)))

    def _publish_reply(self, turn: Turn) -> None:
        self._catch_up()
        reply = {"id": turn.request.id, "text": turn.reply, "name": self._topics.name} | turn.as_json()
        del reply["reply"]
        self._link.publish(Message(self._topics.shared("reply"), json.dumps(reply, ensure_ascii=False)))

    def _note_state(self, doing: Doing) -> None:
        if (self._shown, doing) == ("idle", "thinking"):  # a typed turn, whose command is more urgent
            asyncio.get_running_loop().call_soon(self._catch_up)
        else:
            self._publish_state(doing)

    def _catch_up(self) -> None:
        if self._shown != self._assistant.activity.now and not self._is_stopping:
            self._publish_state(self._assistant.activity.now)

    def _publish_state(self, doing: Doing) -> None:
        self._shown = doing
        self._link.publish(Message(self._topics.own("state"), doing), retain=True)


def _id_in(payload: bytes) -> Id:
    try:
        return _Identified.model_validate_json(payload).id
    except ValidationError:
        return None


def _parse(payload: bytes, arrived: float) -> Request:
    text = payload.decode("utf-8-sig").strip()
    if not text.startswith(("{", "[")):
        return Request(text, arrived=arrived, attended=False)
    ask = _Ask.model_validate_json(text)
    # The prefix keeps a request on the broker from answering a question that was put to someone in the room.
    conversation = None if ask.conversation in (None, "") else f"mqtt:{ask.conversation}"
    return Request(ask.text, ask.area, conversation, ask.id, arrived, attended=False)
