import io
import json
import re
import shutil
import struct
from contextlib import aclosing

import httpx
import pytest
from pydantic import ValidationError
from rich.console import Console

from housecall.errors import HousecallError
from housecall.models.ollama_client import served_name, version_of
from housecall.models.ollama_server import OllamaModel
from housecall.models.server import ChatMessage, Prompt
from housecall.provisioning.ollama.models import provide
from housecall.provisioning.ollama.templates import template_for
from housecall.provisioning.ollama.weights import TENSORS, read_weights
from housecall.settings.downloads import OLLAMA_VERSION, DownloadSettings
from housecall.settings.models import ModelSettings
from tests.support.ollama import TINY_MODEL, RealOllama, keep_to_one_thread, tiny_model_folder


@pytest.fixture
def provided(tmp_path):
    """Provides a model, with an empty folder for a hub, and returns what was shown."""

    def run(name):
        shown = io.StringIO()
        provide(ModelSettings(name=str(name)), DownloadSettings(huggingface=str(tmp_path / "hub")), Console(file=shown))
        return shown.getvalue()

    return run


@pytest.fixture
def empty_ollama(tmp_path, own_surroundings, monkeypatch):
    with RealOllama(tmp_path, tmp_path / "store") as server:
        monkeypatch.setenv("OLLAMA_HOST", server.address)
        yield server
    shutil.rmtree(tmp_path / "store")


def post(server, path, **body):
    return httpx.post(f"http://{server.address}/api/{path}", json=body, trust_env=False, timeout=200).json()


def first_layer_of_the_tiny_model(folder):
    """It talks nonsense, but is converted in a quarter of the time."""
    shutil.copytree(source := tiny_model_folder(), folder, ignore=shutil.ignore_patterns("config.json", TENSORS))
    config = json.loads((source / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps(config | {"num_hidden_layers": 1}))
    kept, data = {}, bytearray()
    with (source / "model.safetensors").open("rb") as whole:
        tensors = json.loads(whole.read(int.from_bytes(whole.read(8), "little")))
        base = whole.tell()
        for name in filter(re.compile(r"model\.(?!layers\.[1-9])").match, tensors):
            start, end = tensors[name]["data_offsets"]
            kept[name] = tensors[name] | {"data_offsets": [len(data), len(data) + end - start]}
            whole.seek(base + start)
            data += whole.read(end - start)
    header = json.dumps(kept).encode()
    (folder / "model.safetensors").write_bytes(len(header).to_bytes(8, "little") + header + data)
    return folder


async def answer_of(settings):
    async with aclosing(OllamaModel(settings)) as model:
        prompt = Prompt([ChatMessage("user", "What is the capital of France?")], 12)
        return "".join([piece.text async for piece in model.stream(prompt)])


async def test_an_imported_model_is_quantised_and_still_makes_sense(real_ollama):
    assert post(real_ollama, "show", model=TINY_MODEL)["details"]["quantization_level"] == "Q8_0"
    assert "Paris" in await answer_of(ModelSettings(name=TINY_MODEL, timeout=200))


async def test_a_folder_is_imported_once_and_found_by_the_same_setting(empty_ollama, provided, tmp_path):
    folder = first_layer_of_the_tiny_model(tmp_path / "My Model (v2)")
    assert provided(folder)
    assert provided(folder) == ""
    settings = ModelSettings(name=str(folder), timeout=200)
    assert post(empty_ollama, "show", model=served_name(settings))["details"]["quantization_level"] == "Q8_0"
    keep_to_one_thread(empty_ollama, served_name(settings))
    assert await answer_of(settings)

    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps(config | {"architectures": ["MadeUpForCausalLM"]}))
    with pytest.raises(HousecallError, match=r"cannot convert .*MadeUpForCausalLM.*convert_hf_to_gguf"):
        provided(folder)


def test_a_gguf_file_is_imported_as_it_is(real_ollama, provided, tmp_path):
    modelfile = post(real_ollama, "show", model=TINY_MODEL)["modelfile"]
    file = tmp_path / "tiny.GGUF"
    shutil.copy(next(line[5:] for line in modelfile.splitlines() if line.startswith("FROM ")), file)
    weights = read_weights(file)
    assert (weights.architecture, weights.width, weights.quantisation) == ("llama", 576, None)
    provided(file)
    name = served_name(ModelSettings(name=str(file)))
    shown = post(real_ollama, "show", model=name)
    httpx.request("DELETE", f"http://{real_ollama.address}/api/delete", json={"model": name}, trust_env=False)
    file.unlink()
    assert "<|im_start|>" in shown["template"]


@pytest.mark.parametrize(
    ("jinja", "call", "ending"),
    [
        ("<|im_start|> SmolLM", '<tool_call>[{"name": "wave", "arguments": {"times":2}}]</tool_call>', "assistant\n"),
        (
            "<|im_start|> <tool_call> enable_thinking",
            '<tool_call>\n{"name": "wave", "arguments": {"times":2}}\n</tool_call>',
            "assistant\n<think>\n\n</think>\n\n",
        ),
    ],
)
def test_ollama_renders_tools_calls_and_results_with_our_templates(real_ollama, jinja, call, ending):
    name = "housecall/template-test"
    post(real_ollama, "create", model=name, template=template_for(jinja, 2048), stream=False, **{"from": TINY_MODEL})
    tool = {"type": "function", "function": {"name": "wave", "description": "Wave.", "parameters": {"type": "object"}}}
    messages = [
        {"role": "system", "content": "Be brief."},
        {"role": "user", "content": "Wave twice"},
        {"role": "assistant", "tool_calls": [{"function": {"name": "wave", "arguments": {"times": 2}}}]},
        {"role": "tool", "content": "waved"},
    ]
    options = {"_debug_render_only": True, "stream": False, "keep_alive": 0, "options": {"num_ctx": 4096}}
    rendered = post(real_ollama, "chat", model=name, messages=messages, tools=[tool], **options)
    prompt = rendered["_debug_info"]["rendered_template"]
    assert prompt.startswith("<|im_start|>system\nBe brief.\n\n")
    assert '"name":"wave","description":"Wave."' in prompt
    assert call in prompt
    assert "<tool_response>\nwaved\n</tool_response>" in prompt
    assert prompt.endswith(ending)


