import io

import pytest
from rich.console import Console

from housecall.errors import HousecallError
from housecall.hearing import models
from housecall.provisioning.speech_models import provide_piper_voice, provide_recogniser
from housecall.provisioning.whisper_conversion import SOURCE_FILES
from housecall.settings.audio import SpeechSettings, VoiceSettings
from housecall.settings.downloads import DownloadSettings
from housecall.speaking.voices import PIPER_REPOSITORY, piper_file, piper_path
from tests.support.web import zipped

NAME = models.vosk_name(SpeechSettings(), "zh")
VOSK = {f"{NAME}/am/final.mdl": b"acoustic model", f"{NAME}/conf/model.conf": b"--beam=10"}
pytestmark = pytest.mark.usefixtures("empty_cache")


@pytest.fixture
def provide(web):
    def provide(speech=None, vosk=web.url):
        downloads = DownloadSettings(vosk=str(vosk), huggingface=web.url)
        return provide_recogniser(speech or SpeechSettings(), "zh", downloads, Console(file=io.StringIO()))

    return provide


def files_in(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def test_vosk_s_model_for_the_language_is_fetched_once_and_nothing_else(web, provide, empty_cache):
    web.files[f"/{NAME}.zip"] = zipped(VOSK)
    assert provide() == provide() == models.vosk_folder(SpeechSettings(), "zh")
    assert files_in(empty_cache) == {f"vosk/{name}" for name in VOSK}
    assert web.paths == [f"/{NAME}.zip"]


@pytest.mark.parametrize("named", ["", f"{NAME}.zip"], ids=["folder", "file"])
def test_a_local_copy_serves_and_is_kept(web, provide, tmp_path, named):
    (tmp_path / f"{NAME}.zip").write_bytes(zipped(VOSK))
    assert models.has_vosk(provide(vosk=tmp_path / named))
    assert (tmp_path / f"{NAME}.zip").exists()
    assert web.requests == []


def test_no_member_lands_outside_the_model_s_folder(web, provide, tmp_path):
    web.files[f"/{NAME}.zip"] = zipped(VOSK | {"../../../escaped": b"!", str(tmp_path / "escaped"): b"!"})
    assert models.has_vosk(provide())
    assert not list(tmp_path.rglob("escaped"))


@pytest.mark.parametrize(
    "archive",
    [zipped(VOSK)[:-30], zipped(VOSK).replace(b"--beam=10", b"--beam=99"), zipped({"README": b""}), b"<html>"],
    ids=["cut off", "damaged", "no model", "no archive"],
)
def test_a_bad_archive_leaves_nothing_and_whisper_is_tried(web, provide, empty_cache, archive):
    web.files[f"/{NAME}.zip"] = archive
    with pytest.raises(HousecallError, match="openai/whisper-base"):
        provide()
    assert files_in(empty_cache) == set()


def test_damaged_whisper_weights_are_not_kept(web, provide, empty_cache):
    web.add_repository("openai/whisper-tiny", dict.fromkeys(SOURCE_FILES, b"{}"))
    with pytest.raises(HousecallError, match="damaged"):
        provide(SpeechSettings(engine="whisper", model="tiny"))
    assert files_in(empty_cache) == set()


@pytest.mark.parametrize("engine", ["vosk", "whisper"])
def test_a_folder_of_the_user_s_is_never_filled(web, provide, tmp_path, engine):
    (tmp_path / "notes.txt").touch()
    with pytest.raises(HousecallError, match=r"`folder` under \[speech\]"):
        provide(SpeechSettings(engine=engine, folder=tmp_path))
    assert files_in(tmp_path) == {"notes.txt"}
    assert web.requests == []


def test_only_the_language_s_piper_voice_is_fetched(web, empty_cache):
    voice = VoiceSettings(engine="piper")
    path = piper_path(voice, "zh")
    branch = path.rpartition("/")[0]
    files = {path: b"voice", f"{path}.json": b"{}", f"{branch}/samples/speaker_0.mp3": b"sample"}
    web.add_repository(PIPER_REPOSITORY, files, branch)
    file = provide_piper_voice(voice, "zh", DownloadSettings(huggingface=web.url))
    assert (file, file.read_bytes()) == (piper_file(voice, "zh"), b"voice")
    assert files_in(empty_cache) == {f"piper/{file.name}", f"piper/{file.name}.json"}
