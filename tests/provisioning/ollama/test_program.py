import io
import platform
import shutil
import subprocess
from pathlib import Path

import pytest

from housecall.errors import HousecallError
from housecall.provisioning.ollama import program as ollama_program
from housecall.provisioning.ollama.program import install_ollama, tarfile
from housecall.settings.downloads import OLLAMA_VERSION, DownloadSettings
from scripts.bootstrap import ollama as scripts_ollama

PROGRAM = {"bin/ollama": b"#!/bin/sh\necho running\n", "lib/ollama/libggml-cpu.so": b"cpu"}
RELEASE = "/ollama-linux-arm64.tar.zst"


def release(files):
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w:zst") as members:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            if isinstance(content, str):
                member.type, member.linkname = tarfile.SYMTYPE, content
                members.addfile(member)
            else:
                member.size, member.mode = len(content), 0o755
                members.addfile(member, io.BytesIO(content))
    return archive.getvalue()


@pytest.fixture
def folder(empty_cache, monkeypatch):
    """On a Raspberry Pi, with neither conda nor an NVIDIA driver."""
    monkeypatch.setattr(platform, "machine", lambda: "aarch64")
    monkeypatch.setattr(ollama_program.shutil, "which", lambda _: None)
    return empty_cache / "ollama"


def files_in(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if not path.is_dir()}


def test_the_release_is_fetched_resumed_and_unpacked_without_its_gpu_libraries(web, folder, empty_cache):
    links = {"lib/ollama/libggml.so": "libggml-cpu.so"}
    web.files[RELEASE] = release(PROGRAM | links | {"./lib/ollama/cuda_v12/libcublas.so": b"gpu"})
    web.cuts = [50]
    install_ollama(folder, DownloadSettings(ollama=web.url))
    assert subprocess.check_output([folder / "bin" / "ollama"]) == b"running\n"
    assert files_in(empty_cache) == {f"ollama/{name}" for name in PROGRAM | links}


def test_the_version_that_users_get_is_the_one_that_these_tests_run():
    assert scripts_ollama.VERSION == OLLAMA_VERSION
    assert DownloadSettings().ollama.endswith(f"/v{OLLAMA_VERSION}")
    assert scripts_ollama.is_the_tested_version(Path(shutil.which("ollama")))


def test_conda_is_asked_for_that_version_too(folder, tmp_path, monkeypatch):
    (conda := tmp_path / "conda").write_text(f'#!/bin/sh\necho "$@" > {tmp_path}/asked\n')
    conda.chmod(0o755)
    monkeypatch.setattr(ollama_program.shutil, "which", lambda _: str(conda))
    install_ollama(folder, DownloadSettings())
    assert f"ollama={OLLAMA_VERSION}=cpu*" in (tmp_path / "asked").read_text().split()


def test_a_local_copy_is_used_and_kept(folder, tmp_path):
    copy = tmp_path / "ollama.tar.zst"
    copy.write_bytes(release(PROGRAM))
    install_ollama(folder, DownloadSettings(ollama=str(copy)))
    assert files_in(folder) == set(PROGRAM)
    assert copy.exists()


@pytest.mark.parametrize(
    "archive",
    [
        release(PROGRAM)[:-20],
        b"<html>Not a release</html>",
        release({"README": b"no program"}),
        release(PROGRAM | {"../../escaped": b"!"}),
        release(PROGRAM | {"way-out": "../..", "way-out/escaped": b"!"}),
    ],
    ids=["cut off", "no archive", "no program", "a name that leaves", "a link that leaves"],
)
def test_a_bad_release_leaves_nothing_behind(web, folder, tmp_path, archive):
    web.files[RELEASE] = archive
    with pytest.raises(HousecallError, match=r"\[downloads\]"):
        install_ollama(folder, DownloadSettings(ollama=web.url))
    assert files_in(tmp_path) == set()


def test_a_32_bit_system_is_told_so(web, folder, monkeypatch):
    monkeypatch.setattr(platform, "machine", lambda: "armv7l")
    with pytest.raises(HousecallError, match="64-bit"):
        install_ollama(folder, DownloadSettings(ollama=web.url))
    assert web.requests == []
