"""Other programs have this room, or every room, say something."""

import asyncio
import logging

from pydantic import BaseModel

from housecall.conversation.loudspeaker import Loudspeaker
from housecall.rooms.topics import Topics
from housecall.understanding.meaning import LONGEST_TEXT
from housecall_devices.link import Incoming, Link

log = logging.getLogger(__name__)
MOST_WAITING = 10
_LARGEST_PAYLOAD = 16 * LONGEST_TEXT  # JSON can take 12 bytes for a character


class _Say(BaseModel):
    text: str


async def say_what_is_sent(link: Link, topics: Topics, loudspeaker: Loudspeaker | None) -> None:
    waiting = asyncio.Queue[str](MOST_WAITING)

    def receive(incoming: Incoming) -> None:
        if incoming.retained or not incoming.payload:
            return
        try:
            if loudspeaker:
                waiting.put_nowait(_text_in(incoming.payload))
            elif incoming.topic == topics.own("say"):
                raise ValueError("this daemon runs without audio")
        except asyncio.QueueFull:
            log.warning("A message on %s was not said: %d are waiting already", incoming.topic, MOST_WAITING)
        except ValueError as why:
            log.warning("A message on %s was not said: %s", incoming.topic, why)

    for topic in {topics.shared("say"), topics.own("say")}:
        link.subscribe(topic, receive)
    while loudspeaker:
        text = await waiting.get()
        log.debug("Saying %r", text)
        try:
            await loudspeaker.say(text)
        except Exception:
            log.exception("That could not be said")


def _text_in(payload: bytes) -> str:
    too_long = ValueError(f"it is over {LONGEST_TEXT} characters")
    if len(payload) > _LARGEST_PAYLOAD:
        raise too_long
    try:
        text = payload.decode("utf-8-sig").strip()
        text = _Say.model_validate_json(text).text.strip() if text.startswith("{") else text
    except ValueError:
        raise ValueError("it is neither UTF-8 text nor a JSON object with a text field") from None
    if len(text) > LONGEST_TEXT:
        raise too_long
    if not text:
        raise ValueError("it has no text")
    return text
