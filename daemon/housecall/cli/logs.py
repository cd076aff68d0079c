"""The log's form: with a clock for a terminal, and with priorities for the journal, which has its own clock."""

import logging
import os
import sys
from contextlib import suppress
from typing import TextIO

from housecall.frontends.printing import escaped

_PRIORITIES = {logging.CRITICAL: 2, logging.ERROR: 3, logging.WARNING: 4, logging.INFO: 6}


def start() -> None:
    handler = logging.StreamHandler(_own_stderr())
    handler.setFormatter(_Escaping("%(asctime)s %(levelname)s %(message)s", "%H:%M:%S"))
    if _goes_to_the_journal():
        handler.setFormatter(_ForTheJournal())
        sys.excepthook = lambda *error: logging.critical("Housecall has crashed", exc_info=error)
    logging.basicConfig(handlers=[handler])


def _own_stderr() -> TextIO | None:
    """PortAudio points descriptor 2 elsewhere whenever it looks for devices, which would lose what is logged then."""
    if sys.stderr is not sys.__stderr__ or sys.stderr is None:
        return None
    return os.fdopen(os.dup(2), "w", encoding=sys.stderr.encoding, errors="backslashreplace")


def print_fatal(message: str) -> None:
    message = escaped(message)
    print(_at_level(logging.ERROR, message) if _goes_to_the_journal() else message, file=sys.stderr)


class _Escaping(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return escaped(super().format(record))


class _ForTheJournal(_Escaping):
    def format(self, record: logging.LogRecord) -> str:
        return _at_level(record.levelno, super().format(record))


def _at_level(level: int, text: str) -> str:
    """The journal takes each line as an entry of its own."""
    priority = next((priority for least, priority in _PRIORITIES.items() if level >= least), 7)
    return "\n".join(f"<{priority}>{line}" for line in text.splitlines())


def _goes_to_the_journal() -> bool:
    """The variable alone does not tell: a terminal on a desktop inherits it."""
    with suppress(OSError):
        stream = os.fstat(2)
        return os.environ.get("JOURNAL_STREAM") == f"{stream.st_dev}:{stream.st_ino}"
    return False
