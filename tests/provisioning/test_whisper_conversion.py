import pytest

from housecall.errors import HousecallError
from housecall.hearing import models
from housecall.hearing.recognisers import load_recogniser
from housecall.provisioning.whisper_conversion import SOURCE_FILES, convert
from housecall.settings.audio import SpeechSettings
from tests.support.speech import plain, spoken, whisper_weights


def test_a_folder_of_weights_is_converted_into_the_cache_and_then_hears(tmp_path, monkeypatch):
    speech = SpeechSettings(engine="whisper", folder=whisper_weights("base"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    with pytest.raises(HousecallError, match="housecall setup"):
        load_recogniser(speech, "en")

    convert(models.whisper_source(speech), target := models.whisper_folder(speech))

    assert list((tmp_path / "housecall" / "whisper").iterdir()) == [target]
    assert (target / "model.bin").stat().st_size < (speech.folder / "model.safetensors").stat().st_size / 3
    transcription = load_recogniser(speech, "en").begin([])
    transcription.feed(spoken(0.2, "Turn off the light.", 0.2))
    assert plain(transcription.decode().text) == "turn off the light"


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("tokenizer.json", None, r"it lacks tokenizer\.json"),
        ("model.safetensors", b"half a download", "is damaged"),
        ("config.json", b'{"model_type": "llama"}', "is damaged"),
    ],
)
def test_bad_weights_leave_nothing_behind(tmp_path, file, content, message):
    for name in set(SOURCE_FILES) - {file}:
        (tmp_path / name).symlink_to(whisper_weights("base") / name)
    if content:
        (tmp_path / file).write_bytes(content)
    with pytest.raises(HousecallError, match=message):
        convert(tmp_path, tmp_path / "out" / "model")
    assert not (tmp_path / "out").exists()
