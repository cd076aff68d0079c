"""Which of the things said in a room are said to the daemon."""

import logging
from collections.abc import Callable
from functools import partial
from typing import Literal, Protocol

from housecall.hearing.commands import Commands
from housecall.hearing.interruptions import interruption
from housecall.hearing.second_look import Heard, SecondLook
from housecall.hearing.sounds_like import after_phrase, after_remains, likeness_to_ending
from housecall.hearing.stop_words import StopWords
from housecall.hearing.utterance import Utterance
from housecall.hearing.utterances import UtteranceDetector

log = logging.getLogger(__name__)

WAIT_S = 5.0  # for a command after the chime, or for an answer
_UNFINISHED_EXTRA_S = 0.7
_AFTERTHOUGHT_S = 0.9  # of silence, within which a command that has gone out may still be amended
_ONE_MORE_WORD_S = 0.2
_OVERHEARD_PAUSE_S = 0.35
_CHIME_AFTER_S = 0.45
_WAKE_WORD_TAIL_S = 0.17  # a spotter may fire this long before its word ends
_KNOCK_S, _COUGH_S = 0.25, 0.6
_ECHO_UNDER_WAY_S, _ECHO_LATEST_S = 0.25, 3.0


class ListenerOwner(Protocol):
    """Whom the listener works for."""

    def is_complete(self, text: str) -> bool: ...

    def woken(self, loudness_db: float) -> None: ...

    def chime(self) -> None: ...


class NotCaught(Exception):
    """Something was said to the daemon that it cannot act on."""

    def __init__(self, why: Literal["too_long", "unclear"]) -> None:
        self.why = why


