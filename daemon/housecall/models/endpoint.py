"""A model behind an OpenAI-style or Anthropic-style endpoint."""

import asyncio
import json
import logging
from collections.abc import AsyncGenerator
from contextlib import aclosing
from functools import cached_property
from typing import TYPE_CHECKING

from housecall.models.connection import client_options
from housecall.models.faults import refusal, wire_faults_explained
from housecall.models.server import LONGEST_REPLY, Calling, Message, ModelFault, Piece, Prompt
from housecall.models.style import Draft, Style, event_data
from housecall.settings.models import LanguageModelSettings, ModelSettings

if TYPE_CHECKING:
    import httpx

log = logging.getLogger(__name__)
_LONGEST_ERROR = 4000  # bytes


class EndpointModel:
    def __init__(self, settings: LanguageModelSettings, style: Style) -> None:
        self._settings = settings
        self._style = style
        self._quirks: frozenset[str] = frozenset()

    @cached_property
    def _client(self) -> "httpx.AsyncClient":
        import httpx

        from housecall.models.single_use import SingleUseTransport

        headers = {"content-type": "application/json", **self._style.headers}
        return httpx.AsyncClient(headers=headers, transport=SingleUseTransport(), **client_options(self._settings))

    async def check(self) -> None:
        """A list of models would not show that the key may use this one, and not every server has one."""
        async for _ in self.stream(Prompt([Message("user", "Hi")], max_tokens=1)):
            pass

    async def load(self) -> None:
        """Neither style has a way to ask for that."""

    async def calling(self) -> Calling:
        chosen = self._settings.calling if isinstance(self._settings, ModelSettings) else "auto"
        return "tools" if chosen == "auto" else chosen

    async def stream(self, prompt: Prompt) -> AsyncGenerator[Piece]:
        deadline = asyncio.get_running_loop().time() + self._settings.timeout
        try:
            with wire_faults_explained(self._settings):
                async with asyncio.timeout_at(deadline):
                    response = await self._accepted(prompt)
                async with aclosing(response), aclosing(self._pieces(response)) as pieces:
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
        if client := vars(self).pop("_client", None):
            await client.aclose()

    async def _accepted(self, prompt: Prompt) -> "httpx.Response":
        """Models differ in the parameters that they take, and only their errors tell. What worked is remembered."""
        quirks = self._quirks
        while True:
            body = {"model": self._settings.name, "stream": True} | self._style.request(prompt, quirks)
            url = f"{self._settings.url}{self._style.path}"
            request = self._client.build_request("POST", url, content=json.dumps(body))
            response = await self._client.send(request, stream=True)
            if response.is_success:
                self._quirks = quirks
                return response
            async with aclosing(response):
                said = (await anext(response.aiter_bytes(_LONGEST_ERROR), b"")).decode(errors="replace")
            named = [quirk for quirk in self._style.quirks if quirk in said and quirk not in quirks]
            if response.status_code not in (400, 422) or not named:
                raise refusal(self._settings, response.status_code, said)
            quirks |= {named[0]}

    async def _pieces(self, response: "httpx.Response") -> AsyncGenerator[Piece]:
        draft, length, any_event = Draft(), 0, False
        async with aclosing(event_data(response.aiter_bytes())) as events:
            async for data in events:
                any_event = True
                if data == "[DONE]":
                    draft.ended = True
                    break
                if (event := json.loads(data)).get("error"):
                    raise refusal(self._settings, 200, json.dumps(event["error"], ensure_ascii=False))
                text = self._style.read(event, draft)
                length += len(text)
                if length + sum(len(call.name + call.arguments) for call in draft.calls) > LONGEST_REPLY:
                    raise ModelFault("endless")
                if text:
                    yield Piece(text)
        if not any_event and response.num_bytes_downloaded:
            raise ModelFault("garbled", f"{self._settings.url} sent no stream of events")
        if not draft.ended:
            raise ModelFault("broke_off", "the reply has no end")
        yield draft.last_piece()
