"""Fetching one file: with a progress bar, resuming, and in its place only once it is whole."""

import hashlib
import os
import shutil
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import urlsplit

import httpx
from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress, TextColumn, TimeRemainingColumn, TransferSpeedColumn

from housecall.errors import HousecallError

PATIENCE_SECONDS = 20.0
_SPARE_BYTES = 50_000_000  # a full SD card breaks more than the download


def is_address(source: str) -> bool:
    return source.startswith(("http://", "https://"))


def host_of(url: str) -> str:
    """For messages, which must not show a mirror's password."""
    return urlsplit(url).netloc.rpartition("@")[2]


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def download(
    url: str,
    target: Path,
    *,
    sha256: str | None = None,
    headers: Mapping[str, str] | None = None,
    patience: float = PATIENCE_SECONDS,
) -> None:
    """What has arrived is kept beside `target`, so that a later call goes on from there."""
    part = _Part(target)
    timeout = httpx.Timeout(patience, connect=min(patience, 10))
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with httpx.Client(headers=headers, timeout=timeout, follow_redirects=True) as client:
            _persist(client, url, part)
        if sha256 and sha256_of(part.path) != sha256:
            part.discard()
            raise HousecallError(f"{target.name} arrived damaged from {host_of(url)}: its checksum is wrong.")
        part.finish()
    except httpx.HTTPStatusError as error:
        raise HousecallError(f"{host_of(url)} answered {error.response.status_code} for {target.name}.") from error
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        cause = str(error).rstrip(".") or type(error).__name__
        raise HousecallError(f"{target.name} could not be fetched from {host_of(url)}: {cause}.") from error
    except OSError as error:
        raise HousecallError(f"{target} could not be written: {error.strerror}.") from error


class _Part:
    """The beginning of a file, and the server's name for the version that it belongs to."""

    def __init__(self, target: Path) -> None:
        self.target = target
        self.path = target.with_name(f".{target.name}.part")
        self._version = target.with_name(f".{target.name}.version")

    @property
    def size(self) -> int:
        return self.path.stat().st_size if self.path.exists() else 0

    def request_for_the_rest(self) -> dict[str, str]:
        if not self.size:
            return {}
        version = self._version.read_text() if self._version.exists() else ""
        return {"Range": f"bytes={self.size}-"} | ({"If-Range": version} if version else {})

    def begin(self, headers: httpx.Headers) -> None:
        self.discard()
        tag = headers.get("ETag", "")
        self._version.write_text(tag if tag.startswith('"') else headers.get("Last-Modified", ""))  # never a weak tag

    def finish(self) -> None:
        with self.path.open("ab") as file:
            os.fsync(file.fileno())  # or a power cut could leave a hollow file under the finished name
        self.path.replace(self.target)
        self.discard()

    def discard(self) -> None:
        self.path.unlink(missing_ok=True)
        self._version.unlink(missing_ok=True)


def _persist(client: httpx.Client, url: str, part: _Part) -> None:
    """Tries again for as long as each try gets further than the last."""
    while True:
        reached = part.size
        try:
            return _transfer(client, url, part)
        except httpx.TransportError:
            if part.size <= reached:
                raise


def _transfer(client: httpx.Client, url: str, part: _Part) -> None:
    asked = part.request_for_the_rest()
    with client.stream("GET", url, headers=asked | {"Accept-Encoding": "identity"}) as response:
        if asked and response.status_code == httpx.codes.REQUESTED_RANGE_NOT_SATISFIABLE:
            part.discard()
            return _transfer(client, url, part)
        response.raise_for_status()
        if response.status_code != httpx.codes.PARTIAL_CONTENT:
            part.begin(response.headers)
        to_come = int(response.headers.get("Content-Length", 0))
        if to_come + _SPARE_BYTES > shutil.disk_usage(part.path.parent).free:
            raise HousecallError(f"There is no room in {part.path.parent} for {to_come / 1e6:.0f} MB more.")
        with part.path.open("ab") as file, _progress_bar() as bar:
            task = bar.add_task(part.target.name, completed=part.size, total=part.size + to_come if to_come else None)
            for chunk in response.iter_bytes():
                file.write(chunk)
                bar.advance(task, len(chunk))
    return None


def _progress_bar() -> Progress:
    name = TextColumn("  {task.description}", markup=False)
    columns = name, BarColumn(), DownloadColumn(), TransferSpeedColumn(), TimeRemainingColumn()
    return Progress(*columns, console=Console())
