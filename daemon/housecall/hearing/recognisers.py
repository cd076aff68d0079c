"""What a speech recogniser does, and the choice of one."""

import logging
from collections.abc import Sequence
from typing import Protocol

from housecall.errors import HousecallError
from housecall.hearing import models
from housecall.settings.audio import SpeechSettings
from housecall.sound.samples import Samples

log = logging.getLogger(__name__)


class Transcription(Protocol):
    """One utterance, taken in as it is spoken. Both methods block, and belong to one thread."""

    @property
    def rivals(self) -> Sequence[str]:
        """What else the latest text might have been."""

    def feed(self, samples: Samples) -> None: ...

    def text(self, closely: bool = False) -> str:
        """All the words so far. More sound may follow. `closely` allows more time."""


class Recogniser(Protocol):
    name: str

    def begin(self, vocabulary: Sequence[str], opening: str = "") -> Transcription:
        """`vocabulary` holds likely names, the most useful first, and `opening` words known to be said first."""


def load_recogniser(speech: SpeechSettings, language: str) -> Recogniser:
    """The engine that the settings name. Where Vosk's model could not be fetched, Whisper's stands in."""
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

    return WhisperRecogniser(whisper, language)
