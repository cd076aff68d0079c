"""How commands reach a running daemon: one line of JSON each way over a Unix socket."""

import json
import socket
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from housecall import paths
from housecall.errors import HousecallError

if TYPE_CHECKING:
    from housecall.settings.root import Settings

_ANSWER_WITHIN_S = 600
_LARGEST_ANSWER = 2**26


class DaemonInfo(NamedTuple):
    broker: list[object] | None  # host and port
    vocabulary: list[str]
    hub_url: str | None = None

    @property
    def is_demo(self) -> bool:
        return self.broker is None

    def is_for(self, settings: "Settings") -> bool:
        """Settings that name neither a broker nor a Home Assistant fit any daemon."""
        broker = settings.broker
        return (not broker or self.broker == [broker.host, broker.port]) and settings.hub_url in (None, self.hub_url)


def socket_path(name: str | None) -> Path:
    return paths.state_folder(name) / "socket"


def connect(path: Path) -> socket.socket | None:
    """None if no daemon listens."""
    if not path.is_socket():
        return None
    channel = socket.socket(socket.AF_UNIX)
    try:
        channel.connect(str(path))
    except OSError:
        channel.close()
        return None
    return channel


def ask_daemon(name: str | None, request: dict[str, Any]) -> dict[str, Any] | None:
    """None if no daemon listens."""
    if (channel := connect(socket_path(name))) is None:
        return None
    try:
        with channel:
            channel.settimeout(_ANSWER_WITHIN_S)
            channel.sendall(json.dumps(request).encode() + b"\n")
            line = channel.makefile("rb").readline()
    except OSError:
        line = b""
    return _response(line)


def running_daemon(name: str | None) -> DaemonInfo | None:
    told = ask_daemon(name, {"describe": True})
    return DaemonInfo(told["broker"], told["vocabulary"], told.get("hub")) if told else None


def ask_service(name: str | None, service: str, request: object = None) -> Any:
    """None if no daemon listens."""
    told = ask_daemon(name, {"service": service, "request": request})
    return told and told["response"]


def ask_stored_data(settings: "Settings", service: str, request: object) -> Any:
    """As `ask_service`, but what is meant for the demo never reaches the real home's daemon."""
    daemon = running_daemon(settings.name)
    return ask_service(settings.name, service, request) if daemon and (daemon.is_demo or not settings.demo) else None


async def relay_to_daemon(name: str | None, request: dict[str, Any]) -> dict[str, Any]:
    """For a command that stays, and may have several requests under way. Cancelling one withdraws it."""
    import asyncio  # which `housecall ask` is quicker without

    if (channel := connect(socket_path(name))) is None:
        raise HousecallError("The daemon is not running, so nothing was done. Start it with `housecall run`.")
    try:
        reader, writer = await asyncio.open_unix_connection(sock=channel, limit=_LARGEST_ANSWER)
        with closing(writer):
            writer.write(json.dumps(request).encode() + b"\n")
            async with asyncio.timeout(_ANSWER_WITHIN_S):
                line = await reader.readline()
    except OSError:
        line = b""
    return _response(line)


def _response(line: bytes) -> dict[str, Any]:
    try:
        response: dict[str, Any] = json.loads(line)
    except ValueError:
        raise HousecallError("The daemon stopped before it answered. Its log says why.") from None
    if "error" in response:
        raise HousecallError(response["error"])
    return response
