"""A model that runs on Ollama."""

import asyncio
import logging
from collections.abc import AsyncGenerator, Iterator
from contextlib import aclosing, contextmanager, suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, cast

from housecall.models.ollama_client import connect, faults_explained, own_name, served_name
from housecall.models.server import (
    CONTEXT_TOKENS,
    LONGEST_REPLY,
    Calling,
    ChatMessage,
    ModelFault,
    Piece,
    Prompt,
    ToolCall,
)
from housecall.models.tool_template import with_json_tools
from housecall.settings.models import LanguageModelSettings, ModelSettings

if TYPE_CHECKING:
    import ollama

log = logging.getLogger(__name__)

_LOAD_OPTIONS = {"num_ctx": CONTEXT_TOKENS}  # a request that differed in these would reload the model
_FOR_EVER = -1
_SMOLLM_VOCABULARY = 49152
_LOAD_SECONDS = 600  # from an SD card
_LOOK_UP_SECONDS = 5


class OllamaModel:
    def __init__(self, settings: LanguageModelSettings) -> None:
        self.name = served_name(settings)
        self._settings = settings
        self._known: ollama.ShowResponse | None = None
        self._copy: str | None = None  # the name of the copy that shows tools as JSON, once it is made
        self._loading: asyncio.Task[None] | None = None

    @cached_property
    def _client(self) -> "ollama.AsyncClient":
        import ollama

        from housecall.models.single_use import SingleUseTransport

        return connect(ollama.AsyncClient, self._settings, transport=SingleUseTransport())

    async def check(self) -> None:
        with self._faults_logged():
            async with asyncio.timeout(self._settings.timeout):
                if await self._description() is None:
                    await self._load()  # the one request that any server like Ollama answers, or says why not

    async def load(self) -> None:
        with self._faults_logged():
            async with asyncio.timeout(_LOAD_SECONDS):
                await self._load()

    async def calling(self) -> Calling:
        if isinstance(self._settings, ModelSettings) and self._settings.calling != "auto":
            return self._settings.calling
        self._known = self._known or await self._description()
        if self._known and _better_calling(self._known) == "schema":
            return "schema"
        try:
            with faults_explained(self._settings):
                async with asyncio.timeout(self._settings.timeout):
                    await self._name_for_tools(self._known)
        except ModelFault as fault:
            log.warning("%s", fault)
            return "schema"
        return "tools"

    async def stream(self, prompt: Prompt) -> AsyncGenerator[Piece]:
        deadline = asyncio.get_running_loop().time() + self._settings.timeout
        length = 0
        with self._faults_logged():
            name = self.name
            if prompt.tools:
                async with asyncio.timeout_at(deadline):
                    self._known = self._known or await self._description()
                    name = await self._name_for_tools(self._known)
            async with aclosing(await self._chat(name, prompt)) as parts:
                while part := await self._next(parts, deadline):
                    calls = [call.function for call in part.message.tool_calls or ()]
                    length += len(part.message.content or "") + sum(len(repr(call)) for call in calls)
                    if length > LONGEST_REPLY:
                        raise ModelFault("endless")
                    yield Piece(
                        part.message.content or "",
                        tuple(ToolCall(call.name, call.arguments) for call in calls),
                        cut_short=part.done_reason == "length",
                    )
                    if part.done:
                        return
            if not length:
                raise ModelFault("broke_off", "the reply was empty")

    async def aclose(self) -> None:
        if self._loading:
            self._loading.cancel()
            await asyncio.wait([self._loading])
        if client := vars(self).pop("_client", None):
            await client.close()

    async def _name_for_tools(self, description: "ollama.ShowResponse | None") -> str:
        """A template that prints tools as Go structs is mended in a copy, which shares the weights and their memory."""
        import ollama

        template = (description and description.template) or ""
        if self._copy is None and (mended := with_json_tools(template)) != template:
            copy = own_name(f"{self.name}-json", self.name.encode())
            try:
                await self._client.create(copy, from_=self.name, template=mended)
            except ollama.ResponseError as error:
                detail = f"its template garbles them, and Ollama made no mended copy: {str(error.error)[:300]}"
                raise ModelFault("no_tools", detail, name=self.name) from None
            self._copy = copy
        return self._copy or self.name

    async def _chat(self, name: str, prompt: Prompt) -> "AsyncGenerator[ollama.ChatResponse]":
        # A penalty on repetition would push a call away from the very names that it must copy.
        penalty = 1.1 if prompt.temperature else 1.0
        sampling = {"temperature": prompt.temperature, "top_p": 0.8, "top_k": 20, "repeat_penalty": penalty}
        effort = self._settings.reasoning_effort
        think: Literal[False, "low", "medium", "high"] = effort if effort in ("low", "medium", "high") else False
        parts = await self._client.chat(
            name,
            [_on_the_wire(message) for message in prompt.messages],
            tools=prompt.tools,
            format=dict(prompt.schema) if prompt.schema else None,
            options=_LOAD_OPTIONS | sampling | {"num_predict": prompt.token_limit(bool(think))},
            think=think,
            keep_alive=_FOR_EVER,
            stream=True,
        )
        return cast("AsyncGenerator[ollama.ChatResponse]", parts)

    async def _next(self, parts: "AsyncGenerator[ollama.ChatResponse]", by: float) -> "ollama.ChatResponse | None":
        try:
            async with asyncio.timeout_at(by):
                return await anext(parts, None)
        except TimeoutError:
            # Ollama abandons a load when its request goes away, so a slow disk would time out every request.
            if self._loading is None or self._loading.done():
                self._loading = asyncio.create_task(self._load_for_next_time())
            raise

    async def _load(self) -> None:
        await self._client.chat(self.name, [], options=_LOAD_OPTIONS, think=False, keep_alive=_FOR_EVER)

    async def _load_for_next_time(self) -> None:
        with suppress(ModelFault):
            await self.load()

    async def _description(self) -> "ollama.ShowResponse | None":
        """None if the server will not say. Proxies and look-alikes often serve chat alone."""
        with suppress(ModelFault), faults_explained(self._settings):
            async with asyncio.timeout(min(_LOOK_UP_SECONDS, self._settings.timeout / 4)):
                return await self._client.show(self.name)
        return None

    @contextmanager
    def _faults_logged(self) -> Iterator[None]:
        try:
            with faults_explained(self._settings):
                yield
        except ModelFault as fault:
            log.warning("%s", fault)
            self._known = self._copy = None  # the model may be another by the time that it is back
            raise


def _better_calling(description: "ollama.ShowResponse") -> Calling:
    if description.capabilities and "tools" not in description.capabilities:
        return "schema"
    # SmolLM2 has tools, but makes more right calls under a schema. An import keeps no name, only its vocabulary.
    return "schema" if (description.modelinfo or {}).get("llama.vocab_size") == _SMOLLM_VOCABULARY else "tools"


def _on_the_wire(message: ChatMessage) -> dict[str, Any]:
    calls = [{"function": {"name": call.name, "arguments": call.arguments}} for call in message.calls]
    return {"role": message.role, "content": message.text, "tool_calls": calls, "tool_name": message.tool_name}
