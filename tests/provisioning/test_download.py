import hashlib
import random
import shutil

import pytest

from housecall.errors import HousecallError
from housecall.provisioning.download import download
from tests.support.processes import free_port

CONTENT = random.Random(1).randbytes(300_000)


@pytest.fixture
def target(web, tmp_path):
    web.files["/model"] = CONTENT
    return tmp_path / "models" / "model"


def break_off(web, target, after=100_000):
    web.cuts = [after, 0]
    with pytest.raises(HousecallError, match="could not be fetched"):
        download(f"{web.url}/model", target)
    assert not target.exists()


def test_a_file_arrives_whole_with_a_progress_bar_and_nothing_beside_it(web, target, capsys):
    download(f"{web.url}/model", target, sha256=hashlib.sha256(CONTENT).hexdigest())
    assert target.read_bytes() == CONTENT
    assert list(target.parent.iterdir()) == [target]
    assert "300.0/300.0 kB" in capsys.readouterr().out


def test_a_connection_that_keeps_breaking_is_resumed_while_it_makes_progress(web, target):
    web.cuts = [100_000, 50_000]
    download(f"{web.url}/model", target)
    assert target.read_bytes() == CONTENT
    assert [headers["Range"] for _, headers in web.requests] == [None, "bytes=100000-", "bytes=150000-"]


def test_a_later_run_goes_on_where_the_last_stopped(web, target):
    break_off(web, target)
    download(f"{web.url}/model", target)
    assert target.read_bytes() == CONTENT
    assert web.requests[-1][1]["Range"] == "bytes=100000-"


def test_a_server_that_cannot_resume_starts_afresh(web, target):
    break_off(web, target)
    web.honours_ranges = False
    download(f"{web.url}/model", target)
    assert target.read_bytes() == CONTENT


def test_two_versions_of_a_file_are_never_joined(web, target):
    break_off(web, target)
    web.files["/model"] = CONTENT[::-1]
    download(f"{web.url}/model", target)
    assert target.read_bytes() == CONTENT[::-1]


def test_a_beginning_that_is_too_long_is_dropped(web, target):
    break_off(web, target)
    next(target.parent.glob("*.part")).write_bytes(CONTENT * 2)
    download(f"{web.url}/model", target)
    assert target.read_bytes() == CONTENT


def test_a_wrong_checksum_leaves_nothing(web, target):
    with pytest.raises(HousecallError, match="checksum"):
        download(f"{web.url}/model", target, sha256="0" * 64)
    assert list(target.parent.iterdir()) == []


def test_a_stalled_server_is_given_up(web, target):
    web.flowing.clear()
    with pytest.raises(HousecallError, match="timed out"):
        download(f"{web.url}/model", target, patience=0.2)


def test_a_full_disk_is_named_before_it_is_filled(web, target, monkeypatch):
    usage = shutil.disk_usage("/")._replace(free=1000)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    with pytest.raises(HousecallError, match="no room"):
        download(f"{web.url}/model", target)


def test_a_failure_names_the_mirror_but_not_its_password(web, target):
    for port, cause in ((web.server_port, "404"), (free_port(), "refused")):
        with pytest.raises(HousecallError, match=cause) as raised:
            download(f"http://me:hunter2@127.0.0.1:{port}/absent", target)
        assert f"127.0.0.1:{port}" in str(raised.value)
        assert "hunter2" not in str(raised.value)
