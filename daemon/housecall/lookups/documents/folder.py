"""The files of the documents folder, and their passages."""

import asyncio
import json
import os
import signal
import sys
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from housecall.languages.language import Phrase, phrase
from housecall.lookups.documents.extraction import LONGEST_TEXT
from housecall.lookups.documents.index import Row

MOST_FILES = 1000
_MOST_ENTRIES = 20_000  # of any kind, in case the folder is a whole home directory
_LARGEST_FILE_MB = 50
_LONGEST_READING_S = 300
_SUFFIXES = (".txt", ".md", ".markdown", ".pdf")


class DocumentSkipped(Exception):
    """Holds the cause, for `explained`."""


def explained(cause: str) -> Phrase:
    """Why a file was skipped."""
    limits = {"megabytes": _LARGEST_FILE_MB, "seconds": _LONGEST_READING_S, "characters": LONGEST_TEXT}
    return phrase(f"documents_unreadable.{cause}", **limits)


def stamps(folder: Path) -> dict[str, str]:
    """For each file, something that changes whenever reading it again is worthwhile. Blocks, and raises `OSError`."""
    next(folder.iterdir(), None)  # a folder that is away must not pass for an empty one
    found: dict[str, str] = {}
    entries, reads_pdf = 0, find_spec("pypdf") is not None
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for path in (Path(parent, name) for name in sorted(files) if not name.startswith(".")):
            with suppress(OSError):
                if path.suffix.lower() in _SUFFIXES and path.is_file():
                    status, name = path.stat(), os.fsencode(path.relative_to(folder)).decode(errors="replace")
                    found[name] = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {reads_pdf}"
        entries += len(folders) + len(files)
        if entries > _MOST_ENTRIES or len(found) > MOST_FILES:
            raise OSError(f"it holds more than {MOST_FILES:,} documents or {_MOST_ENTRIES:,} files")
    return found


async def read(path: Path, stamp: str) -> list[Row]:
    """Raises `DocumentSkipped`."""
    if int(stamp.split()[0]) > _LARGEST_FILE_MB << 20:
        raise DocumentSkipped("too_large")
    command = (sys.executable, "-P", "-m", "housecall.lookups.documents.extraction", path)
    pipe, nowhere = asyncio.subprocess.PIPE, asyncio.subprocess.DEVNULL
    # In its own session, or Ctrl-C would end it first and the file would be taken for a bad one.
    process = await asyncio.create_subprocess_exec(
        *command, stdin=nowhere, stdout=pipe, stderr=nowhere, start_new_session=True
    )
    try:
        async with asyncio.timeout(_LONGEST_READING_S):
            output, _ = await process.communicate()
    except TimeoutError:
        raise DocumentSkipped("too_slow") from None
    finally:
        if process.returncode is None:
            with suppress(ProcessLookupError):
                process.kill()
            await process.wait()
    if process.returncode == -signal.SIGTERM:  # the service is being stopped: the file is not at fault
        raise InterruptedError(f"reading {path.name} was stopped")
    if process.returncode:
        raise DocumentSkipped("failed")
    if "fault" in (result := json.loads(output)):
        raise DocumentSkipped(result["fault"])
    return [(page, heading, text, terms) for page, heading, text, terms in result["passages"]]
