"""Whether a model can answer. One whose server comes late, or comes back, is loaded before anyone needs it."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import aclosing, suppress
from contextvars import ContextVar

from housecall.conversation.turn import Turn
from housecall.models.backends import open_model
from housecall.models.server import Model, ModelFault
from housecall.settings.models import LanguageModelSettings

_FIRST_RETRY_S, _LONGEST_RETRY_S, _WHILE_WELL_S = 1, 15, 30
_known_fault: ContextVar[str | None] = ContextVar("known_fault", default=None)


class ModelMonitor:
    def __init__(self, part: str, settings: LanguageModelSettings, warm_up: Callable[[], Awaitable[None]]) -> None:
        """`part` is also the name of the stage of a turn that uses this model."""
        self._part, self._settings, self._warm_up = part, settings, warm_up
        self._fault: str | None = None
        self._is_warm = False
        self._in_doubt = asyncio.Event()
        self._asks_freely = settings.api == "ollama"  # any other server is checked with a request, which can be billed

    def faults(self) -> dict[str, str | None]:
        return {self._part: self._fault}

    def note(self, turn: Turn) -> None:
        if self._part not in turn.stage_ms:
            return
        if turn.stage_ms[self._part] >= self._settings.timeout * 1000:  # a server that hangs can still pass a check
            self._fault, self._is_warm = str(ModelFault("slow", seconds=float(self._settings.timeout))), False
        if self._asks_freely or self._fault or turn.route == "none":
            self._in_doubt.set()

    async def run(self, one_load_at_a_time: asyncio.Lock) -> None:
        for handler in logging.getLogger().handlers:
            handler.addFilter(_is_news)
        retry, while_well = _FIRST_RETRY_S, _WHILE_WELL_S if self._asks_freely else None
        async with aclosing(open_model(self._settings)) as model:
            while True:
                self._in_doubt.clear()
                await self._try(model, one_load_at_a_time)
                with suppress(TimeoutError):
                    async with asyncio.timeout(retry if self._fault else while_well):
                        await self._in_doubt.wait()
                retry = min(retry * 2, _LONGEST_RETRY_S) if self._fault else _FIRST_RETRY_S

    async def _try(self, model: Model, one_load_at_a_time: asyncio.Lock) -> None:
        _known_fault.set(self._fault)
        try:
            await model.check()
            if not self._is_warm:
                async with one_load_at_a_time:
                    await self._warm_up()
                self._is_warm = True
        except ModelFault as fault:
            self._fault, self._is_warm = str(fault), False
        else:
            self._fault = None


def _is_news(record: logging.LogRecord) -> bool:
    """A model logs each failure, and a server that stays away would fill the log with the same line."""
    return (known := _known_fault.get()) is None or record.getMessage() != known
