"""Which speech model the settings mean, and where it is kept."""

from pathlib import Path

from housecall.paths import cache_folder
from housecall.settings.audio import SpeechSettings

_SMALL_VOSK = {"en": "vosk-model-small-en-us-0.15", "zh": "vosk-model-small-cn-0.22"}


def vosk_name(speech: SpeechSettings, language: str) -> str:
    return speech.model.lower() if speech.engine == "vosk" and speech.model else _SMALL_VOSK[language]


def vosk_folder(speech: SpeechSettings, language: str) -> Path:
    if speech.engine == "vosk" and speech.folder:
        return speech.folder
    return cache_folder() / "vosk" / vosk_name(speech, language)


def whisper_repository(speech: SpeechSettings) -> str:
    name = speech.model if speech.engine == "whisper" and speech.model else "base"
    return name if "/" in name else f"openai/whisper-{name.lower().removeprefix('whisper-')}"


def whisper_source(speech: SpeechSettings) -> Path | None:
    """The user's folder, if it holds Hugging Face weights, which must be converted into `whisper_folder`."""
    folder = speech.folder if speech.engine == "whisper" else None
    return folder if folder and not has_whisper(folder) and (folder / "model.safetensors").is_file() else None


def whisper_folder(speech: SpeechSettings) -> Path:
    """Where the CTranslate2 form of the model is, or is to go."""
    if source := whisper_source(speech):
        return cache_folder() / "whisper" / "--".join(source.resolve().parts[1:])[-200:]
    if speech.engine == "whisper" and speech.folder:
        return speech.folder
    return cache_folder() / "whisper" / whisper_repository(speech).replace("/", "--")


def has_vosk(folder: Path) -> bool:
    return (folder / "am" / "final.mdl").is_file() or (folder / "final.mdl").is_file()


def has_whisper(folder: Path) -> bool:
    return (folder / "model.bin").is_file()
