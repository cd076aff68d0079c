"""The daemon's life, from start to signal."""

import asyncio
import logging
import signal
import sys
from collections.abc import Callable, Coroutine
from contextlib import suppress

from housecall import systemd
from housecall.app.advice import lights_hint, room_faults, routine_faults
from housecall.app.assembly import catalog_of, open_assistant
from housecall.app.house import House, open_house
from housecall.conversation.assistant import Assistant
from housecall.conversation.turn import Turn
from housecall.errors import HousecallError
from housecall.frontends.local_client import socket_path
from housecall.frontends.local_server import serve_locally
from housecall.frontends.mqtt import MqttFrontend, Topics
from housecall.frontends.terminal import Terminal, take_typed_lines
from housecall.functions.catalog import Catalog
from housecall.languages.language import load_language, phrase
from housecall.models.server import ModelFault
from housecall.settings.root import Settings

log = logging.getLogger(__name__)


async def serve(settings: Settings) -> None:
    """Runs until SIGTERM, Ctrl+C, or the end of typed input."""
    life = asyncio.create_task(_live(settings, catalog_of(settings)))

    def stop() -> None:
        systemd.notify("STOPPING=1")
        life.cancel()

    with suppress(NotImplementedError):  # Windows
        for number in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(number, stop)
    try:
        with suppress(asyncio.CancelledError):
            await life
    except* HousecallError as errors:
        raise errors.exceptions[0] from None


async def _live(settings: Settings, catalog: Catalog) -> None:
    topics = Topics(settings.prefix, settings.name)
    terminal = Terminal(load_language(settings.language))
    async with (
        open_house(settings, topics.status("offline"), terminal.note_change) as house,
        open_assistant(settings, catalog, house, is_daemon=True) as assistant,
        asyncio.TaskGroup() as group,
    ):
        jobs: list[asyncio.Task[None]] = []

        def start(job: Coroutine[None, None, None]) -> None:
            jobs.append(group.create_task(job))

        start(_load_models(assistant))
        start(
            serve_locally(
                socket_path(settings.name), assistant, None if settings.demo else house.switchboard.link.settings
            )
        )
        is_healthy, wake_phrase, deaf_because = await _start_voice(settings, assistant, start)
        await house.switchboard.ready()
        assistant.dialogue.rules.warm_up()
        mqtt = MqttFrontend(topics, house.switchboard, assistant)
        start(mqtt.run())
        start(_report_on_home(mqtt.serving, house, assistant))
        start(systemd.keep_watchdog(is_healthy))
        systemd.notify("READY=1")

        listening = settings.audio and deaf_because is None
        if not (settings.demo or (not listening and sys.stdin and sys.stdin.isatty())):
            assistant.watchers.append(_log_turn)
            await asyncio.Event().wait()
        if settings.demo:
            broker = house.switchboard.link.settings
            terminal.tell(phrase("terminal.demo", broker=f"{broker.host}:{broker.port}", room=house.area))
        if deaf_because:
            terminal.tell(phrase("terminal.no_microphone"), "yellow")
        terminal.suggest(wake_phrase, listening)
        assistant.watchers.append(terminal.show)
        if not await take_typed_lines(assistant):
            await asyncio.Event().wait()
        for job in jobs:
            job.cancel()


async def _start_voice(
    settings: Settings, assistant: Assistant, start: Callable[[Coroutine[None, None, None]], None]
) -> tuple[Callable[[], bool], str | None, str | None]:
    """Returns its health check, its wake phrase, and why it cannot listen yet."""
    if not settings.audio:
        return lambda: True, None, None
    from housecall.frontends.voice import VoiceFrontend

    voice = VoiceFrontend(settings, assistant)
    assistant.loudspeaker = voice
    deaf_because = await voice.start()
    start(voice.run())
    return voice.is_healthy, voice.wake_phrase, deaf_because


async def _load_models(assistant: Assistant) -> None:
    for user in (assistant.dialogue.chat, assistant.dialogue.caller):
        if user:
            with suppress(ModelFault):  # it is in the log, and each turn tries again
                await user.warm_up()


async def _report_on_home(serving: asyncio.Event, house: House, assistant: Assistant) -> None:
    await serving.wait()
    home = house.switchboard.home
    log.info("Online, with %d devices in %d rooms", len(home.devices), len(home.rooms))
    for fault in (*room_faults(home, house.area), *routine_faults(assistant)):
        log.warning("%s", fault)
    if hint := lights_hint(home):
        log.info("%s", hint)


def _log_turn(turn: Turn) -> None:
    calls = [call.as_json() for call in turn.calls]
    log.info("Heard %.500r; %s %s; replied %r", turn.request.text, turn.route, calls, turn.reply)
