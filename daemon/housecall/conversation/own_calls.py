"""Runs a user's function on a thread, so that one that raises or hangs harms only its own call."""

import asyncio
import inspect
import json
import logging
import threading
from collections.abc import Mapping
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any

from housecall.functions.own import OwnFunction
from housecall.languages.language import Phrase, phrase
from housecall_devices.link import Link
from housecall_devices.orders import Message
from housecall_devices.topics import check_topic

log = logging.getLogger(__name__)
TIME_LIMIT_S = 10
_BROKER_ANSWERS_WITHIN_S = 2


@dataclass(frozen=True, slots=True)
class Result:
    reply: Phrase | str | None  # None if the broker is at fault
    published: list[Message]
    failed: bool = False


class _Handle:
    def __init__(self, link: Link, language: str, room: str | None) -> None:
        self.language = language
        self.room = room
        self.published: list[Message] = []
        self.unsent = False
        self.expired = False
        self._link = link
        self._loop = asyncio.get_running_loop()

    def publish(self, topic: str, payload: str | float | Mapping[str, Any] | list[Any]) -> None:
        text = payload if isinstance(payload, str) else json.dumps(payload, ensure_ascii=False)
        if not asyncio.run_coroutine_threadsafe(self._send(Message(check_topic(topic), text)), self._loop).result():
            self.unsent = True
            raise ConnectionError("the call is over" if self.expired else "the broker cannot be reached")

    async def _send(self, message: Message) -> bool:
        # Once a call has been reported as failed, its commands must not go out late.
        if self.expired or not (self._link.publish(message) and await self._link.confirm(_BROKER_ANSWERS_WITHIN_S)):
            return False
        self.published.append(message)
        return True


async def run_own(
    function: OwnFunction, arguments: Mapping[str, Any], link: Link, language: str, room: str | None
) -> Result:
    handle = _Handle(link, language, room)
    result: Future[object] = Future()
    result.set_running_or_notify_cancel()

    def work() -> None:
        try:
            returned = function.body(handle, **arguments)
            result.set_result(asyncio.run(returned) if inspect.iscoroutine(returned) else returned)
        except BaseException as error:  # sys.exit() too
            if not handle.unsent:
                log.exception("%s failed", function.name)
            result.set_result(error)

    threading.Thread(target=work, name=function.name, daemon=True).start()
    try:
        returned = await asyncio.wait_for(asyncio.wrap_future(result), TIME_LIMIT_S)
    except TimeoutError:
        log.error("%s did not return within %d s, and can publish no more", function.name, TIME_LIMIT_S)
        return Result(phrase("turn.own_too_slow"), handle.published, failed=True)
    finally:
        handle.expired = True
    if handle.unsent:
        return Result(None, handle.published, failed=True)
    if isinstance(returned, BaseException):
        return Result(phrase("turn.own_failed"), handle.published, failed=True)
    told = "" if returned is None else str(returned).strip()
    return Result(told or phrase("turn.sent" if handle.published else "turn.okay"), handle.published)
