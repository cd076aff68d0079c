"""Other programs have this room, or every room, say something."""

import asyncio
import logging

from pydantic import BaseModel

from housecall.conversation.announcer import Announcer, Audience
from housecall.rooms.topics import Topics
from housecall.understanding.meaning import LONGEST_TEXT
from housecall_devices.link import Incoming, Link

log = logging.getLogger(__name__)
MOST_WAITING = 10
_LARGEST_PAYLOAD = 16 * LONGEST_TEXT  # JSON can take 12 bytes for a character


class _Say(BaseModel):
    text: str
    area: str | None = None


async def say_what_is_sent(link: Link, topics: Topics, announcer: Announcer) -> None:
    waiting = asyncio.Queue[_Say](MOST_WAITING)

    def receive(incoming: Incoming) -> None:
        if incoming.retained or not incoming.payload:
            return
        try:
            if announcer.loudspeakers:
                waiting.put_nowait(_said_in(incoming.payload))
            elif incoming.topic == topics.own("say"):
                raise ValueError("this daemon runs without audio")
        except asyncio.QueueFull:
            log.warning("A message on %s was not said: %d are waiting already", incoming.topic, MOST_WAITING)
        except ValueError as why:
            log.warning("A message on %s was not said: %s", incoming.topic, why)

    for topic in {topics.shared("say"), topics.own("say")}:
        link.subscribe(topic, receive)
    while said := await waiting.get():
        log.debug("Saying %r", said.text)
        try:
            await announcer.say(said.text, Audience(said.area, is_everyone=not said.area))
        except Exception:
            log.exception("That could not be said")


def _said_in(payload: bytes) -> _Say:
    too_long = ValueError(f"it is over {LONGEST_TEXT} characters")
    if len(payload) > _LARGEST_PAYLOAD:
        raise too_long
    try:
        text = payload.decode("utf-8-sig").strip()
        said = _Say.model_validate_json(text) if text.startswith("{") else _Say(text=text)
    except ValueError:
        raise ValueError("it is neither UTF-8 text nor a JSON object with a text field") from None
    if len(text := said.text.strip()) > LONGEST_TEXT:
        raise too_long
    if not text:
        raise ValueError("it has no text")
    return _Say(text=text, area=said.area)
