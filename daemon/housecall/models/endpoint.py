"""A model behind an OpenAI-style or Anthropic-style endpoint."""

import asyncio
import logging
from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import TYPE_CHECKING

from housecall.models.faults import wire_faults_explained
from housecall.models.server import LONGEST_REPLY, Calling, ChatMessage, ModelFault, Piece, Prompt
from housecall.models.style import ReplyDraft, Style
from housecall.settings.models import LanguageModelSettings, ModelSettings

if TYPE_CHECKING:
    from housecall.models.sdk_http import HttpClients

log = logging.getLogger(__name__)


class EndpointModel:
    def __init__(self, settings: LanguageModelSettings) -> None:
        self._settings = settings
        self._parts: tuple[Style, HttpClients] | None = None

    async def check(self) -> None:
        """A list of models would not show that the key may use this one, and not every server has one."""
        async for _ in self.stream(Prompt([ChatMessage("user", "Hi")], max_tokens=1)):
            pass

    async def load(self) -> None:
        """Only the SDK: neither style has a way to ask for the model."""
        await self._loaded_parts()

    async def calling(self) -> Calling:
        chosen = self._settings.calling if isinstance(self._settings, ModelSettings) else "auto"
        return "tools" if chosen == "auto" else chosen

    async def stream(self, prompt: Prompt) -> AsyncGenerator[Piece]:
        parts = await self._loaded_parts()
        import httpx2

        deadline = asyncio.get_running_loop().time() + self._settings.timeout
        try:
            with wire_faults_explained(self._settings, httpx2):
                async with aclosing(self._pieces(prompt, *parts)) as pieces:
                    while True:
                        async with asyncio.timeout_at(deadline):  # not around a yield, where the caller's code runs
                            piece = await anext(pieces, None)
                        if piece is None:
                            return
                        yield piece
        except ModelFault as fault:
            log.warning("%s", fault)
            raise

    async def aclose(self) -> None:
        """No connection outlives its request."""

    async def _loaded_parts(self) -> "tuple[Style, HttpClients]":
        """Importing an SDK takes seconds, which must not hold up the event loop."""
        try:
            self._parts = self._parts or await asyncio.to_thread(self._import_parts)
        except ImportError as error:
            fault = ModelFault("no_sdk", str(error), package=self._settings.api)
            log.warning("%s", fault)
            raise fault from None
        return self._parts

    def _import_parts(self) -> "tuple[Style, HttpClients]":
        from housecall.models.sdk_http import HttpClients

        if self._settings.api == "openai":
            from housecall.models.openai_style import OpenAIStyle

            return OpenAIStyle(self._settings), HttpClients(self._settings)
        from housecall.models.anthropic_style import AnthropicStyle

        return AnthropicStyle(self._settings), HttpClients(self._settings)

    async def _pieces(self, prompt: Prompt, style: Style, clients: "HttpClients") -> AsyncGenerator[Piece]:
        draft, length, any_event = ReplyDraft(), 0, False
        async with clients.open() as (http, body), aclosing(style.events(prompt, http)) as events:
            async for event in events:
                any_event = True
                text = style.read(event, draft)
                length += len(text)
                if length + sum(len(call.name + call.arguments) for call in draft.calls) > LONGEST_REPLY:
                    raise ModelFault("endless")
                if text:
                    yield Piece(text)
        if not any_event and body.size:
            raise ModelFault("garbled", f"{self._settings.url} sent no stream of events")
        if not draft.ended:
            raise ModelFault("broke_off", "the reply has no end")
        yield draft.last_piece()
