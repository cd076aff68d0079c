"""What a speech recogniser does, and the choice of one."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import IntEnum, auto
from typing import Protocol

from housecall.errors import HousecallError
from housecall.hearing import models
from housecall.settings.audio import SpeechSettings
from housecall.sound.samples import Samples

log = logging.getLogger(__name__)


class Confidence(IntEnum):
    GUESS = auto()  # never acted on as it stands
    UNSURE = auto()
    FAIR = auto()
    SURE = auto()
    CERTAIN = auto()  # a closer decoding would add nothing


@dataclass(frozen=True, slots=True)
class Transcript:
    text: str = ""
    confidence: Confidence = Confidence.CERTAIN
    rivals: tuple[str, ...] = ()  # what else it might have been, the likeliest first
    close_rivals: tuple[str, ...] = ()  # those of them that are nearly as likely

    @property
    def words(self) -> str:
        """The text, unless it is a mere guess."""
        return self.text if self.confidence > Confidence.GUESS else ""

    def with_each(self, change: Callable[[str], str]) -> "Transcript":
        rivals, close = (tuple(map(change, texts)) for texts in (self.rivals, self.close_rivals))
        return Transcript(change(self.text), self.confidence, rivals, close)


class Transcription(Protocol):
    """One utterance, taken in as it is spoken. It holds all that belongs to its stream. Its methods block."""

    def feed(self, samples: Samples) -> None: ...

    def decode(self, opening: str = "", closely: bool = False) -> Transcript:
        """All the words so far; more sound may follow. `opening` is known to come first. `closely` allows more time."""

    def scores(self, lead: str, sentences: Sequence[str]) -> list[float] | None:
        """How well each sentence, said after `lead`, fits the sound that was decoded; None if it cannot tell.

        In nats, and comparable only within one call.
        """


class Recogniser(Protocol):
    name: str

    def begin(self, vocabulary: Sequence[str]) -> Transcription:
        """`vocabulary` holds likely names, the most useful first."""

    def begins_with(self, samples: Samples, phrase: str) -> bool:
        """A quick check of a spotted wake word, which is True in doubt. If it is False, the transcript decides."""


def load_recogniser(speech: SpeechSettings, language: str) -> Recogniser:
    """The engine that the settings name. Where Vosk's model could not be fetched, Whisper's stands in."""
    if speech.wyoming:
        from housecall.hearing.wyoming_recogniser import WyomingRecogniser

        return WyomingRecogniser(speech.wyoming, language, speech.model)
    languages = speech.spoken(language)
    if speech.engine == "sherpa":
        from housecall.hearing.sherpa.recogniser import SherpaRecogniser

        if not (folder := models.sherpa_folder(speech, language)).is_dir() and not speech.folder:
            raise HousecallError("No speech model is installed. Run `housecall setup` to fetch one.")
        return SherpaRecogniser(folder, None if languages[1:] else language)
    vosk, whisper = models.vosk_folder(speech, language), models.whisper_folder(speech)
    if speech.engine == "vosk" and models.has_vosk(vosk):
        from housecall.hearing.vosk import VoskRecogniser

        return VoskRecogniser(vosk)
    if speech.folder == vosk or (speech.folder == whisper and not models.has_whisper(whisper)):
        raise HousecallError(
            f"{speech.folder} holds no {speech.engine.title()} model. Check `folder` and `engine` under [speech]."
        )
    if not models.has_whisper(whisper):
        raise HousecallError("No speech model is installed. Run `housecall setup` to fetch one.")
    if speech.engine == "vosk":
        log.info("Vosk's model is not installed, so Whisper is used")
    from housecall.hearing.whisper.recogniser import WhisperRecogniser

    return WhisperRecogniser(whisper, *languages)
