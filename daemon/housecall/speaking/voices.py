"""What a voice does, the choice of one, and where Piper's are kept."""

import logging
import re
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from housecall.errors import HousecallError
from housecall.languages.language import load_language
from housecall.paths import cache_folder
from housecall.settings.audio import VoiceSettings

if TYPE_CHECKING:
    from housecall.sound.samples import Samples

log = logging.getLogger(__name__)

PIPER_REPOSITORY = "rhasspy/piper-voices"
_PIPER_NAME = re.compile(r"([a-z]+)[_-]([a-z]+)-(\w+)-(x_low|low|medium|high)", re.IGNORECASE)


class Voice(Protocol):
    name: str

    def synthesize(self, text: str) -> tuple["Samples", int]:
        """Mono samples and their rate. Blocks."""

    def close(self) -> None: ...


def piper_path(voice: VoiceSettings, language: str) -> str:
    """The voice's .onnx file within Piper's repository. Its settings are beside it, with `.json` added."""
    name = voice.name or load_language(language).data("voice")["piper"]
    if not (parts := _PIPER_NAME.fullmatch(name)):
        raise HousecallError(f'"{name}" is not a Piper voice. Under [voice], give a `name` like en_US-john-medium.')
    tongue, region, speaker, quality = (part.lower() for part in parts.groups())
    locale = f"{tongue}_{region.upper()}"
    return f"{tongue}/{locale}/{speaker}/{quality}/{locale}-{speaker}-{quality}.onnx"


def piper_file(voice: VoiceSettings, language: str) -> Path:
    return voice.file or cache_folder() / "piper" / Path(piper_path(voice, language)).name


def load_voice(voice: VoiceSettings, language: str) -> Voice:
    from housecall.speaking.pyttsx3_voice import Pyttsx3Voice

    if voice.wyoming:
        from housecall.speaking.wyoming_voice import WyomingVoice

        return WyomingVoice(voice.wyoming, voice.name)
    if voice.engine == "pyttsx3":
        return Pyttsx3Voice(voice.name, language, voice.speed)
    try:
        from housecall.speaking.piper_voice import PiperVoice

        return PiperVoice(piper_file(voice, language), voice.speed, language)
    except HousecallError as error:
        log.warning("%s Speaking with pyttsx3 instead.", error)
        return Pyttsx3Voice(None, language, voice.speed)
