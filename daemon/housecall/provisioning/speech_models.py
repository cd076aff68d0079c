"""The recogniser's model and Piper's voice."""

import re
import shutil
from pathlib import Path

from rich.console import Console

from housecall.errors import HousecallError
from housecall.hearing import models
from housecall.hearing.sherpa.families import loading_of
from housecall.provisioning.archives import archive_from, put_in_place, scratch_beside, unzip
from housecall.provisioning.hub import discard_repository, fetch_repository
from housecall.provisioning.whisper_conversion import SOURCE_FILES, convert
from housecall.settings.audio import SpeechSettings, VoiceSettings
from housecall.settings.downloads import DownloadSettings
from housecall.speaking.voices import PIPER_REPOSITORY, piper_file, piper_path

_SHERPA_FILES = ["tokens.txt", "*.int8.onnx", "preprocess.onnx", "*.ort"]  # the others are four times the size


def provide_recogniser(speech: SpeechSettings, language: str, downloads: DownloadSettings, console: Console) -> Path:
    """Returns the folder of the model that the daemon will use. A folder of the user's is never written to."""
    if speech.engine == "whisper":
        return _provide_whisper(speech, downloads)
    if speech.engine == "sherpa":
        return _provide_sherpa(speech, language, downloads)
    folder = models.vosk_folder(speech, language)
    if models.has_vosk(folder):
        return folder
    if speech.folder:
        raise HousecallError(f"{folder} holds no Vosk model. Unpack one there, or remove `folder` under [speech].")
    try:
        _fetch_vosk(models.vosk_name(speech, language), folder, downloads)
    except HousecallError as error:
        console.print(f"  Vosk's model could not be fetched: {error}", style="yellow")
        console.print("  Whisper takes its place. For Vosk, name a mirror or its zip file in `vosk` under [downloads].")
        return _provide_whisper(speech, downloads)
    return folder


def _fetch_vosk(name: str, folder: Path, downloads: DownloadSettings) -> None:
    if not re.fullmatch(r"\w[\w.-]*", name):
        raise HousecallError(f"{name} is not the name of a Vosk model. A path goes in `folder` under [speech].")
    with archive_from(downloads.vosk, f"{name}.zip") as archive, scratch_beside(folder) as scratch:
        unzip(archive, scratch)
        unpacked = next(filter(models.has_vosk, [scratch, *scratch.iterdir()]), None)
        if unpacked is None:
            raise HousecallError(f"{archive.name} holds no Vosk model.")
        put_in_place(unpacked, folder)


def _provide_whisper(speech: SpeechSettings, downloads: DownloadSettings) -> Path:
    folder = models.whisper_folder(speech)
    if models.has_whisper(folder):
        return folder
    if folder == speech.folder:
        raise HousecallError(f"{folder} holds neither model.bin nor model.safetensors. Check `folder` under [speech].")
    import ctranslate2  # noqa: F401  (if it is missing, say so before the download and not after)

    if source := models.whisper_source(speech):
        convert(source, folder)
    else:
        repository = models.whisper_repository(speech)
        fetched = fetch_repository(repository, SOURCE_FILES, downloads)
        try:
            convert(fetched, folder)
        finally:
            discard_repository(repository)  # four times the size if it served, and in the way if it was damaged
    return folder


def _provide_sherpa(speech: SpeechSettings, language: str, downloads: DownloadSettings) -> Path:
    folder = models.sherpa_folder(speech, language)
    if not (speech.folder or models.has_sherpa(folder)):
        repository = models.sherpa_repository(speech, language)
        fetched = fetch_repository(repository, _SHERPA_FILES, downloads)
        with scratch_beside(folder) as scratch:
            (model := scratch / folder.name).mkdir()
            for file in (file for pattern in _SHERPA_FILES for file in fetched.glob(pattern)):
                shutil.copyfile(file, model / file.name)
            discard_repository(repository)
            loading_of(model, language)  # so that what is no model is not kept
            put_in_place(model, folder)
    loading_of(folder, language)
    return folder


def provide_piper_voice(voice: VoiceSettings, language: str, downloads: DownloadSettings) -> Path:
    file = piper_file(voice, language)
    description = file.with_name(f"{file.name}.json")
    if file.is_file() and description.is_file():
        return file
    if voice.file:
        raise HousecallError(f"A Piper voice is both {file} and {description.name}. Check `file` under [voice].")
    path = piper_path(voice, language)
    fetched = fetch_repository(PIPER_REPOSITORY, [path, f"{path}.json"], downloads)
    with scratch_beside(file) as scratch:
        for source, target in ((f"{path}.json", description), (path, file)):
            Path(shutil.copyfile(fetched / source, scratch / target.name)).replace(target)
    discard_repository(PIPER_REPOSITORY)
    return file
