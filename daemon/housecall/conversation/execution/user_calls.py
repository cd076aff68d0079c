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

from housecall.calls.tool import Asker, Result
from housecall.conversation.replies.reports import not_sent
from housecall.functions.catalog import Catalog
from housecall.functions.described import DescribedTool, result_of
from housecall.functions.user_functions import UserFunction
from housecall.languages.language import Language, Phrase, phrase
from housecall_devices.link import Link
from housecall_devices.orders import Message, Outage
from housecall_devices.topics import check_topic

log = logging.getLogger(__name__)
TIME_LIMIT_S = 10
_BROKER_ANSWERS_WITHIN_S = 2


@dataclass(frozen=True, slots=True)
class UserCallResult:
    reply: Phrase | str | None  # None if the broker is at fault
    published: list[Message]
    failed: bool = False
    data: str | None = None


class _Handle:
    def __init__(self, link: Link, language: str, room: str | None, read_only: bool) -> None:
        self._read_only = read_only
        self.language = language
        self.room = room
        self.published: list[Message] = []
        self.unsent = False
        self.expired = False
        self._link = link
        self._loop = asyncio.get_running_loop()

    def publish(self, topic: str, payload: str | float | Mapping[str, Any] | list[Any]) -> None:
        if self._read_only:
            raise PermissionError("a function that is marked read_only cannot publish")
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


async def run_user_function(
    function: UserFunction, arguments: Mapping[str, Any], link: Link, language: str, room: str | None
) -> UserCallResult:
    handle = _Handle(link, language, room, function.read_only)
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
        async with asyncio.timeout(TIME_LIMIT_S):
            returned = await asyncio.wrap_future(result)
    except TimeoutError:
        log.error("%s did not return within %d s, and can publish no more", function.name, TIME_LIMIT_S)
        return UserCallResult(phrase("turn.own_too_slow"), handle.published, failed=True)
    finally:
        handle.expired = True
    if handle.unsent:
        return UserCallResult(None, handle.published, failed=True)
    if isinstance(returned, BaseException):
        return UserCallResult(phrase("turn.own_failed"), handle.published, failed=True)
    if isinstance(returned, dict | list):
        found = result_of(returned)
        return UserCallResult(found.reply, handle.published, data=found.data)
    told = "" if returned is None else str(returned).strip()
    return UserCallResult(told or phrase("turn.sent" if handle.published else "turn.okay"), handle.published)


class UserTool(UserFunction, DescribedTool):
    """A user's function with the broker that it publishes to, so that it runs and is told as any tool is."""

    def __init__(self, function: UserFunction, link: Link, language: Language) -> None:
        vars(self).update(vars(function))
        self._link = link
        self._language = language

    async def run(self, arguments: Mapping[str, Any], asker: Asker) -> Result:
        was_connected = self._link.connected
        outcome = await run_user_function(self, arguments, self._link, self._language.current.code, asker.area)
        unsent = not_sent(Outage("broker", self._link.problem or "unreachable"), was_connected)
        return Result(outcome.reply or unsent, outcome.data, failed=outcome.failed, published=tuple(outcome.published))


def user_tools(catalog: Catalog, link: Link, language: Language) -> dict[str, UserTool]:
    return {name: UserTool(each, link, language) for name, each in catalog.items() if isinstance(each, UserFunction)}
