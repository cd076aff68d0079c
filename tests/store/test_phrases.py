import pytest

from housecall.errors import HousecallError
from housecall.store.phrases import Learned, PhraseStore

VERSION_1 = (
    '{"version": 1, "phrases": [{"text": "亮堂点", "calls": [{"name": "adjust_brightness", "arguments": {"by": 20}}]}]}'
)


def test_version_1_opens_whole_and_is_written_back_whole(tmp_path):
    path = tmp_path / "phrases.json"
    path.write_text(VERSION_1, encoding="utf-8")
    store = PhraseStore(path)
    store.save([*store.phrases, Learned(text="more", calls=[])])
    first, second = PhraseStore(path).phrases
    assert (first.text, first.calls[0].name, first.calls[0].arguments) == ("亮堂点", "adjust_brightness", {"by": 20})
    assert second.text == "more"


@pytest.mark.parametrize("content", [VERSION_1.replace(": 1", ": 2"), VERSION_1[:40], ""])
def test_a_file_that_cannot_be_read_is_never_overwritten(tmp_path, content):
    path = tmp_path / "phrases.json"
    path.write_text(content, encoding="utf-8")
    with pytest.raises(HousecallError, match="Move it away"):
        PhraseStore(path).save([])
    assert path.read_text(encoding="utf-8") == content
