"""A model that notes what another is asked, what it answers and how long it takes."""

import time
from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import dataclass, field

from housecall.models.server import Calling, Model, ModelFault, Piece, Prompt, ToolCall
from housecall.understanding.model.replies import calls_in


@dataclass(slots=True)
class ModelExchange:
    prompt: Prompt
    pieces: list[Piece] = field(default_factory=list)
    seconds: float = 0
    fault: ModelFault | None = None

    @property
    def text(self) -> str:
        return "".join(piece.text for piece in self.pieces)

    @property
    def calls(self) -> list[ToolCall]:
        return [call for piece in self.pieces for call in piece.calls] or calls_in(self.text)


class RecordingModel:
    model: Model

    def __init__(self) -> None:
        self.exchanges: list[ModelExchange] = []

    async def check(self) -> None:
        await self.model.check()

    async def load(self) -> None:
        await self.model.load()

    async def calling(self) -> Calling:
        return await self.model.calling()

    async def stream(self, prompt: Prompt) -> AsyncGenerator[Piece]:
        self.exchanges.append(exchange := ModelExchange(prompt))
        started = time.perf_counter()
        try:
            async with aclosing(self.model.stream(prompt)) as pieces:
                async for piece in pieces:
                    exchange.pieces.append(piece)
                    yield piece
        except ModelFault as fault:
            exchange.fault = fault
            raise
        finally:
            exchange.seconds = time.perf_counter() - started

    async def aclose(self) -> None:
        """The model is its opener's to close."""
