import pytest

from housecall.errors import HousecallError
from housecall.store.volume import VolumeStore


def test_it_starts_at_full_and_keeps_what_was_saved(tmp_path):
    path = tmp_path / "new" / "volume.json"
    assert VolumeStore(path).percent == 100
    VolumeStore(path).save(40)
    assert VolumeStore(path).percent == 40


def test_version_1_opens(tmp_path):
    path = tmp_path / "volume.json"
    path.write_text('{"version": 1, "percent": 30}\r\n')
    assert VolumeStore(path).percent == 30


@pytest.mark.parametrize("content", ['{"version": 2, "percent": 30}', '{"version": 1, "percent": 0}', '{"vers', ""])
def test_a_file_that_cannot_be_read_is_never_overwritten(tmp_path, content):
    path = tmp_path / "volume.json"
    path.write_text(content)
    store = VolumeStore(path)
    assert store.percent == 100
    with pytest.raises(HousecallError, match="Move it away"):
        store.save(50)
    assert path.read_text() == content
