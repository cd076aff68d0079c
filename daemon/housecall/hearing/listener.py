"""Which of the things said in a room are said to the daemon."""

import logging
from collections.abc import Callable
from typing import Literal, Protocol

from housecall.hearing.interruptions import interruption
from housecall.hearing.sounds_like import after_phrase, after_remains, likeness_to_ending
from housecall.hearing.stop_words import StopWords
from housecall.hearing.utterance import Utterance
from housecall.hearing.utterances import UtteranceDetector

log = logging.getLogger(__name__)

WAIT_S = 5.0  # for a command after the chime, or for an answer
_UNFINISHED_EXTRA_S = 0.7
_AFTERTHOUGHT_S = 0.9  # of silence, within which a command that has gone out may still be amended
_OVERHEARD_PAUSE_S = 0.35
_CHIME_AFTER_S = 0.45
_WAKE_WORD_TAIL_S = 0.17  # a spotter may fire this long before its word ends
_COUGH_S = 0.6
_ECHO_UNDER_WAY_S, _ECHO_LATEST_S = 0.25, 3.0


class Audience(Protocol):
    """Whom the listener works for."""

    def is_complete(self, text: str) -> bool: ...

    def woken(self, loudness_db: float) -> None: ...

    def chime(self) -> None: ...


class NotCaught(Exception):
    """Something was said to the daemon that it cannot act on."""

    def __init__(self, why: Literal["too_long", "unclear"]) -> None:
        self.why = why


class Listener:
    def __init__(self, detector: UtteranceDetector, audience: Audience, pause_s: float, stop_words: StopWords) -> None:
        self.stop_words = stop_words
        self.was_interrupted = False  # the next command is then what interrupted the reply
        self._begun: Utterance | None = None
        self.latest: Utterance | None = None
        self._detector, self._audience, self._pause_s = detector, audience, pause_s
        self._wake = detector.wake
        self._last_said, self._last_said_at = "", 0.0

    async def command(self) -> str | None:
        """Waits for the wake word and returns what follows it, or None if it comes to nothing."""
        begun, said_stop = self._begun, self.was_interrupted and not self._begun
        self._begun, self.latest, self.was_interrupted = None, None, False
        if said_stop:
            return self.stop_words.usual
        after_wake_word = self._after_spotted_word if self._wake.spotter else self._after_transcribed_phrase
        same_breath = await after_wake_word(begun)
        return await self._awaited(self._pause_after) if same_breath == "" else same_breath

    async def answer(self) -> str | None:
        """What is said in the next few seconds, without the wake word. An answer need not be a whole command."""
        return await self._awaited(lambda _: self._pause_s + _UNFINISHED_EXTRA_S / 2)

    async def afterthought(self) -> str | None:
        """If the latest sentence goes on after all, and comes to another command: the whole of it."""
        if (utterance := self.latest) is None or (before := utterance.text) is None:
            return None
        while utterance.text is not None and utterance.silence_s < _AFTERTHOUGHT_S:
            await self._detector.extend(utterance)
        whole = await self._finish(utterance, self._pause_after)
        return whole if len(utterance.text or "") > len(before) + 1 and self._audience.is_complete(whole) else None

    async def interruption(self, saying: Callable[[], str]) -> None:
        self._begun = await interruption(self._detector, self.stop_words, saying)
        self.was_interrupted = True

    def resume(self, after_saying: str = "") -> None:
        """For after a gap in the sound. The echo of the daemon's own words may come late, from a wireless speaker."""
        self._last_said, self._last_said_at = after_saying, self._detector.clock
        self._detector.start_afresh()

    async def _after_spotted_word(self, begun: Utterance | None) -> str | None:
        # The wake word is transcribed with the command, since a cut between them could fall in the first word.
        utterance = begun or await self._detector.wake_word()
        self._audience.woken(utterance.loudness_db)
        while utterance.voiced_s <= _WAKE_WORD_TAIL_S:
            await self._detector.extend(utterance)
            if utterance.silence_s >= _CHIME_AFTER_S:
                return await self._after_lone_word(utterance)
        text = await self._finish(utterance, self._pause_after)
        if self._is_echo(utterance):
            return None
        if not (utterance.text or begun):
            raise NotCaught("unclear")
        if not text:
            self._audience.chime()
        return text

    async def _after_lone_word(self, utterance: Utterance) -> str | None:
        self._audience.chime()
        if not (utterance.voiced_s or self._may_be_echo(utterance)):
            return ""
        self.latest = utterance
        heard = await utterance.decode()  # a short word can hide in the tail, as in "Hey Jarvis stop"
        return None if self._is_echo(utterance) else after_phrase(heard, self._wake.phrase or "") or ""

    async def _after_transcribed_phrase(self, begun: Utterance | None) -> str | None:
        self.latest = utterance = begun or await self._detector.speech()
        assert utterance
        utterance.counts_from_wake_word = True
        command: str | None = None

        def pause_after(text: str) -> float:
            nonlocal command
            command = after_phrase(text, self._wake.phrase) if self._wake.phrase else text or None
            if command is None or self._is_echo(utterance):
                command = None
                return _OVERHEARD_PAUSE_S
            self._audience.woken(utterance.loudness_db)
            return self._pause_after(command)

        if await self._detector.finish(utterance, pause_after) is None:
            if not self._wake.phrase:
                await self._detector.skip_to_pause()  # or the end of the speech would pass for a command
            elif command is not None:
                raise NotCaught("too_long")
            return None
        if command == "":
            self._audience.chime()
        return command

    async def _awaited(self, pause_after: Callable[[str], float]) -> str | None:
        deadline = self._detector.clock + WAIT_S
        while utterance := await self._detector.speech(deadline):
            text = await self._finish(utterance, pause_after)
            if self._is_echo(utterance):
                continue
            if text:
                return text
            if utterance.text:  # the wake word again
                self._audience.chime()
                deadline = self._detector.clock + WAIT_S
            elif utterance.voiced_s > _COUGH_S:
                raise NotCaught("unclear")
        return None

    async def _finish(self, utterance: Utterance, pause_after: Callable[[str], float]) -> str:
        def bare(text: str) -> str:
            if utterance.counts_from_wake_word and self._wake.phrase:
                return after_remains(text, self._wake.phrase) or ""
            return self._wake.removed_from(text, spotted=utterance.has_wake_word)

        self.latest = utterance
        text = await self._detector.finish(utterance, lambda text: pause_after(bare(text)))
        if text is None:
            raise NotCaught("too_long")
        return bare(text)

    def _pause_after(self, command: str) -> float:
        finished = not command or self._audience.is_complete(command)
        # A question for the chat model is no command, so only the recogniser's mark tells that it is whole.
        extra = 0 if finished else _UNFINISHED_EXTRA_S / (2 if command.endswith(("?", "？")) else 1)
        return self._pause_s + extra

    def _may_be_echo(self, utterance: Utterance) -> bool:
        return bool(self._last_said) and utterance.began_at - self._last_said_at < _ECHO_LATEST_S

    def _is_echo(self, utterance: Utterance) -> bool:
        """People repeat the end of a question too, but not before it is over, and not all of it."""
        if not (utterance.text and self._may_be_echo(utterance)):
            return False
        like_the_end, like_all = likeness_to_ending(utterance.text, self._last_said)
        was_under_way = utterance.began_at - self._last_said_at < _ECHO_UNDER_WAY_S
        if is_echo := like_all >= 0.85 or (was_under_way and like_the_end >= 0.6):
            log.debug("Ignored an echo: %r", utterance.text)
        return is_echo
