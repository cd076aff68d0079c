import pytest

from housecall.settings.secrets import read_secret


@pytest.fixture
def credentials(tmp_path, monkeypatch):
    folder = tmp_path / "credentials"
    folder.mkdir()
    monkeypatch.setenv("CREDENTIALS_DIRECTORY", str(folder))
    monkeypatch.delenv("SOME_KEY", raising=False)
    return folder


def test_the_environment_comes_before_a_credential(credentials, monkeypatch):
    (credentials / "SOME_KEY").write_text("stored")
    monkeypatch.setenv("SOME_KEY", " exported\n")
    assert read_secret("SOME_KEY") == "exported"
    monkeypatch.setenv("SOME_KEY", " ")
    assert read_secret("SOME_KEY") == "stored"


@pytest.mark.parametrize(
    ("saved", "secret"), [(b"k\n", "k"), (b"\xef\xbb\xbfk\r\n", "k"), (b"\n", None), (b"\xff\xfe", None)]
)
def test_a_credential_as_editors_save_it(credentials, saved, secret):
    (credentials / "SOME_KEY").write_bytes(saved)
    assert read_secret("SOME_KEY") == secret


def test_nothing_is_read_from_outside_the_credentials(credentials):
    (credentials.parent / "other").write_text("private")
    for name in ("SOME_KEY", "../other", str(credentials.parent / "other"), "", ".."):
        assert read_secret(name) is None
