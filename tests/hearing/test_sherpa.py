"""test_recognisers.py runs Moonshine. The other families' options are only held against the library."""

import inspect
import io
import shutil

import pytest
from rich.console import Console
from sherpa_onnx import OfflineRecognizer

from housecall.errors import HousecallError
from housecall.hearing import models
from housecall.hearing.recognisers import load_recogniser
from housecall.hearing.sherpa.families import loading_of
from housecall.provisioning.speech_models import provide_recogniser
from housecall.settings.audio import SpeechSettings
from housecall.settings.downloads import DownloadSettings
from tests.support.speech import moonshine_model

TRANSDUCER = "encoder{0}.int8.onnx decoder{0}.int8.onnx joiner{0}.int8.onnx"
NEMO, ZIPFORMER = "<unk> 0\n▁t 1\n<blk> 2\n", "<blk> 0\r\n灯 1\r\n"


def model_in(folder, files, tokens):
    folder.mkdir(parents=True, exist_ok=True)
    for name in files.split():
        (folder / name).write_bytes(b"." if "int8" in name else b"....")
    (folder / "tokens.txt").write_text(tokens, encoding="utf-8")
    return folder


@pytest.mark.parametrize(
    ("files", "tokens", "method", "options"),
    [
        (TRANSDUCER.format(""), NEMO, "from_transducer", {"model_type": "nemo_transducer"}),
        (TRANSDUCER.format("-epoch-20-avg-1"), ZIPFORMER, "from_transducer", {"model_type": "transducer"}),
        ("model.onnx model.int8.onnx", "<unk> 0\n<|zh|> 1\n", "from_sense_voice", {"language": "zh"}),
        ("model.int8.onnx", NEMO, "from_nemo_ctc", {}),
        ("model.int8.onnx", ZIPFORMER, "from_zipformer_ctc", {}),
        (
            "preprocess.onnx encode.int8.onnx uncached_decode.int8.onnx cached_decode.int8.onnx",
            "<unk>\t0\n" * 32000,
            "from_moonshine",
            {},
        ),
    ],
    ids=["parakeet", "zipformer", "sensevoice", "parakeet ctc", "zipformer ctc", "moonshine"],
)
def test_each_family_is_known_by_its_files_and_its_options_fit_the_library(tmp_path, files, tokens, method, options):
    loading = loading_of(model_in(tmp_path, files, tokens), "zh")
    assert loading.method == method
    assert options.items() <= loading.options.items()
    assert str(tmp_path / "model.onnx") not in loading.options.values()
    inspect.signature(getattr(OfflineRecognizer, method)).bind(**loading.options, num_threads=1)


@pytest.mark.parametrize(
    ("files", "tokens", "fault"),
    [
        (TRANSDUCER.format("-chunk-16"), ZIPFORMER, "a streaming model"),
        ("encoder.int8.onnx", NEMO, "no whole"),
        ("model.int8.onnx", "<blank> 0\n", "no whole"),
        ("model.int8.onnx", "<html>", "missing or damaged"),
        (TRANSDUCER.format(""), NEMO.removesuffix("<blk> 2\n"), "no whole"),
        ("encoder_model.ort decoder_model_merged.ort", "PHVuaz4= 0\n", "missing or damaged"),
    ],
)
def test_what_would_end_the_process_or_lose_words_is_refused_first(tmp_path, files, tokens, fault):
    with pytest.raises(HousecallError, match=fault):
        load_recogniser(SpeechSettings(engine="sherpa", folder=model_in(tmp_path, files, tokens)), "en")


def test_weights_that_were_cut_off_are_called_damaged(tmp_path):
    shutil.copy(moonshine_model() / "tokens.txt", tmp_path)
    for file in moonshine_model().glob("*.ort"):
        with file.open("rb") as whole:
            (tmp_path / file.name).write_bytes(whole.read(100_000))
    with pytest.raises(HousecallError, match="is damaged"):
        load_recogniser(SpeechSettings(engine="sherpa", folder=tmp_path), "en")


@pytest.mark.parametrize(
    ("given", "language", "name"),
    [
        ({}, "en", "moonshine"),
        ({}, "zh", "zipformer"),
        ({"languages": ["zh"]}, "en", "sense-voice"),
        ({"model": "Parakeet"}, "en", "parakeet"),
    ],
)
def test_a_model_is_named_by_its_family_or_chosen_by_language(given, language, name):
    assert name in models.sherpa_repository(SpeechSettings(engine="sherpa", **given), language)


def test_setup_keeps_only_the_quantised_files_and_nothing_that_is_no_model(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    model_in(tmp_path / "hub/a/good", "model.onnx model.int8.onnx README.md", NEMO)
    model_in(tmp_path / "hub/a/bad", "encoder.int8.onnx", NEMO)

    def provide(name):
        downloads = DownloadSettings(huggingface=str(tmp_path / "hub"))
        return provide_recogniser(
            SpeechSettings(engine="sherpa", model=name), "en", downloads, Console(file=io.StringIO())
        )

    assert {file.name for file in provide("a/good").iterdir()} == {"model.int8.onnx", "tokens.txt"}
    with pytest.raises(HousecallError, match="no whole"):
        provide("a/bad")
    assert [one.model for one in models.installed(SpeechSettings(), "en")] == ["a/good"]
