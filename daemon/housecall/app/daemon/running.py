"""Every part of the daemon, running by one set of settings. A reload ends it and begins another."""

import asyncio
import gc
import logging
import signal
import sys
from collections.abc import AsyncIterator, Coroutine
from contextlib import asynccontextmanager, suppress

from housecall.app.advice import lights_hint, room_faults, routine_faults
from housecall.app.assembly import open_assistant
from housecall.app.daemon.checked_settings import CheckedSettings
from housecall.app.daemon.health import Health, Source, privacy_fault, storage_fault
from housecall.app.daemon.model_monitor import ModelMonitor
from housecall.app.daemon.stored_files import StoredFiles
from housecall.app.house import House, open_house
from housecall.conversation.assistant import Assistant, Service
from housecall.conversation.turn import Turn
from housecall.frontends.daemon_view import DaemonView
from housecall.frontends.local.client import socket_path
from housecall.frontends.local.server import LocalServer
from housecall.frontends.mqtt.alerts import relay_alerts
from housecall.frontends.mqtt.frontend import MqttFrontend
from housecall.frontends.mqtt.homeassistant import announce
from housecall.frontends.mqtt.mute import MuteSwitch
from housecall.frontends.mqtt.say import say_what_is_sent
from housecall.frontends.terminal import Keyboard, Terminal
from housecall.frontends.voice.frontend import VoiceFrontend
from housecall.frontends.voice.service import StationService
from housecall.frontends.web.link import PageLink
from housecall.languages.language import load_language, phrase
from housecall.monitoring.emergency import alerts_in
from housecall.rooms.peers import Peers
from housecall.rooms.spoken import SpokenClaims
from housecall.rooms.topics import Topics
from housecall.settings.root import Settings

log = logging.getLogger(__name__)

_LONGEST_WAIT_FOR_QUIET_S = 60
_BELL_S = 2  # between two rounds of an alarm, it seems idle for less than this


@asynccontextmanager
async def open_daemon(
    checked: CheckedSettings, keyboard: Keyboard, faults: Source, muted: bool
) -> AsyncIterator["RunningDaemon"]:
    settings = checked.settings
    topics, terminal = Topics(settings.prefix, settings.name), Terminal(load_language(settings.language))
    async with (
        open_house(settings, topics.status("offline"), terminal.note_change) as house,
        open_assistant(settings, checked.catalog, house, is_daemon=True) as assistant,
        asyncio.TaskGroup() as group,
    ):
        running = RunningDaemon(settings, topics, house, assistant, group)
        running.health.watch(faults)
        if muted and not running.mute.is_muted:  # a new `name` has a folder of its own
            running.mute.set(True)
        await running.begin(terminal, keyboard)
        yield running
        running.end()


