"""One blocking connection to MPD."""

import os
import socket
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from mpd import CommandError, MPDClient

from housecall.music.library import TagName
from housecall.settings.music import PlayerSettings

MpdCommand = tuple[object, ...]  # its name, then its arguments
ANSWER_S = 3


class MpdConnection:
    """Its methods raise `OSError` or `mpd.MPDError`."""

    def __init__(self, settings: PlayerSettings, timeout: float = ANSWER_S) -> None:
        self._client = MPDClient()
        self._client.timeout = ANSWER_S
        self._client.connect(*settings.endpoint)
        self._socket = socket.socket(fileno=os.dup(self._client.fileno()))
        try:
            if settings.password:
                self.run("password", settings.password.get_secret_value())
        except BaseException:
            self.close()
            raise
        self.wait_at_most(timeout)

    def wait_at_most(self, seconds: float) -> None:
        self._client.timeout = seconds

    def run(self, name: object, *arguments: object) -> Any:
        _check(arguments)
        return getattr(self._client, str(name))(*arguments)

    def run_all(self, commands: Sequence[MpdCommand]) -> None:
        """No other client comes between them. MPD stops at the first that fails."""
        for command in commands:
            _check(command)
        self._client.command_list_ok_begin()
        for command in commands:
            self.run(*command)
        self._client.command_list_end()

    def tags(self, field: TagName, by: tuple[TagName, str] | None = None) -> list[str]:
        """A filter is a tag and a value, since Mopidy knows no expressions."""
        self._client.iterate = True  # a table for each of 100,000 titles at once would take much memory
        try:
            if field == "playlist":
                entries = self.run("listplaylists")
            else:
                entries = self.run("list", field, *(("title", "") if field == "file" else by or ()))
            return [value for entry in entries if (value := entry.get(field))]
        except CommandError:  # it is set up without playlists, or without this tag
            return []
        finally:
            self._client.iterate = False

    def interrupt(self) -> None:
        """From any thread. Whatever waits for an answer fails at once."""
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        self._socket.close()
        with suppress(OSError):
            self._client.disconnect()


def _check(arguments: Sequence[object]) -> None:
    if any("\n" in str(argument) for argument in arguments):
        raise ValueError("a line break would begin another command")
