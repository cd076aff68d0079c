"""Runs a user's function on a thread, so that one that raises or hangs harms only its own call."""

import asyncio
import inspect
import json
import logging
import threading
from collections.abc import Mapping
from concurrent.futures import Future
from dataclasses import replace
from typing import Any

from housecall.calls.tool import Asker, Result
from housecall.conversation.replies.reports import not_sent
from housecall.functions.catalog import Catalog
from housecall.functions.described import DescribedTool, result_of
from housecall.functions.user_functions import UserFunction
from housecall.languages.language import Language, phrase
from housecall_devices.link import Link
from housecall_devices.orders import Message, Outage
from housecall_devices.topics import check_topic

log = logging.getLogger(__name__)
TIME_LIMIT_S = 10
_BROKER_ANSWERS_WITHIN_S = 2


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


class UserTool(UserFunction, DescribedTool):
    """A user's function with the broker that it publishes to, so that it runs and is told as any tool is."""

    def __init__(self, function: UserFunction, link: Link, language: Language) -> None:
        vars(self).update(vars(function))
        self._link = link
        self._language = language

    async def run(self, arguments: Mapping[str, Any], asker: Asker) -> Result:
        was_connected = self._link.connected
        handle = _Handle(self._link, self._language.current.code, asker.area, self.read_only)
        try:
            async with asyncio.timeout(TIME_LIMIT_S):
                returned = await asyncio.wrap_future(self._start(handle, arguments))
        except TimeoutError:
            log.error("%s did not return within %d s, and can publish no more", self.name, TIME_LIMIT_S)
            result = Result(phrase("turn.own_too_slow"), failed=True)
        else:
            unsent = not_sent(Outage("broker", self._link.problem or "unreachable"), was_connected)
            result = Result(unsent, failed=True) if handle.unsent else _result(returned, bool(handle.published))
        finally:
            handle.expired = True
        return replace(result, published=tuple(handle.published))

    def _start(self, handle: _Handle, arguments: Mapping[str, Any]) -> Future[object]:
        """The future gets what the function returns, or what it raises."""
        future: Future[object] = Future()
        future.set_running_or_notify_cancel()

        def work() -> None:
            try:
                returned = self.body(handle, **arguments)
                future.set_result(asyncio.run(returned) if inspect.iscoroutine(returned) else returned)
            except BaseException as error:  # sys.exit() too
                if not handle.unsent:
                    log.exception("%s failed", self.name)
                future.set_result(error)

        threading.Thread(target=work, name=self.name, daemon=True).start()
        return future


def _result(returned: object, has_published: bool) -> Result:
    if isinstance(returned, BaseException):
        return Result(phrase("turn.own_failed"), failed=True)
    if isinstance(returned, dict | list):
        return result_of(returned)
    told = "" if returned is None else str(returned).strip()
    return Result(told or phrase("turn.sent" if has_published else "turn.okay"))


def user_tools(catalog: Catalog, link: Link, language: Language) -> dict[str, UserTool]:
    return {name: UserTool(each, link, language) for name, each in catalog.items() if isinstance(each, UserFunction)}
