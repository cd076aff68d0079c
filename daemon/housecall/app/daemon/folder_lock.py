"""One daemon for each state folder. A second would be left without schedules, history and socket."""

import logging
from pathlib import Path

from filelock import FileLock, Timeout

from housecall import paths
from housecall.errors import HousecallError

log = logging.getLogger(__name__)

_OTHER_ENDS_WITHIN_S = 2


class StateFolderLock:
    """It lasts across reloads, or a daemon that systemd keeps restarting would slip in during one."""

    def __init__(self) -> None:
        self._folder: Path | None = None
        self._lock: FileLock | None = None

    def take(self, folder: Path) -> None:
        """In place of the folder that it has. Raises `HousecallError`, and keeps that one, if another daemon runs."""
        if folder == self._folder:
            return
        lock = FileLock(folder / "daemon.lock", timeout=_OTHER_ENDS_WITHIN_S, mode=0o600)
        try:
            paths.make_private(folder)
            lock.acquire()
            for file in folder.iterdir():  # as an earlier release, or a restored backup, left them
                if not file.is_symlink():
                    paths.close_to_others(file)
        except Timeout:
            raise HousecallError(
                f"Another Housecall is running with {folder}. Stop it first, or give each a `name` in its settings."
            ) from None
        except OSError as error:  # health tells that nothing can be stored, and devices can still be worked
            log.debug("%s cannot be locked: %s", folder, error)
        self.release()
        self._folder, self._lock = folder, lock

    def release(self) -> None:
        if self._lock:
            self._lock.release()
        self._folder = self._lock = None
