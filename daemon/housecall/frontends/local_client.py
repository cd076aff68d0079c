"""How commands reach a running daemon: one line of JSON each way over a Unix socket."""

import json
import socket
from pathlib import Path
from typing import Any

from housecall import paths
from housecall.errors import HousecallError

_ANSWER_WITHIN_S = 600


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
            response: dict[str, Any] = json.loads(channel.makefile("rb").readline())
    except (OSError, ValueError):
        raise HousecallError("The daemon stopped before it answered. Its log says why.") from None
    if "error" in response:
        raise HousecallError(response["error"])
    return response
