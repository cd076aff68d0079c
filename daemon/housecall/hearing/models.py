"""Which speech model the settings mean, and where it is kept."""

from collections.abc import Callable
from pathlib import Path

from housecall.errors import HousecallError
from housecall.languages.language import load_language
from housecall.paths import cache_folder
from housecall.settings.audio import SpeechSettings

_SHERPA = {
    "moonshine": "csukuangfj/sherpa-onnx-moonshine-base-en-int8",
    "parakeet": "csukuangfj/sherpa-onnx-nemo-parakeet-tdt-0.6b-v2-int8",
    "sensevoice": "csukuangfj/sherpa-onnx-sense-voice-zh-en-ja-ko-yue-2024-07-17",
    "zipformer": "zrjin/sherpa-onnx-zipformer-multi-zh-hans-2023-9-2",
}
_SHERPA_FOR_SEVERAL = "sensevoice"


def vosk_name(speech: SpeechSettings, language: str) -> str:
    return speech.model.lower() if speech.engine == "vosk" and speech.model else _usual("vosk", language)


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


def sherpa_repository(speech: SpeechSettings, language: str) -> str:
    name = speech.model or (_SHERPA_FOR_SEVERAL if speech.spoken(language)[1:] else _usual("sherpa", language))
    if "/" not in name and name.lower() not in _SHERPA:
        raise HousecallError(f"Under [speech], `model` is {', '.join(_SHERPA)} or a repository, not {name}.")
    return _SHERPA.get(name.lower(), name)


def sherpa_folder(speech: SpeechSettings, language: str) -> Path:
    return speech.folder or cache_folder() / "sherpa" / sherpa_repository(speech, language).replace("/", "--")


def installed(speech: SpeechSettings, language: str) -> list[SpeechSettings]:
    """Settings for each model on this machine that takes the languages. The one in use comes first."""
    if speech.wyoming:
        return [speech, *installed(speech.model_copy(update={"wyoming": None, "model": None}), language)]
    folders: dict[str, tuple[Callable[[Path], bool], Callable[[SpeechSettings], Path]]] = {
        "vosk": (has_vosk, lambda one: vosk_folder(one, language)),
        "whisper": (has_whisper, whisper_folder),
        "sherpa": (has_sherpa, lambda one: sherpa_folder(one, language)),
    }
    others = [speech.model_copy(update={"engine": "whisper", "model": None, "folder": None})]  # it stands in for Vosk
    for engine in list(folders)[len(speech.spoken(language)) > 1 :]:
        for folder in sorted((cache_folder() / engine).glob("[!.]*")):
            is_named = folder.name.count("--") == (engine != "vosk")
            model = {"model": folder.name.replace("--", "/")} if is_named else {"model": None}
            others.append(speech.model_copy(update={"engine": engine, "folder": None if is_named else folder} | model))
    found: dict[Path, SpeechSettings] = {}
    for one in (speech, *others):
        has_it, folder_of = folders[one.engine]
        if has_it(folder := folder_of(one)):
            found.setdefault(folder.resolve(), one)
    return list(found.values())


def has_sherpa(folder: Path) -> bool:
    return (folder / "tokens.txt").is_file()


def has_vosk(folder: Path) -> bool:
    return (folder / "am" / "final.mdl").is_file() or (folder / "final.mdl").is_file()


def has_whisper(folder: Path) -> bool:
    return (folder / "model.bin").is_file()


def _usual(engine: str, language: str) -> str:
    return str(load_language(language).data("voice")[f"{engine}_model"])