def test_a_name_that_ollama_has_is_left_alone(real_ollama, provided):
    assert provided(TINY_MODEL) == ""


@pytest.mark.parametrize("name", ["qwen3:0.6b", "someone/not-on-the-hub"])
def test_other_names_are_pulled_with_a_progress_bar(fake_ollama, provided, name):
    layer = {"status": "pulling 7f40", "digest": "sha256:7f40", "total": 500_000_000}
    fake_ollama.routes["/api/tags"] = [{"models": [{"model": "qwen3:4b"}]}]
    fake_ollama.routes["/api/pull"] = [layer, layer | {"completed": 500_000_000}, {"status": "success"}]
    assert "500.0/500.0 MB" in provided(name)
    assert fake_ollama.requests[-1][1]["model"] == name


@pytest.mark.parametrize(
    ("pull", "name", "message"),
    [
        ([{"error": "pull model manifest: file does not exist"}], "qwen9", "could not pull qwen9.*does not exist"),
        ([{"error": "no such host"}], "someone/nothing", r"(?s)has no file like.*could not pull"),
        ([{"status": "pulling manifest"}], "qwen3", "stopped before"),
    ],
)
def test_a_pull_that_fails_says_why(fake_ollama, provided, pull, name, message):
    fake_ollama.routes = {"/api/tags": [{"models": []}], "/api/pull": pull}
    with pytest.raises(HousecallError, match=message):
        provided(name)


def test_a_real_server_tells_its_version(real_ollama):
    assert version_of(ModelSettings()) == OLLAMA_VERSION


@pytest.fixture
def ollama_of_version(fake_ollama, monkeypatch):
    def run(version):
        monkeypatch.setattr("ollama.Client.create_blob", lambda *_: "sha256:7f40")  # the fake reads only JSON
        fake_ollama.routes = {"/api/tags": [{"models": []}], "/api/version": [{"version": version}]}
        fake_ollama.routes["/api/create"] = [{"status": "success"}]
        return fake_ollama

    return run


@pytest.mark.parametrize("version", ["0.34.1", "0.40.0-rc1", "1.0.0"])
def test_a_newer_server_is_said_to_need_gguf_before_anything_is_fetched_or_sent(
    ollama_of_version, web, tmp_path, version
):
    server = ollama_of_version(version)
    for file in ("config.json", "tokenizer_config.json", "model.safetensors"):
        (tmp_path / file).write_text("{}")
    for name in ("owner/model", str(tmp_path)):
        with pytest.raises(HousecallError, match=r"cannot convert safetensors.*GGUF"):
            provide(ModelSettings(name=name), DownloadSettings(huggingface=web.url), Console(quiet=True))
    assert web.requests == []
    assert "/api/create" not in dict(server.requests)


@pytest.mark.parametrize(("version", "quantised"), [("0.34.0", "q8_0"), ("0.34.1", None)])
def test_only_a_server_that_can_quantise_is_asked_to(ollama_of_version, provided, tmp_path, version, quantised):
    server, key = ollama_of_version(version), b"general.file_type"
    (file := tmp_path / "f16.gguf").write_bytes(b"GGUF" + struct.pack("<Q", len(key)) + key + struct.pack("<II", 4, 1))
    provided(file)
    assert dict(server.requests)["/api/create"].get("quantize") == quantised


def test_with_no_ollama_the_message_says_to_start_it(provided):
    with pytest.raises(HousecallError, match="ollama serve"):
        provided("qwen3:0.6b")


@pytest.mark.parametrize(
    ("files", "name", "message"),
    [
        ({}, "gone.gguf", "Cannot read"),
        ({"a.gguf": b"<html>"}, "a.gguf", "not a GGUF file"),
        ({"a.gguf": b"GGUF\x14" + bytes(7) + b"general.architecture\x08\0\0\0\x05"}, "a.gguf", "damaged"),
        ({"config.json": b"{}"}, "", "no model.safetensors"),
        ({"config.json": b"{", "model.safetensors": b""}, "", "damaged"),
    ],
)
def test_files_that_are_no_model_get_a_clear_message(fake_ollama, provided, tmp_path, files, name, message):
    fake_ollama.routes["/api/tags"] = [{"models": []}]
    for file, content in files.items():
        (tmp_path / file).write_bytes(content)
    with pytest.raises(HousecallError, match=message):
        provided(tmp_path / name)


def test_every_way_to_name_one_folder_finds_one_model(tmp_path, monkeypatch):
    (tmp_path / "tuned").mkdir()
    (tmp_path / "tuned" / "config.json").write_text("{}")
    beside_the_settings = ModelSettings.model_validate({"name": "tuned"}, context={"folder": tmp_path})
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    typed = [ModelSettings(name=name) for name in ("tuned", "./tuned/", " ~/tuned", str(tmp_path / "tuned"))]
    assert set(map(served_name, typed)) == {served_name(beside_the_settings)}
    assert served_name(ModelSettings(name="https://huggingface.co/owner/name/")) == "owner/name"


@pytest.mark.parametrize("name", ["", "qwen3 0.6b", "模型", "~nobody-at-all/model", "x" * 5000])
def test_a_name_that_can_be_nothing_is_refused(name):
    with pytest.raises(ValidationError):
        ModelSettings(name=name)
