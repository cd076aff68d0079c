"""Opening a web page on this machine's desktop."""

import asyncio
import os
import subprocess
import sys
from urllib.parse import urlsplit

LONGEST_ADDRESS = 2048
_SECONDS_TO_FAIL = 1.0  # less than a daemon waits for a screen's answer

# In a process of its own: `webbrowser` waits for as long as some browsers are open, and shares our terminal with them.
_OPENER = "import sys, webbrowser; sys.exit(not webbrowser.open_new_tab(sys.argv[1]))"


def has_desktop() -> bool:
    return sys.platform in ("darwin", "win32") or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))


def is_web_address(url: str) -> bool:
    if len(url) > LONGEST_ADDRESS or not url.isprintable() or " " in url:
        return False
    try:
        parts = urlsplit(url)
    except ValueError:
        return False
    return parts.scheme in ("http", "https") and bool(parts.hostname)


async def open_page(url: str) -> bool:
    """Whether the user's browser took the address. One that is still running after a moment has taken it."""
    if not is_web_address(url):
        return False
    opener = await asyncio.to_thread(_start_opener, url)
    deadline = asyncio.get_running_loop().time() + _SECONDS_TO_FAIL
    # Polled, since asyncio would end a process of its own with the loop, and the page should stay.
    while opener.poll() is None and asyncio.get_running_loop().time() < deadline:  # noqa: ASYNC110
        await asyncio.sleep(0.02)
    return not opener.returncode


def _start_opener(url: str) -> subprocess.Popen[bytes]:
    # Without TERM, no text browser is chosen, which would open the page where nobody sees it.
    environment = {name: value for name, value in os.environ.items() if name not in ("TERM", "NOTIFY_SOCKET")}
    nowhere = subprocess.DEVNULL
    command = [sys.executable, "-I", "-S", "-c", _OPENER, url]
    return subprocess.Popen(
        command, env=environment, stdin=nowhere, stdout=nowhere, stderr=nowhere, start_new_session=True
    )
