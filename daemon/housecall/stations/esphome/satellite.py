"""An ESPHome device as a station."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractContextManager, ExitStack, suppress

import numpy as np
from aioesphomeapi import APIConnectionError, MediaPlayerCommand, VoiceAssistantTimerEventType
from aioesphomeapi import VoiceAssistantFeature as Feature

from housecall.errors import HousecallError
from housecall.settings.satellites import SatelliteSettings
from housecall.sound.samples import RATE, Sound, joined, pcm16
from housecall.stations.esphome.connection import DeviceConnection, connected
from housecall.stations.esphome.pipeline import Pipeline
from housecall.stations.esphome.reply_server import ReplyServer, ServedReply
from housecall.stations.link import Countdown, ReplyText
from housecall.stations.microphone import RunCause
from housecall.stations.satellite import Satellite, TimerChange

log = logging.getLogger(__name__)

ANSWERS_WITHIN_S = 5.0
_HELD = (
    "gives its voice to another program, most likely Home Assistant. There, open Settings > Devices & services > "
    "ESPHome, and disable this device. Do not delete it, which would erase its key"
)
_CHUNK, _AHEAD_S = 1024, 0.35  # bytes; its buffer holds half a second, and drops what does not fit
_STOPPED_EARLY_S = 0.5
_SILENCE = np.zeros(RATE // 10, np.float32), RATE

OnConnection = Callable[[DeviceConnection], AbstractContextManager[None]]


class EsphomeSatellite(Satellite):
    is_streamed = False

    def __init__(
        self,
        settings: SatelliteSettings,
        key: Callable[[], str | None],
        server: ReplyServer,
        on_connection: OnConnection | None = None,
    ) -> None:
        """`key` is asked at each try, since pairing may come later. `on_connection` lasts as long as each one."""
        super().__init__(settings)
        self._key, self._server, self._on_connection = key, server, on_connection
        self._live: tuple[DeviceConnection, Pipeline] | None = None
        self._origin = "http://unused"  # a device that is sent its sound still wants some address

    @property
    def can_speak_unasked(self) -> bool:
        return self._live is not None and Feature.ANNOUNCE in self._live[0].features

    async def woken(self) -> None:
        if self._live:
            self._live[1].woken()

    async def heard(self, text: str) -> None:
        if self._live:
            self._live[1].heard(text)

    def turn_ended(self, is_duplicate: bool) -> None:
        if self._live:
            pipeline = self._live[1]
            pipeline.was_aborted = pipeline.is_ringing = False
            if pipeline.awaits_a_reply:
                pipeline.give_up(is_duplicate)

    async def play(self, sounds: AsyncIterator[Sound], reply_text: ReplyText) -> bool:
        if not (parts := [sound async for sound in sounds]) or not self._live:
            return False
        with suppress(APIConnectionError):
            return await self._play(*self._live, parts, reply_text)
        return False

    async def _play(
        self, device: DeviceConnection, pipeline: Pipeline, parts: list[Sound], reply_text: ReplyText
    ) -> bool:
        is_sent = Feature.SPEAKER in device.features and Feature.ANNOUNCE not in device.features
        file_format = device.reply_format
        samples, rate = joined(parts, RATE if is_sent else file_format.rate)
        body = pcm16(samples) if is_sent else await asyncio.to_thread(file_format.encoded, samples, rate)
        if pipeline.awaits_a_reply:
            pipeline.heard("")
        elif pipeline.run and pipeline.run.cause is RunCause.ANSWER:
            pipeline.give_up()
        await pipeline.settled()
        is_called = pipeline.run and pipeline.run.cause is RunCause.WOKEN and not pipeline.run.is_attended
        if pipeline.was_aborted or is_called or not (pipeline.awaits_a_reply or Feature.ANNOUNCE in device.features):
            return False
        listens = (reply_text.expects_answer or reply_text.is_a_ring) and not self.microphone.is_muted
        with self._server.serving(self._origin, body, file_format.ending) as reply, ExitStack() as afterwards:
            afterwards.callback(pipeline.reply_is_over)
            pipeline.is_ringing = reply_text.is_a_ring
            pipeline.playback_ended.clear()
            if pipeline.awaits_a_reply:
                pipeline.listen_afterwards(listens)
                pipeline.send("TTS_START", text=reply_text.text or "…")
                pipeline.send("TTS_END", url=reply.url)
                if is_sent:
                    return await _send_sound(device, pipeline, body)
                pipeline.end_run()  # after the playback, that would end the follow-up which has just begun
                return await self._fetched_and_played(device, pipeline, reply, len(samples) / rate)
            pipeline.leave_run()
            listens &= Feature.START_CONVERSATION in device.features
            pipeline.expect_an_answer(listens)
            announcing = asyncio.create_task(_announce(device, reply.url, reply_text.text, listens))
            afterwards.callback(announcing.cancel)
            return await self._fetched_and_played(device, pipeline, reply, len(samples) / rate)

    async def _fetched_and_played(
        self, device: DeviceConnection, pipeline: Pipeline, reply: ServedReply, seconds: float
    ) -> bool:
        if Feature.ANNOUNCE not in device.features and not device.player:  # it has no speaker
            return False
        began = time.monotonic()
        try:
            async with asyncio.timeout(seconds + ANSWERS_WITHIN_S):
                while await pipeline.playback_ended.wait() and not (reply.was_fetched or pipeline.run):
                    pipeline.playback_ended.clear()  # that was for a reply before, or this one is slow to begin
        except TimeoutError:
            pass
        except asyncio.CancelledError:
            pipeline.send("INTENT_END", continue_conversation="0")
            if device.player:
                with suppress(APIConnectionError):
                    device.client.media_player_command(
                        device.player.key, command=MediaPlayerCommand.STOP, announcement=True
                    )
            raise
        if pipeline.is_ringing and reply.was_fetched and time.monotonic() - began < seconds - _STOPPED_EARLY_S:
            self.microphone.say_stop()  # by its own stop word, or its button
        if not (device.closed.is_set() or pipeline.run):
            self._note_fetching(reply.was_fetched)
        return reply.was_fetched

    def _note_fetching(self, works: bool) -> None:
        fix = "Let it through this machine's firewall; `reply_port` under [voice] fixes the port."
        fault = (
            None if works else f"The satellite {self.settings.label} did not fetch its reply from {self._origin}. {fix}"
        )
        if fault and fault != self.fault:
            log.warning("%s", fault)
        self.fault = fault

    def _tell_timer(self, change: TimerChange, timer: Countdown) -> None:
        if self._live and Feature.TIMERS in (device := self._live[0]).features:
            # Its own ringing cannot be stopped from another room, so that is only for one that cannot be told more.
            change = "cancelled" if change == "finished" and self.can_speak_unasked else change
            kind = VoiceAssistantTimerEventType[f"VOICE_ASSISTANT_TIMER_{change.upper()}"]
            with suppress(APIConnectionError):
                device.client.send_voice_assistant_timer_event(
                    kind, timer.id, timer.name, timer.total_s, timer.left_s, timer.is_running
                )

    async def serve_once(self) -> None:
        async with connected(*self.settings.host_and_port, self._key()) as device:
            if Feature.ANNOUNCE in device.features or device.player:
                self._origin = await self._server.origin_for(device.client.connected_address or "")
            pipeline = Pipeline(device.client, self.microphone, device.closed.set)
            pipeline.subscribe()
            with ExitStack() as lifetime:
                lifetime.callback(pipeline.playback_ended.set)
                if not await self._has_its_voice(device, pipeline):
                    raise HousecallError(_HELD)
                self._live = device, pipeline
                lifetime.callback(setattr, self, "_live", None)
                if self._on_connection:
                    lifetime.enter_context(self._on_connection(device))
                self._connected()
                measuring = asyncio.create_task(self._measure_lag(device))
                lifetime.callback(measuring.cancel)
                await device.closed.wait()
        raise HousecallError("sends far too much" if pipeline.has_flooded else "has gone away")

    async def _measure_lag(self, device: DeviceConnection) -> None:
        with suppress(APIConnectionError):
            await self.microphone.lag.measure(device.client.device_info)
        device.closed.set()  # an answer that came now would pass for that to the next question

    async def _has_its_voice(self, device: DeviceConnection, pipeline: Pipeline) -> bool:
        """A device serves one program, and ignores another without a word."""
        with suppress(APIConnectionError):
            if (await device.client.get_voice_assistant_configuration(ANSWERS_WITHIN_S)).available_wake_words:
                return True
        if pipeline.has_had_a_run or Feature.ANNOUNCE not in device.features:  # which leaves no way to tell
            return True
        file_format = device.reply_format  # one with no wake word of its own is asked to play silence
        silence = file_format.encoded(*joined([_SILENCE], file_format.rate))
        with self._server.serving(self._origin, silence, file_format.ending) as reply:
            return await _announce(device, reply.url, "", False, ANSWERS_WITHIN_S) or pipeline.has_had_a_run


async def _announce(device: DeviceConnection, url: str, text: str, listens: bool, within_s: float = 600) -> bool:
    try:
        await device.client.send_voice_assistant_announcement_await_response(url, within_s, text, "", listens)
    except APIConnectionError:
        return False
    return True


async def _send_sound(device: DeviceConnection, pipeline: Pipeline, pcm: bytes) -> bool:
    """In real time, to a device with a bare speaker."""
    run, began = pipeline.run, time.monotonic()
    pipeline.send("TTS_STREAM_START")
    try:
        for start in range(0, len(pcm), _CHUNK):
            await asyncio.sleep(began + start / 2 / RATE - _AHEAD_S - time.monotonic())
            device.client.send_voice_assistant_audio(pcm[start : start + _CHUNK])
    finally:
        pipeline.send("TTS_STREAM_END")
        if pipeline.run is run:
            pipeline.end_run()
    with suppress(TimeoutError):
        async with asyncio.timeout(began + len(pcm) / 2 / RATE - time.monotonic()):
            await pipeline.playback_ended.wait()
    return True