class Listener:
    def __init__(
        self,
        detector: UtteranceDetector,
        audience: ListenerOwner,
        commands: Commands,
        pause_s: float,
        stop_words: StopWords,
    ) -> None:
        self.stop_words = stop_words
        self.was_interrupted = False  # the next command is then what interrupted the reply
        self._begun: Utterance | None = None
        self._wake_word: Utterance | None = None  # if it stood alone
        self._may_have_spoken = False  # or coughed: the rest of the wait is left for the words
        self.latest: Utterance | None = None
        self._detector, self._audience, self._pause_s = detector, audience, pause_s
        self._wake, self._second_look = detector.wake, SecondLook(commands)
        self._last_said, self._last_said_at = "", 0.0

    @property
    def choices(self) -> tuple[str, ...]:
        """If there are any, the latest words are in doubt, and it is to ask which of these was said."""
        return self.latest.choices if self.latest else ()

    async def command(self) -> str | None:
        """Waits for the wake word and returns what follows it, or None if it comes to nothing."""
        begun, said_stop = self._begun, self.was_interrupted and not self._begun
        self._begun, self._wake_word, self.latest, self.was_interrupted = None, None, None, False
        if said_stop:
            return self.stop_words.usual
        self._detector.forget_the_speaker()
        after_wake_word = self._after_spotted_word if self._wake.spotter else self._after_transcribed_phrase
        same_breath = await after_wake_word(begun)
        return await self._awaited(self._pause_after, self._wake_word) if same_breath == "" else same_breath

    async def answer(self) -> str | None:
        """What is said in the next few seconds, without the wake word. An answer need not be a whole command."""
        return await self._awaited(lambda _: self._pause_s + _UNFINISHED_EXTRA_S / 2, is_free=True)

    async def afterthought(self) -> str | None:
        """If the latest sentence goes on after all, and comes to another command: the whole of it."""
        if (utterance := self.latest) is None or (heard := utterance.heard) is None:
            return None
        before, transcript, voiced_s = utterance.text, utterance.transcript, utterance.voiced_s
        while utterance.silence_s < _AFTERTHOUGHT_S and utterance.voiced_s < voiced_s + _ONE_MORE_WORD_S:
            await self._detector.extend(utterance)
        if utterance.voiced_s < voiced_s + _ONE_MORE_WORD_S:
            utterance.transcript, utterance.heard = transcript, heard
            return None
        whole = await self._finish(utterance, self._pause_after, is_free=True)
        has_grown = len(utterance.text) > len(before) + 1 and not utterance.choices
        return whole if has_grown and self._audience.is_complete(whole) else None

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
        spotted_at = utterance.length_s
        while not begun and utterance.length_s < spotted_at + _WAKE_WORD_TAIL_S:
            await self._detector.extend(utterance)
        if not begun and await self._detector.was_a_false_wake(utterance):
            log.debug("The recogniser did not hear the wake word")
            return None
        while utterance.voiced_s <= _WAKE_WORD_TAIL_S:
            await self._detector.extend(utterance)
            if utterance.silence_s >= _CHIME_AFTER_S:
                return await self._after_lone_word(utterance)
        text = await self._finish(utterance, self._pause_after)
        if self._is_echo(utterance):
            return None
        if not (text or begun) and utterance.voiced_s > _COUGH_S:
            raise NotCaught("unclear")
        if not text:
            self._audience.chime()
            self._may_have_spoken = not begun and utterance.voiced_s > _KNOCK_S + _WAKE_WORD_TAIL_S / 2
        return text

    async def _after_lone_word(self, utterance: Utterance) -> str | None:
        self._audience.chime()
        self._wake_word = utterance
        if not (utterance.voiced_s or self._may_be_echo(utterance)):
            return ""
        self.latest = utterance
        await utterance.decode()  # a short word can hide in the tail, as in "Hey Jarvis stop"
        if self._is_echo(utterance):
            return None
        utterance.heard = await self._check(utterance, lambda text: after_phrase(text, self._wake.phrase or "") or "")
        return utterance.heard.text

    async def _after_transcribed_phrase(self, begun: Utterance | None) -> str | None:
        self.latest = utterance = begun or await self._detector.speech()
        assert utterance
        utterance.counts_from_wake_word = True
        phrase, is_woken = self._wake.phrase, False

        def bare(text: str) -> str:
            return (after_phrase(text, phrase) or "") if phrase else text

        async def check() -> Heard:
            nonlocal is_woken
            is_for_us = _has_words(utterance) and (not phrase or after_phrase(utterance.text, phrase) is not None)
            if not (is_woken := is_for_us and not self._is_echo(utterance)):
                return Heard("", is_settled=True)
            self._audience.woken(utterance.loudness_db)
            return await self._check(utterance, bare, is_free=not phrase)  # overheard talk is never mended

        heard = await self._detector.finish(
            utterance, check, lambda heard: self._pause_after(heard) if is_woken else _OVERHEARD_PAUSE_S
        )
        if heard is None and not phrase:
            await self._detector.skip_to_pause()  # or the end of the speech would pass for a command
        elif heard is None and is_woken:
            raise NotCaught("too_long")
        if heard is None or not is_woken:
            return None
        if not heard.text and bare(utterance.text):
            raise NotCaught("unclear")
        if not heard.text:
            self._audience.chime()
        return heard.text

    async def _awaited(
        self, pause_after: Callable[[Heard], float], wake_word: Utterance | None = None, *, is_free: bool = False
    ) -> str | None:
        deadline = self._detector.clock + WAIT_S
        may_have_spoken, self._may_have_spoken = self._may_have_spoken, False
        next_utterance = self._detector.speech if is_free else partial(self._detector.command, wake_word=wake_word)
        while utterance := await next_utterance(deadline):
            text = await self._finish(utterance, pause_after, is_free=is_free)
            if self._is_echo(utterance):
                continue
            if text:
                return text
            if self._is_the_wake_word(utterance):
                self._audience.chime()
                deadline, may_have_spoken = self._detector.clock + WAIT_S, False
            elif utterance.voiced_s > _COUGH_S or (_has_words(utterance) and self._bare(utterance, utterance.text)):
                raise NotCaught("unclear")
            else:
                may_have_spoken |= utterance.voiced_s > _KNOCK_S
        if may_have_spoken or (self._detector.held_back_s > _COUGH_S and not is_free):
            raise NotCaught("unclear")
        return None

    async def _finish(
        self, utterance: Utterance, pause_after: Callable[[Heard], float], *, is_free: bool = False
    ) -> str:
        self.latest = utterance
        check = partial(self._check, utterance, partial(self._bare, utterance), is_free=is_free)
        if (heard := await self._detector.finish(utterance, check, pause_after)) is None:
            raise NotCaught("too_long")
        return heard.text

    async def _check(self, utterance: Utterance, bare: Callable[[str], str], *, is_free: bool = False) -> Heard:
        assert utterance.transcript
        said = utterance.transcript.with_each(bare)
        lead = utterance.text.removesuffix(said.text)
        heard = await self._second_look.at(said, partial(utterance.scores, lead), is_free=is_free)
        return heard if heard.text or utterance.voiced_s > _COUGH_S else Heard("", is_settled=True)

    def _bare(self, utterance: Utterance, text: str) -> str:
        if utterance.counts_from_wake_word and self._wake.phrase:
            return after_remains(text, self._wake.phrase) or ""
        rest = self._wake.removed_from(text, spotted=utterance.has_wake_word or bool(utterance.opening))
        return self._wake.removed_from(rest, spotted=False)  # it may have been said twice

    def _is_the_wake_word(self, utterance: Utterance) -> bool:
        """And no more. Whisper also writes it for unclear speech, since its prompt begins with it."""
        is_spotted = self._wake.spotter is None or utterance.has_wake_word
        return is_spotted and _has_words(utterance) and not self._bare(utterance, utterance.text)

    def _pause_after(self, heard: Heard) -> float:
        if heard.choices:
            return self._pause_s + _UNFINISHED_EXTRA_S
        if self._audience.is_complete(heard.text) if heard.text else heard.is_settled:
            return self._pause_s
        # A question for the chat model is no command, so only the recogniser's mark tells that it is whole.
        return self._pause_s + _UNFINISHED_EXTRA_S / (2 if heard.text.endswith(("?", "？")) else 1)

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


def _has_words(utterance: Utterance) -> bool:
    return bool(utterance.transcript and utterance.transcript.words)
