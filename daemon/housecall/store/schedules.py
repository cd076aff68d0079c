"""Timers, alarms, reminders and commands for later, in SQLite. Every method blocks, so call them on a thread."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from pydantic import BaseModel, ConfigDict

from housecall.calls.when import When
from housecall.errors import HousecallError
from housecall.paths import close_to_others

if TYPE_CHECKING:
    from sqlite3 import Connection

VERSION = 1
_OTHER_ENDS_WITHIN_S = 2
EntryKind = Literal["timer", "alarm", "reminder", "command", "alert"]  # an alert only rings, and is never stored
_TABLES = (
    "CREATE TABLE entries (id INTEGER PRIMARY KEY, json TEXT NOT NULL)",
    "CREATE TABLE notices (id INTEGER PRIMARY KEY, text TEXT NOT NULL)",
    f"PRAGMA user_version = {VERSION}",
)
_MARK = re.compile(rf"over-v{VERSION}-(\d+)-(\d+\.\d+)")  # the suffix, with an entry's id and time


class _Stored(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Step(_Stored):
    name: str
    arguments: dict[str, Any]
    devices: dict[str, str] = {}  # names by id
    confirmed: bool = False
    end: str | None = None  # a `When`


class Entry(_Stored):
    id: int
    kind: EntryKind
    label: str  # a timer's or alarm's name, a reminder's text, or what a command does
    labels: dict[str, str] = {}  # a command's, by language
    rule: str  # a `When`
    due: float  # seconds since the epoch
    area: str | None = None
    said: str = ""
    steps: tuple[Step, ...] = ()
    ends: str | None = None  # the function whose while it ends
    paused_with: float | None = None  # seconds left
    last: float = 0  # the latest time that ran or was skipped, if it repeats
    boot: str | None = None  # set for a span of time, which must not change when the clock does
    booted_at: float = 0  # by the clock as it was when `due` was set

    @cached_property
    def when(self) -> When:
        return When.parse(self.rule)

    def seconds_left(self, now: float) -> float:
        return self.due - now if self.paused_with is None else self.paused_with

    def but(self, **changes: object) -> "Entry":
        return Entry.model_validate({name: getattr(self, name) for name in Entry.model_fields} | changes)


class ScheduleStore:
    """A file that cannot be read, such as a later release's, is left as it is. All faults are `HousecallError`."""

    def __init__(self, path: Path) -> None:
        self.path = path

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Two daemons with one store would each run everything."""
        from filelock import FileLock, Timeout

        lock = FileLock(self.path.with_suffix(".lock"), timeout=_OTHER_ENDS_WITHIN_S)
        try:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            lock.acquire()
        except Timeout:
            raise HousecallError(f"Another daemon keeps {self.path}. Give each a `name`.") from None
        except OSError as error:
            raise HousecallError(f"Could not open {error.filename or self.path}: {error.strerror}.") from None
        try:
            yield
        finally:
            lock.release()

    def load(self) -> tuple[list[Entry], dict[int, str]]:
        """The entries, and what has yet to be told about those that were missed."""
        if not self.path.exists():
            return [], {}
        with self._opened(f"{self.path} is unreadable, damaged or from a later release ({{}}). Move it away.") as db:
            db.execute("BEGIN")
            if not _has_tables(db):
                return [], {}
            entries = [Entry.model_validate_json(row) for (row,) in db.execute("SELECT json FROM entries")]
            return [entry for entry in entries if entry.when], dict(db.execute("SELECT id, text FROM notices"))

    def save(self, entries: Mapping[int, Entry | None], notices: Mapping[int, str | None]) -> None:
        """All or nothing, and on the disk when it returns. None deletes."""
        rows = {key: entry and entry.model_dump_json(exclude_defaults=True) for key, entry in entries.items()}
        with self._opened(f"Could not write {self.path}: {{}}.") as db, db:
            db.execute("BEGIN IMMEDIATE")  # or two openers could each find it empty
            for statement in () if _has_tables(db) else _TABLES:
                db.execute(statement)
            for table, values in (("entries", rows), ("notices", notices)):
                db.executemany(f"DELETE FROM {table} WHERE id = ?", ((key,) for key in values))
                db.executemany(f"INSERT INTO {table} VALUES (?, ?)", (row for row in values.items() if row[1]))
        for mark in self._marks():
            with suppress(OSError):
                mark.unlink()

    def mark_as_over(self, entries: Iterable[Entry]) -> None:
        """Until the next save, which must include it. An empty file's name can be written even to a full disk."""
        try:
            earlier = {key: mark for mark, (key, _) in self._marks().items()}
            for entry in entries:
                mark = self.path.with_name(f"{self.path.name}.over-v{VERSION}-{entry.id}-{entry.due:.3f}")
                earlier[entry.id].rename(mark) if entry.id in earlier else mark.touch(0o600)
        except OSError as error:
            raise HousecallError(f"Could not write to {self.path.parent}: {error.strerror}.") from None

    def marked_as_over(self) -> dict[int, float]:
        """The time that is over, by the entry's id."""
        return dict(self._marks().values())

    def _marks(self) -> dict[Path, tuple[int, float]]:
        paths = self.path.parent.glob(f"{self.path.name}.over-*")
        found = ((path, _MARK.fullmatch(path.name.removeprefix(f"{self.path.name}."))) for path in paths)
        return {path: (int(match[1]), float(match[2])) for path, match in found if match}

    def _make_private(self) -> None:
        """SQLite gives the files that it makes beside the database the database's mode."""
        with suppress(FileExistsError):
            self.path.touch(0o600, exist_ok=False)
        for ending in ("", "-journal", "-wal", "-shm"):
            close_to_others(self.path.with_name(self.path.name + ending))

    @contextmanager
    def _opened(self, fault: str) -> Iterator["Connection"]:
        import sqlite3

        try:
            self._make_private()
            with closing(sqlite3.connect(self.path)) as db:
                yield db
        except (sqlite3.Error, ValueError, OSError) as error:
            before, _, after = fault.rpartition("{}")
            raise HousecallError(before + str(error).partition("\n")[0] + after) from None


def _has_tables(db: "Connection") -> bool:
    (version,) = db.execute("PRAGMA user_version").fetchone()
    if version != VERSION and db.execute("SELECT 1 FROM sqlite_master").fetchone():
        raise ValueError(f"its version is {version}, not {VERSION}")
    return bool(version == VERSION)
