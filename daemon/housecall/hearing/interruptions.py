"""What counts as being spoken to while the daemon itself speaks: the wake word, or "stop"."""

import logging
from collections.abc import Callable

from housecall.hearing.sounds_like import after_phrase
from housecall.hearing.stop_words import StopWords
from housecall.hearing.utterance import Utterance
from housecall.hearing.utterances import DECODE_AFTER_S, LONGEST_S, UtteranceDetector

log = logging.getLogger(__name__)

_LONGEST_STOP_S = 2.0


async def interruption(
    detector: UtteranceDetector, stop_words: StopWords, saying: Callable[[], str]
) -> Utterance | None:
    """An utterance that holds the wake word so far, or None for "stop". Words that it is `saying` do not count."""
    phrase = detector.wake.phrase
    in_transcript = phrase is not None and detector.wake.spotter is None
    while True:
        utterance = await detector.speech(likely=[stop_words.usual.title()])
        assert utterance
        was_saying = saying()
        while not utterance.has_wake_word and utterance.silence_s < DECODE_AFTER_S and utterance.length_s < LONGEST_S:
            await detector.extend(utterance)
        is_woken, own_words = utterance.has_wake_word, f"{was_saying} {saying()}"
        if not is_woken and (in_transcript or utterance.voiced_s < _LONGEST_STOP_S):
            text = (await utterance.decode()).words
            log.debug("Heard during a reply: %r", text)
            if stop_words.are_all_of(text, while_saying=own_words):
                return None
            is_woken = after_phrase(text, phrase) is not None if phrase else False
        if is_woken and phrase and after_phrase(own_words, phrase) is None:
            utterance.counts_from_wake_word = True
            if utterance.has_wake_word:
                utterance.voiced_s = 0  # as after any spotting, only what follows is counted
            return utterance