class RunningDaemon:
    def __init__(
        self, settings: Settings, topics: Topics, house: House, assistant: Assistant, group: asyncio.TaskGroup
    ) -> None:
        self._settings, self._topics, self._house, self._assistant = settings, topics, house, assistant
        self._link, self._folder = house.link, settings.state_folder
        self._group = group
        self._jobs: list[asyncio.Task[None]] = []
        self._peers = Peers(self._link, topics, house.area)
        self._voice = voice = VoiceFrontend(settings, assistant, SpokenClaims(self._peers).claim)
        self.mute = MuteSwitch(self._link, topics, self._folder / "muted", voice.set_muted)
        self._files = StoredFiles(self._folder)
        self._page_link = PageLink(settings.web)
        self._services: dict[str, Service] = {
            **assistant.services,
            "stations": StationService(voice, assistant).respond,
            "reload": _reload,
            "page": self._page_link.tell,
        }
        broker = None if settings.demo else self._link.settings
        self._local = LocalServer(socket_path(settings.name), assistant, self._services, broker, settings.hub_url)
        self.health = Health(self._link, topics.own("health"), self._faults, *assistant.faults)

    async def begin(self, terminal: Terminal, keyboard: Keyboard) -> None:
        settings, assistant = self._settings, self._assistant
        self._watch_models()
        self._start(self._local.run())
        is_listening = await self._listen()
        await self._house.switchboard.ready()
        assistant.dialogue.decider.interpreter.warm_up()
        gc.freeze()  # or a full collection would go through every device and word in the middle of some turn
        self._start(self.health.run())
        if self._house.mqtt:
            self._serve_the_broker()
        else:
            assistant.online.set()
        self._start(_report_on_home(self._house, assistant))
        self._show_itself()
        if settings.demo or (not is_listening and sys.stdin and sys.stdin.isatty()):
            self._greet(terminal, is_listening)
            assistant.watchers.append(terminal.show)
            self._start(keyboard.serve(assistant))
        elif settings.history.days:  # whoever keeps no history wants none in the journal either
            assistant.watchers.append(_log_turn)

    def end(self) -> None:
        for job in self._jobs:
            job.cancel()

    def is_healthy(self) -> bool:
        return self._voice.is_healthy()

    async def until_quiet(self) -> None:
        """Lets a turn finish, and an alarm be heard."""
        clock = asyncio.get_running_loop().time
        quiet_s, busy_at = _BELL_S if self._voice.listens else 0, clock()
        with suppress(TimeoutError):
            async with asyncio.timeout(_LONGEST_WAIT_FOR_QUIET_S):
                while (is_busy := self._assistant.activity.now != "idle") or clock() < busy_at + quiet_s:
                    busy_at = clock() if is_busy else busy_at
                    await asyncio.sleep(0.05)

    def _start(self, job: Coroutine[None, None, None]) -> None:
        self._jobs.append(self._group.create_task(job))

    def _faults(self) -> dict[str, str | None]:
        storage = [storage_fault(self._folder) or self.mute.fault, privacy_fault(self._folder), *self._files.faults()]
        return {
            **self._house.switchboard.faults,
            "devices": self._house.mqtt.bridge_fault if self._house.mqtt else None,
            "rooms": self._peers.fault,
            "socket": self._local.fault,
            "storage": " ".join(filter(None, storage)),
        }

    def _watch_models(self) -> None:
        settings, dialogue, one_load_at_a_time = self._settings, self._assistant.dialogue, asyncio.Lock()
        for part, table, user in (("chat", settings.chat, dialogue.chat), ("model", settings.model, dialogue.caller)):
            if user:
                watch = ModelMonitor(part, table, user.warm_up)
                self._assistant.watchers.append(watch.note)
                self.health.watch(watch.faults)
                self._start(watch.run(one_load_at_a_time))

    async def _listen(self) -> bool:
        """Whether it can already."""
        if not (voice := self._voice).listens:
            self._start(voice.run())
            return False
        deaf_because = await voice.start()
        self.health.watch(lambda: voice.faults)
        self._start(voice.run())
        return deaf_because is None

    def _serve_the_broker(self) -> None:
        mqtt = MqttFrontend(self._topics, self._peers, self._assistant)
        self._start(say_what_is_sent(self._link, self._topics, self._assistant.announcer))
        relay_alerts(alerts_in(self._assistant.catalog), self._peers, self._topics)
        self._start(mqtt.run())

    def _show_itself(self) -> None:
        view = DaemonView(
            self._settings,
            self._assistant,
            self._services,
            self._house.switchboard,
            self._topics,
            self.mute,
            self._voice,
            self.health.faults,
        )
        self._start(announce(view, self._link))
        if self._settings.web.port:
            from housecall.frontends.web.server import serve_page

            self._start(serve_page(view, self._page_link))

    def _greet(self, terminal: Terminal, is_listening: bool) -> None:
        if self._settings.demo:
            broker = self._link.settings
            terminal.tell(phrase("terminal.demo", broker=f"{broker.host}:{broker.port}", room=self._house.area))
        if self._voice.listens and not is_listening:
            terminal.tell(phrase("terminal.no_microphone"), "yellow")
        terminal.suggest(self._voice.wake_phrase, is_listening, is_demo=self._settings.demo)


async def _reload(_: object) -> None:
    """For a command that has changed the settings."""
    signal.raise_signal(signal.SIGHUP)


async def _report_on_home(house: House, assistant: Assistant) -> None:
    await assistant.online.wait()
    home = house.switchboard.home
    log.info("Online, with %d devices in %d rooms", len(home.devices), len(home.rooms))
    for fault in (*room_faults(home, house.area), *routine_faults(assistant)):
        log.warning("%s", fault)
    if hint := lights_hint(home):
        log.info("%s", hint)


def _log_turn(turn: Turn) -> None:
    """Only with --verbose, since clearing the history cannot clear the journal."""
    calls = [call.as_json() for call in turn.calls]
    if turn.request.text or calls:
        log.debug("Heard %.500r; %s %s; replied %r", turn.request.text, turn.route, calls, turn.reply)
    else:
        log.debug("Said %r", turn.reply)
