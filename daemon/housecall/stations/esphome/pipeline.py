"""A device's runs, and the events that its firmware needs for each, in their order."""

import asyncio
import math
import time
from collections.abc import Callable
from contextlib import suppress

import numpy as np
from aioesphomeapi import APIClient, APIConnectionError, VoiceAssistantAudioSettings, VoiceAssistantCommandFlag
from aioesphomeapi import VoiceAssistantEventType as EventType
from pywebrtc_audio import GainController

from housecall.sound.samples import RATE, from_pcm
from housecall.stations.microphone import RemoteMicrophone, Run, RunCause, SoundRateLimit

_SETTLES_S = 0.2  # for its microphone to close: an event that comes sooner is lost, or leaves it open
_FOLLOWS_WITHIN_S = 3.0
_GAIN_STEP = RATE // 100
_MESSAGE_COSTS_S, _START_COSTS_S = 0.005, 0.1  # as if they were sound. Our answers to a flood would pile up unread


class Pipeline:
    def __init__(self, client: APIClient, microphone: RemoteMicrophone, on_flood: Callable[[], None]) -> None:
        self._client, self._microphone, self._on_flood = client, microphone, on_flood
        self.run: Run | None = None  # until RUN_END
        self.has_had_a_run = self.was_aborted = self.is_ringing = self.has_flooded = False
        self.playback_ended = asyncio.Event()
        self._is_in_a_turn = self._is_listening = False
        self._settled_at = self._answer_until = 0.0
        self._rate_limit = SoundRateLimit()
        self._multiplier = 1.0
        self._gain: GainController | None = None
        self._ungained = np.zeros(0, np.float32)

    @property
    def awaits_a_reply(self) -> bool:
        return self.run is not None and self.run.is_attended and self._is_in_a_turn

    def subscribe(self) -> Callable[[], None]:
        return self._client.subscribe_voice_assistant(
            handle_start=self._started,
            handle_stop=self._stopped,
            handle_audio=self._sound_came,
            handle_announcement_finished=self._finished,
        )

    def send(self, event: str, **data: str) -> None:
        with suppress(APIConnectionError):  # the end of the connection is seen to elsewhere
            self._client.send_voice_assistant_event(EventType[f"VOICE_ASSISTANT_{event}"], data)

    def woken(self) -> None:
        if self.run and not self._is_in_a_turn:
            self._is_in_a_turn = True
            for event in ["WAKE_WORD_END"] * (self.run.cause is RunCause.STREAM) + ["STT_START", "STT_VAD_START"]:
                self.send(event)

    def heard(self, text: str) -> None:
        if self.run and self.run.is_attended and self._is_listening:
            self.woken()
            self.send("STT_VAD_END")
            self._stop_listening()
            self.send("STT_END", text=text)
            self.send("INTENT_START")

    def listen_afterwards(self, listens: bool) -> None:
        """The device keeps this flag, and with it set would begin its next run with no wake word."""
        self.send("INTENT_END", continue_conversation=str(int(listens)))
        self.expect_an_answer(listens)

    def expect_an_answer(self, expects: bool) -> None:
        self._answer_until = math.inf if expects else 0

    def reply_is_over(self) -> None:
        self._answer_until = min(self._answer_until, time.monotonic() + _FOLLOWS_WITHIN_S)

    async def settled(self) -> None:
        await asyncio.sleep(self._settled_at - time.monotonic())

    def give_up(self, is_duplicate: bool = False) -> None:
        """Ends the run with no reply."""
        if (run := self.run) is None:
            return
        self.listen_afterwards(False)
        if self._is_listening and run.cause is RunCause.WOKEN:  # stock firmware shows no error light for these two
            code = "duplicate_wake_up_detected" if is_duplicate else "stt-no-text-recognized"
            self.send("ERROR", code=code, message=code)
        if self._is_listening:
            self.end_run()
        else:
            wait_s = self._settled_at - time.monotonic()
            asyncio.get_running_loop().call_later(wait_s, lambda: self.end_run() if self.run is run else None)

    def end_run(self) -> None:
        if self._is_listening:
            self._stop_listening()
        self.run = None
        self.send("RUN_END")

    def leave_run(self) -> None:
        """An announcement ends a run by itself."""
        if self.run:
            self.run, self._is_listening = None, False
            self._microphone.end()

    def _stop_listening(self) -> None:
        self._is_listening, self._settled_at = False, time.monotonic() + _SETTLES_S
        self._microphone.end()

    def _is_too_much(self, seconds: float) -> bool:
        if self._rate_limit.spend(seconds):
            self.has_flooded = True
            self._on_flood()
        return self.has_flooded

    async def _started(self, _: str, flags: int, audio: VoiceAssistantAudioSettings, __: str | None) -> int | None:
        if self._is_too_much(_START_COSTS_S):
            return None
        is_an_answer, self._answer_until = time.monotonic() < self._answer_until, 0
        is_a_stream = flags & VoiceAssistantCommandFlag.USE_WAKE_WORD
        self._microphone.end()
        self.run = self._microphone.begin(
            RunCause.STREAM if is_a_stream else RunCause.ANSWER if is_an_answer else RunCause.WOKEN
        )
        self.has_had_a_run = self._is_listening = True
        self.was_aborted = self._is_in_a_turn = False
        self._multiplier = audio.volume_multiplier if 0 < audio.volume_multiplier < 100 else 1
        self._gain = (self._gain or GainController(RATE, max_gain_db=24)) if audio.auto_gain else None
        self.playback_ended.set()
        self.send("RUN_START")
        if is_a_stream:
            self.send("WAKE_WORD_START")
        else:
            self.woken()
        return 0  # the sound is to come over this connection

    async def _sound_came(self, pcm: bytes, _: bytes | None = None) -> None:
        if self._is_too_much(max(len(pcm) / 2 / RATE, _MESSAGE_COSTS_S)) or not self._is_listening:
            return
        samples = from_pcm(pcm)[:, 0] * np.float32(self._multiplier)
        if self._gain:
            samples = np.concatenate([self._ungained, samples])
            samples, self._ungained = np.split(samples, [len(samples) - len(samples) % _GAIN_STEP])
            samples = np.asarray(self._gain.process(samples.clip(-1, 1)), np.float32) if len(samples) else samples
        self._microphone.feed(samples[:, None], RATE)

    async def _stopped(self, is_aborted: bool) -> None:
        if not is_aborted:
            self._microphone.finish()
        elif run := self.run:
            self.was_aborted = True
            self.listen_afterwards(False)
            self.end_run()  # a device that awaits its reply does not leave that state alone
            if self.is_ringing and run.cause is RunCause.ANSWER:
                self._microphone.say_stop()

    async def _finished(self, _: object) -> None:
        self.playback_ended.set()
