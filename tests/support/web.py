"""A web server on loopback: a download mirror, a Hugging Face hub, or a page for a browser."""

import hashlib
import io
import json
import os
import re
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

import pytest
from platformdirs import user_cache_path

REVISION = "0123456789abcdef0123456789abcdef01234567"


class WebServer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files = {}
        self.requests = []  # (path, headers)
        self.cuts = []  # how many bytes each of the next answers brings before it breaks off
        self.honours_ranges = True
        self.flowing = threading.Event()  # while it is clear, every answer stalls
        self.flowing.set()

    @property
    def paths(self):
        return [path for path, _ in self.requests]

    def add_repository(self, name, files, branch=""):
        listing = [
            {"type": "file", "path": path, "size": len(content), "oid": "0" * 40}
            | {"lfs": {"oid": hashlib.sha256(content).hexdigest(), "size": len(content), "pointerSize": 130}}
            for path, content in files.items()
        ]
        self.files[f"/api/models/{name}"] = json.dumps({"id": name, "sha": REVISION}).encode()
        self.files[f"/api/models/{name}/tree/{REVISION}/{branch}".rstrip("/")] = json.dumps(listing).encode()
        self.files |= {f"/{name}/resolve/{REVISION}/{path}": content for path, content in files.items()}

    def handle_error(self, request, client_address):
        """Clients are ended in mid-download on purpose."""


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        path = unquote(urlsplit(self.path).path)
        self.server.requests.append((path, self.headers))
        self.server.flowing.wait()
        if (content := self.server.files.get(path)) is None:
            return self.send_error(404)
        tag = f'"{hashlib.sha256(content).hexdigest()}"'
        asked = re.fullmatch(r"bytes=(\d+)-", self.headers.get("Range", ""))
        resumes = asked and self.server.honours_ranges and self.headers.get("If-Range", tag) == tag
        start = int(asked[1]) if resumes else 0
        if resumes and start >= len(content):
            return self.send_error(416)
        self.send_response(206 if resumes else 200)
        if resumes:
            self.send_header("Content-Range", f"bytes {start}-{len(content) - 1}/{len(content)}")
        self.send_header("ETag", tag)
        self.send_header("Content-Length", str(len(content) - start))
        self.end_headers()
        return self.wfile.write(content[start:][: self.server.cuts.pop(0) if self.server.cuts else None])

    def log_message(self, *_):
        pass


def zipped(files):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as members:
        for name, content in files.items():
            members.writestr(name, content)
    return archive.getvalue()


@pytest.fixture
def web():
    with WebServer() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.flowing.set()
        server.shutdown()


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    """Housecall's cache folder, with no model in it."""
    import huggingface_hub.constants  # noqa: F401  (it reads the environment once, and must see the real one)

    monkeypatch.setenv("PIP_CACHE_DIR", os.environ.get("PIP_CACHE_DIR") or str(user_cache_path("pip")))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "cache" / "housecall"


class NotingBrowser:
    """A program in place of the user's browser, which notes each address that it is given."""

    def __init__(self, folder):
        self.program, self._notes, self._held = folder / "browser", folder / "pages", folder / "held"
        self._notes.touch()
        self.program.write_text(
            f"#!/bin/sh\nprintf '%s\\n' \"$*\" >> '{self._notes}'\nwhile [ -e '{self._held}' ]; do sleep 0.1; done\n"
        )
        self.program.chmod(0o755)

    def pages(self):
        return self._notes.read_text().splitlines()

    def hold(self):
        """From now on it stays open."""
        self._held.touch()

    def close(self):
        self._held.unlink(missing_ok=True)


@pytest.fixture
def noting_browser(tmp_path, monkeypatch, own_surroundings):
    browser = NotingBrowser(tmp_path)
    monkeypatch.setenv("BROWSER", str(browser.program))
    yield browser
    browser.close()
