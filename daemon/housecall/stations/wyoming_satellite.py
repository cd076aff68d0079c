"""A Wyoming satellite. It has its own wake word, or streams all that it hears."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Any

from wyoming.event import Event

from housecall.settings.satellites import SatelliteSettings
from housecall.sound.samples import Sound, from_pcm, pcm16, resample
from housecall.stations.link import Countdown, ReplyText
from housecall.stations.microphone import Run, RunCause, SoundRateLimit
from housecall.stations.satellite import Satellite, TimerChange
from housecall.wyoming_connection import HungUp, WyomingConnection, WyomingFault, sound_format

log = logging.getLogger(__name__)

SILENT_S = 10.0  # one that is silent for twice as long, though it is asked, has gone
ACCEPTS_WITHIN_S = 5.0
_FORMAT = {"rate": 22050, "width": 2, "channels": 1}
_CHUNK = 2048  # samples
_AHEAD_S = 1.0  # of what it plays, so that a reply can be cut short
_STARTS_WITHIN_S = 0.25
_EVENT_COSTS_S = 0.005  # so that a flood of empty ones is held back too
_MOST_UNSENT = 64
_HELD = (
    "is run by another program, most likely Home Assistant. There, open Settings > Devices & services > "
    "Wyoming Protocol, and disable this satellite"
)


class WyomingSatellite(Satellite):
    def __init__(self, settings: SatelliteSettings) -> None:
        super().__init__(settings)
        self._connection: WyomingConnection | None = None
        self._unsent: asyncio.Queue[tuple[str, dict[str, Any]]] = asyncio.Queue(_MOST_UNSENT)
        self._has_a_speaker = True
        self._turn: Run | None = None  # while the satellite waits for a transcript
        self._played, self._answered = asyncio.Event(), asyncio.Event()
        self._probe = "describe"
        self._last_event = 0.0

    @property
    def can_speak_unasked(self) -> bool:
        return self.is_connected and self._has_a_speaker

    async def woken(self) -> None:
        if self._turn is None and (run := self.microphone.run) and run.cause is RunCause.STREAM:
            self._turn = run
            self._send("detection", name="wake_word")
            self._send("transcribe")

    async def heard(self, text: str) -> None:
        if self._turn or self.microphone.run:
            self._send("voice-stopped")
            self._end_turn(text)

    def turn_ended(self, is_duplicate: bool) -> None:
        if self._turn and self._turn.is_attended:
            self._end_turn("")

    async def play(self, sounds: AsyncIterator[Sound], reply_text: ReplyText) -> bool:
        if not ((connection := self._connection) and self._has_a_speaker):
            return False
        told, ends = "", None
        try:
            async for samples, rate in sounds:
                if news := reply_text.text.removeprefix(told).strip():
                    told = reply_text.text
                    self._send("synthesize", text=news)
                await self._unsent.join()
                if ends is None:
                    ends = time.monotonic()
                    await connection.write("audio-start", **_FORMAT)
                samples = resample(samples, rate, _FORMAT["rate"])
                for start in range(0, len(samples), _CHUNK):
                    await asyncio.sleep(ends - _AHEAD_S - time.monotonic())
                    await connection.write("audio-chunk", pcm16(chunk := samples[start : start + _CHUNK]), **_FORMAT)
                    ends = max(ends, time.monotonic()) + len(chunk) / _FORMAT["rate"]
        except WyomingFault:
            return False
        finally:
            if ends is not None:
                self._played.clear()
                self._send("audio-stop")
        if ends is not None:
            with suppress(TimeoutError):  # early versions never tell
                async with asyncio.timeout(max(ends - time.monotonic(), 0) + _STARTS_WITHIN_S):
                    await self._played.wait()
        return ends is not None and self._connection is connection

    def _tell_timer(self, change: TimerChange, timer: Countdown) -> None:
        if change == "started":
            self._send("timer-started", id=timer.id, total_seconds=timer.left_s, name=timer.name)
        elif change == "updated":
            self._send("timer-updated", id=timer.id, total_seconds=timer.left_s, is_active=timer.is_running)
        else:  # for one that has finished, it would ring over our own ringing
            self._send("timer-cancelled", id=timer.id)

    def _end_turn(self, text: str) -> None:
        """The transcript is what makes a satellite with its own wake word stop sending."""
        run, self._turn = self.microphone.run, None
        self._send("transcript", text=text)
        if run and run.cause is RunCause.WOKEN and run.is_attended:
            self.microphone.end()

    def _send(self, kind: str, **data: Any) -> None:
        if self._connection and not self._unsent.full():  # a full one is about to be found stalled
            self._unsent.put_nowait((kind, data))

    async def serve_once(self) -> None:
        async with WyomingConnection.opened(*self.settings.host_and_port) as connection:
            await self._greet(connection)
            self._connection, self._last_event = connection, time.monotonic()
            self._probe = "describe"  # early versions know no `ping`
            self._send("run-satellite")
            self._send("ping")
            self._send("describe")  # one that another program runs then hangs up, or falls silent
            try:
                async with asyncio.TaskGroup() as tasks:
                    tasks.create_task(self._write(connection))
                    tasks.create_task(self._read(connection))
                    tasks.create_task(self._watch())
                    tasks.create_task(self.microphone.lag.measure(self._round_trip))
            except* WyomingFault as faults:
                fault = faults.exceptions[0]
                raise (WyomingFault(_HELD) if isinstance(fault, HungUp) and not self.is_connected else fault) from None
            finally:
                self._connection = self._turn = None
                while not self._unsent.empty():
                    self._unsent.get_nowait()
                    self._unsent.task_done()

    async def _greet(self, connection: WyomingConnection) -> None:
        await connection.write("describe")
        try:
            async with asyncio.timeout(SILENT_S):
                while (event := await connection.read()).type != "info":
                    log.debug("Before its description, %s sent %.40r", self.settings.label, event.type)
                    await asyncio.sleep(_EVENT_COSTS_S)
        except TimeoutError:
            raise WyomingFault("does not answer as a Wyoming satellite") from None
        if not event.data.get("satellite") and any(map(event.data.get, ("asr", "tts", "handle"))):
            raise WyomingFault("is a Wyoming service, and no satellite. Check the port")

    async def _write(self, connection: WyomingConnection) -> None:
        while True:
            kind, data = await self._unsent.get()
            try:
                await connection.write(kind, **data)
            finally:
                self._unsent.task_done()

    async def _read(self, connection: WyomingConnection) -> None:
        rate_limit, was_held_back = SoundRateLimit(), False
        while True:
            event = await connection.read()
            self._last_event = time.monotonic()
            if not self.is_connected:
                self._connected()
            if wait_s := rate_limit.spend(max(self._take(event), _EVENT_COSTS_S, len(event.payload or b"") / 2**19)):
                if not was_held_back:
                    log.warning("The satellite %s sends far too much, and is held back", self.settings.label)
                was_held_back = True
                await asyncio.sleep(min(wait_s, SILENT_S))

    async def _round_trip(self) -> None:
        self._answered.clear()
        self._send(self._probe)
        await self._answered.wait()

    async def _watch(self) -> None:
        await asyncio.sleep(ACCEPTS_WITHIN_S)
        if not self.is_connected:
            raise WyomingFault(_HELD)
        while True:
            before = self._last_event
            await asyncio.sleep(SILENT_S)
            if self._last_event == before:
                await asyncio.sleep(SILENT_S)
                if self._last_event == before:
                    raise WyomingFault("has stopped answering")

    def _take(self, event: Event) -> float:
        """Returns the seconds of sound in it."""
        match event.type:
            case "audio-chunk":
                rate, width, channels = sound_format(event)
                self.microphone.feed(samples := from_pcm(event.payload or b"", width, channels), rate)
                return len(samples) / rate
            case "run-pipeline":
                self._has_a_speaker = event.data.get("end_stage", "tts") == "tts"
                if event.data.get("start_stage") == "wake":
                    self.microphone.begin(RunCause.STREAM)
                else:
                    self._turn = self.microphone.begin(RunCause.WOKEN)
                    self._send("transcribe")
            case "audio-stop":
                self.microphone.finish()
            case "ping":
                self._send("pong", text=event.data.get("text"))
            case "pong":
                self._probe = "ping"
                self._answered.set()
            case "info":
                self._answered.set()
            case "played":
                self._played.set()
        return 0
