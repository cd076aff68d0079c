"""What was heard, and what came of it."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, closing

from housecall import paths
from housecall.app.features.parts import Parts
from housecall.conversation.turn import Turn
from housecall.history.record import record_of
from housecall.history.service import History
from housecall.history.writer import HistoryWriter
from housecall.schedules.clock import Clock
from housecall.store.history import HistoryStore


@asynccontextmanager
async def offer_history(parts: Parts) -> AsyncIterator[None]:
    settings, assistant = parts.settings, parts.assistant
    clock, writer = Clock(settings.place, settings.schedules.timezone), None

    def note(turn: Turn) -> None:
        if turn.request.text or turn.stage_ms or turn.missed:  # an alarm's announcement is no turn
            spoken = turn.request.spoken
            history.add(record_of(turn, assistant.area, settings.language), spoken.wav if spoken else None)

    async with AsyncExitStack() as lifetime:
        if parts.is_daemon and not settings.demo:
            store = HistoryStore(paths.history_file(settings.name))
            writer = lifetime.enter_context(closing(HistoryWriter(store, settings.history, clock)))
            await lifetime.enter_async_context(writer.writing())
            assistant.faults.append(lambda: {"history": writer.fault if writer else None})
        history = History(clock, settings.history.seconds, writer)
        assistant.watchers.append(note)
        parts.serve("history", history.respond)
        yield
