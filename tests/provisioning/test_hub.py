import json

import pytest
from pydantic import ValidationError

from housecall.errors import HousecallError
from housecall.provisioning.hub import discard_repository, fetch_repository
from housecall.settings.downloads import DownloadSettings
from tests.support.processes import free_port
from tests.support.web import REVISION

FILES = {"config.json": b"{}", "model.safetensors": b"weights" * 1000, "pytorch_model.bin": b"unwanted"}
WANTED = ["*.json", "model.safetensors"]
pytestmark = pytest.mark.usefixtures("empty_cache")


@pytest.fixture
def mirror(web):
    web.add_repository("owner/model", FILES)
    return DownloadSettings(huggingface=web.url)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_only_the_matching_files_are_fetched_and_only_once(web, mirror):
    fetch_repository("owner/model", WANTED, mirror)
    folder = fetch_repository("owner/model", WANTED, mirror)
    assert contents(folder) == {"config.json": b"{}", "model.safetensors": FILES["model.safetensors"]}
    assert len([path for path in web.paths if "/resolve/" in path]) == 2
    discard_repository("owner/model")
    assert not folder.exists()


def test_hf_endpoint_names_a_mirror_and_the_setting_overrides_it(web, mirror, monkeypatch):
    monkeypatch.setenv("HF_ENDPOINT", f"{web.url}/")
    assert (fetch_repository("owner/model", WANTED, DownloadSettings()) / "config.json").exists()
    assert DownloadSettings(huggingface=" HTTPS://mirror.example/ ").huggingface == "https://mirror.example"


def test_a_mirror_never_sees_the_users_token(web, mirror, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "hf_private")
    fetch_repository("owner/model", WANTED, mirror)
    assert {headers["Authorization"] for _, headers in web.requests} == {None}


def test_the_hub_itself_gets_the_token_for_each_file(web, mirror, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "hf_private")
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_DISABLE_IMPLICIT_TOKEN", False)
    monkeypatch.setattr("housecall.provisioning.hub._HUB", web.url)
    fetch_repository("owner/model", WANTED, mirror)
    assert {headers["Authorization"] for path, headers in web.requests if "/resolve/" in path} == {"Bearer hf_private"}


def test_a_folder_serves_as_a_mirror_and_is_never_discarded(tmp_path):
    folder = tmp_path / "stick" / "owner" / "model"
    folder.mkdir(parents=True)
    local = DownloadSettings.model_validate({"huggingface": "stick"}, context={"folder": tmp_path})
    with pytest.raises(HousecallError, match="Copy the repository's files there"):
        fetch_repository("owner/model", WANTED, local)
    (folder / "config.json").write_text("{}")
    assert fetch_repository("owner/model", WANTED, local) == folder
    discard_repository("owner/model")
    assert contents(folder) == {"config.json": b"{}"}


def test_a_file_that_differs_from_its_listing_is_not_kept(web, mirror, empty_cache):
    web.files[f"/owner/model/resolve/{REVISION}/model.safetensors"] = b"<html>Please log in to the Wi-Fi</html>"
    with pytest.raises(HousecallError, match="damaged"):
        fetch_repository("owner/model", WANTED, mirror)
    assert not list(empty_cache.rglob("*safetensors*"))


def test_a_listing_cannot_place_files_outside_the_cache(web, mirror, tmp_path):
    web.add_repository("owner/model", {"../../../../../escaped.json": b"{}"})
    with pytest.raises(HousecallError, match="outside"):
        fetch_repository("owner/model", WANTED, mirror)
    assert not list(tmp_path.rglob("escaped.json"))


def test_each_failure_says_what_to_do(mirror):
    with pytest.raises(HousecallError, match=r"owner/other.*404"):
        fetch_repository("owner/other", WANTED, mirror)
    with pytest.raises(HousecallError, match="no file like"):
        fetch_repository("owner/model", ["*.gguf"], mirror)
    with pytest.raises(HousecallError, match="HF_ENDPOINT"):
        fetch_repository("owner/model", WANTED, DownloadSettings(huggingface=f"http://127.0.0.1:{free_port()}"))


@pytest.mark.parametrize("source", ["", "ftp://mirror.example", "https://"])
def test_a_source_is_a_web_address_or_a_path(source):
    with pytest.raises(ValidationError, match="http://"):
        DownloadSettings(vosk=source)


def test_a_gated_repository_is_not_blamed_on_the_network(web, mirror):
    web.files["/api/models/owner/model"] = json.dumps({"id": "owner/model", "sha": REVISION, "gated": "auto"}).encode()
    del web.files[f"/owner/model/resolve/{REVISION}/config.json"]
    with pytest.raises(HousecallError, match=r"gated.*HF_TOKEN"):
        fetch_repository("owner/model", WANTED, mirror)
