"""Listening to a microphone whose device decides when it sends."""

import asyncio
import logging
from collections.abc import Callable

from housecall.hearing.commands import Commands
from housecall.hearing.listener import WAIT_S, Listener, ListenerOwner, NotCaught
from housecall.hearing.stop_words import StopWords
from housecall.hearing.utterances import LONGEST_S, UtteranceDetector
from housecall.stations.microphone import RemoteMicrophone, Run, RunCause

log = logging.getLogger(__name__)

_FOLLOW_UP_WITHIN_S = 3.0
_USUAL_LOUDNESS_DB = 30.0  # a device does not tell how well it heard its wake word
_ASKED_FOR = (RunCause.WOKEN, RunCause.HELD)


class RemoteListener(Listener):
    def __init__(
        self,
        microphone: RemoteMicrophone,
        detector: UtteranceDetector,
        audience: ListenerOwner,
        commands: Commands,
        pause_s: float,
        stop_words: StopWords,
    ) -> None:
        super().__init__(detector, audience, commands, pause_s, stop_words)
        self._microphone = microphone

    async def command(self) -> str | None:
        return self._if_in_time(await self._command())

    async def afterthought(self) -> str | None:
        return self._if_in_time(await super().afterthought())

    async def _command(self) -> str | None:
        if self.was_interrupted and not self._is_called():
            return await super().command()
        self._begun, self.latest, self.was_interrupted = None, None, False
        run = await self._microphone.next_run()
        self._microphone.stop_was_said = False
        if run is None:
            return None
        self._attend(run)
        if run.cause is RunCause.STREAM:
            return await super().command()
        if run.cause is RunCause.ANSWER or self._microphone.is_muted:  # the question is no longer open
            return None
        self._audience.woken(_USUAL_LOUDNESS_DB)
        return await (self._while_held() if run.cause is RunCause.HELD else self._awaited(self._pause_after))

    async def answer(self) -> str | None:
        try:
            async with asyncio.timeout(_FOLLOW_UP_WITHIN_S):
                run = await self._microphone.next_run()
        except TimeoutError:  # not every device can listen unasked
            return None
        if run is None or self._is_called():
            return None
        self._attend(run)
        return self._if_in_time(await super().answer())

    async def interruption(self, saying: Callable[[], str]) -> None:
        run = await self._microphone.next_run()
        if run is None or self._is_called():
            self._begun, self.was_interrupted, self._microphone.stop_was_said = None, True, False
        else:
            self._attend(run)
            await super().interruption(saying)

    def _if_in_time(self, text: str | None) -> str | None:
        if text and self.latest and self._microphone.came_late(self.latest.length_s):
            log.warning("A sentence was held up on its way here, and is dropped")
            raise NotCaught("unclear")
        return text

    def _is_called(self) -> bool:
        """Whether the device has been woken afresh."""
        run = self._microphone.run
        return run is not None and run.cause in _ASKED_FOR and not run.is_attended

    def _attend(self, run: Run) -> None:
        if self._microphone.attend(run):
            self._detector.start_afresh()

    async def _while_held(self) -> str | None:
        """No pause ends it."""
        if not (utterance := await self._detector.speech(self._detector.clock + LONGEST_S + WAIT_S)):
            return None
        while not self._microphone.is_drained and utterance.length_s < LONGEST_S + WAIT_S:
            await self._detector.extend(utterance)
        return await self._finish(utterance, lambda _: 0)
