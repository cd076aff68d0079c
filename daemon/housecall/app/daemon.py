"""The daemon's life, from start to signal."""

import asyncio
import gc
import logging
import signal
import sys
from collections.abc import Callable, Coroutine
from contextlib import suppress

from housecall import paths, systemd
from housecall.app.advice import lights_hint, room_faults, routine_faults
from housecall.app.assembly import catalog_of, open_assistant
from housecall.app.health import Health, Source, storage_fault
from housecall.app.house import House, open_house
from housecall.app.model_watch import ModelWatch
from housecall.conversation.assistant import Assistant
from housecall.conversation.turn import Turn
from housecall.errors import HousecallError
from housecall.frontends.homeassistant import announce
from housecall.frontends.local_client import socket_path
from housecall.frontends.local_server import serve_locally
from housecall.frontends.mqtt import MqttFrontend
from housecall.frontends.mqtt_mute import MuteSwitch
from housecall.frontends.mqtt_say import say_what_is_sent
from housecall.frontends.panel import Panel
from housecall.frontends.terminal import Terminal, take_typed_lines
from housecall.frontends.voice import VoiceFrontend
from housecall.functions.catalog import Catalog
from housecall.languages.language import load_language, phrase
from housecall.rooms.peers import Peers
from housecall.rooms.spoken import SpokenClaims
from housecall.rooms.topics import Topics
from housecall.settings.root import Settings

log = logging.getLogger(__name__)

_SECONDS_TO_STOP = 7  # systemd kills after 10
Start = Callable[[Coroutine[None, None, None]], None]


async def serve(settings: Settings) -> None:
    """Runs until SIGTERM, Ctrl+C, or the end of typed input."""
    life = asyncio.create_task(_live(settings, catalog_of(settings)))

    def stop() -> None:
        systemd.notify("STOPPING=1")
        life.cancel()
        asyncio.get_running_loop().call_later(_SECONDS_TO_STOP, life.cancel)  # should a library swallow the first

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

        link, folder = house.switchboard.link, paths.state_folder(settings.name)
        peers = Peers(link, topics, house.area)
        voice = VoiceFrontend(settings, assistant) if settings.audio else None
        mute = MuteSwitch(link, topics, folder / "muted", voice.set_muted if voice else lambda _: None)
        sources = _watch_models(settings, assistant, start)
        start(serve_locally(socket_path(settings.name), assistant, None if settings.demo else link.settings))
        deaf_because = None
        if voice:
            assistant.loudspeaker, voice.claim = voice, SpokenClaims(peers).claim
            deaf_because = await voice.start()
            start(voice.run())
            sources.append(lambda: voice.faults)
        await house.switchboard.ready()
        assistant.dialogue.rules.warm_up()
        gc.freeze()  # or a full collection would go through every device and word in the middle of some turn
        sources.append(
            lambda: {"broker": link.fault, "rooms": peers.fault, "storage": storage_fault(folder) or mute.fault}
        )
        mqtt = MqttFrontend(topics, peers, house.switchboard, assistant)
        health = Health(link, topics.own("health"), *sources)
        start(health.run())
        _show_itself(Panel(settings, assistant, house.switchboard, topics, mute, voice, health.faults), start)
        start(say_what_is_sent(link, topics, voice))
        start(mqtt.run())
        start(_report_on_home(mqtt.serving, house, assistant))
        start(systemd.keep_watchdog(voice.is_healthy if voice else lambda: True))
        systemd.notify("READY=1")

        listening = settings.audio and deaf_because is None
        if not (settings.demo or (not listening and sys.stdin and sys.stdin.isatty())):
            assistant.watchers.append(_log_turn)
            await asyncio.Event().wait()
        if settings.demo:
            broker = link.settings
            terminal.tell(phrase("terminal.demo", broker=f"{broker.host}:{broker.port}", room=house.area))
        if deaf_because:
            terminal.tell(phrase("terminal.no_microphone"), "yellow")
        terminal.suggest(voice.wake_phrase if voice else None, listening)
        assistant.watchers.append(terminal.show)
        if not await take_typed_lines(assistant):
            await asyncio.Event().wait()
        for job in jobs:
            job.cancel()


def _show_itself(panel: Panel, start: Start) -> None:
    start(announce(panel))
    if panel.settings.web.port:
        from housecall.frontends.web.server import serve_page

        start(serve_page(panel))


def _watch_models(settings: Settings, assistant: Assistant, start: Start) -> list[Source]:
    dialogue, one_load_at_a_time = assistant.dialogue, asyncio.Lock()
    sources: list[Source] = []
    for part, table, user in (("chat", settings.chat, dialogue.chat), ("model", settings.model, dialogue.caller)):
        if user:
            watch = ModelWatch(part, table, user.warm_up)
            assistant.watchers.append(watch.note)
            start(watch.run(one_load_at_a_time))
            sources.append(watch.faults)
    return sources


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
