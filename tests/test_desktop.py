import pytest
from hypothesis import given
from hypothesis import strategies as st

from housecall.desktop import has_desktop, is_web_address, open_page
from tests.support.processes import wait_until

NOT_WEB_ADDRESSES = [
    "",
    "file:///etc/hostname",
    "javascript:alert(1)",
    "data:text/html,hello",
    "ftp://example.org/",
    "--incognito",
    "example.org",
    "http://",
    "http:example.org",
    "http://[::1",
    " http://example.org/",
    "http://example.org/ --incognito",
    "http://example.org/\nsecond",
    "http://example.org/" + "a" * 3000,
]


def test_a_desktop_is_known_by_its_display(monkeypatch):
    assert not has_desktop()
    monkeypatch.setenv("WAYLAND_DISPLAY", "wayland-0")
    assert has_desktop()


@pytest.mark.parametrize("url", ["http://pi.local:8123", "HTTPS://example.org/a?b=c#d", "https://例子.example/天气"])
def test_web_addresses_are_taken(url):
    assert is_web_address(url)


@given(st.text() | st.text().map("http://".__add__))
def test_no_text_breaks_the_check_and_what_passes_is_one_plain_word(text):
    assert not is_web_address(text) or (text.lower().startswith(("http://", "https://")) and text.split() == [text])


async def test_only_a_web_address_reaches_the_browser_and_as_it_stands(noting_browser):
    for url in NOT_WEB_ADDRESSES:
        assert not await open_page(url), url
    url = "http://example.org/?a=$(true);b='c'&d=%s`e`"
    assert await open_page(url)
    assert wait_until(noting_browser.pages) == [url]


async def test_a_browser_that_stays_open_is_not_waited_for(noting_browser):
    noting_browser.hold()
    assert await open_page("http://example.org/")
    assert wait_until(noting_browser.pages) == ["http://example.org/"]


async def test_a_machine_without_a_browser_opens_nothing(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr("housecall.desktop._SECONDS_TO_FAIL", 60)
    assert not await open_page("http://example.org/")
