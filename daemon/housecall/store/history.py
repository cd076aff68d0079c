"""Past turns, in SQLite. Every method blocks, so call them on a thread."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from housecall.errors import HousecallError
from housecall.paths import make_private

if TYPE_CHECKING:
    from sqlite3 import Connection

VERSION = 1
MOST_TURNS = 10_000
MOST_RECORDINGS = 500
_DRIFT_S = 2
_OTHER_ENDS_WITHIN_S = 1
# Another opener may have found the file empty too.
_TABLES = f"""
PRAGMA auto_vacuum = FULL;
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS turns (
    id INTEGER PRIMARY KEY, at REAL NOT NULL, boot TEXT NOT NULL, uptime REAL NOT NULL,
    missed INTEGER NOT NULL, json TEXT NOT NULL, wav BLOB
);
PRAGMA user_version = {VERSION};
COMMIT;
"""
# One statement, or another opener could make the table between the two answers.
_VERSION_AND_TABLES = "SELECT user_version, (SELECT count(*) FROM sqlite_master) FROM pragma_user_version"
# This boot's turns follow the clock when it is set, so only their true age counts.
_REDATE = f"UPDATE turns SET at = :booted + uptime WHERE boot = :boot AND abs(at - uptime - :booted) > {_DRIFT_S}"
_EXPIRE = "DELETE FROM turns WHERE at < :before OR (boot != :boot AND :all_of_other_boots)"
_EXPIRE_RECORDINGS = """
UPDATE turns SET wav = NULL WHERE id IN (SELECT id FROM turns WHERE length(wav) ORDER BY id DESC LIMIT -1 OFFSET ?)
"""


@dataclass(frozen=True, slots=True)
class Moment:
    at: float  # seconds since the epoch, by a clock that may be wrong
    boot: str
    uptime: float  # never jumps

    def seen_from(self, now: "Moment") -> float:
        """Its time by the clock as it is now, which may have been set since."""
        by_age = now.at - (now.uptime - self.uptime)
        return by_age if self.boot == now.boot and abs(by_age - self.at) > _DRIFT_S else self.at


@dataclass(frozen=True, slots=True)
class Row:
    id: int
    moment: Moment
    record: dict[str, Any]

    def matches(self, only_id: int | None, only_missed: bool) -> bool:
        return only_id in (None, self.id) and (self.record["missed"] or not only_missed)


class HistoryStore:
    """A file that cannot be read, such as a later release's, is left as it is. All faults are `HousecallError`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._is_checked = False
        self._claim = ExitStack()

    def claim(self) -> int:
        """Makes this the only writer until `release`, and returns the last id that was used."""
        from filelock import FileLock, Timeout

        with self._opened():
            make_private(self.path.parent)
            try:
                self._claim.enter_context(FileLock(self.path.with_suffix(".lock"), timeout=_OTHER_ENDS_WITHIN_S))
            except Timeout:
                raise HousecallError(f"Another daemon keeps {self.path}. Give each a `name`.") from None
        return sum(row.id for row in self.rows(1))

    def release(self) -> None:
        self._claim.close()

    def rows(self, most: int, only_id: int | None = None, only_missed: bool = False) -> list[Row]:
        """The newest first."""
        query = """SELECT id, at, boot, uptime, json, length(wav) FROM turns
            WHERE id = coalesce(?, id) AND missed >= ? ORDER BY id DESC LIMIT ?"""
        with self._opened() as db:
            return [
                Row(number, Moment(at, boot, uptime), {**json.loads(record), "audio": bool(wav)})
                for number, at, boot, uptime, record, wav in db.execute(query, (only_id, only_missed, most))
            ]

    def wav(self, number: int) -> bytes | None:
        with self._opened() as db:
            return next((wav for (wav,) in db.execute("SELECT wav FROM turns WHERE id = ?", [number])), None)

    def add(self, rows: Iterable[tuple[Row, Callable[[], bytes] | None]]) -> None:
        with self._opened(to_write=True, to_create=True) as db, db:
            db.executemany("INSERT INTO turns VALUES (?, ?, ?, ?, ?, ?, ?)", (_values(*each) for each in rows))
            db.execute("DELETE FROM turns WHERE id <= (SELECT max(id) FROM turns) - ?", [MOST_TURNS])

    def expire(self, now: Moment, keep_s: float, running_s: float, keep_recordings: bool) -> None:
        """Whatever their clocks said, the turns of other boots are older than this run."""
        values = {"boot": now.boot, "booted": now.at - now.uptime, "before": now.at - keep_s}
        with self._opened(to_write=True) as db, db:
            db.execute(_REDATE, values)
            db.execute(_EXPIRE, values | {"all_of_other_boots": running_s > keep_s})
            db.execute(_EXPIRE_RECORDINGS, [MOST_RECORDINGS if keep_recordings else 0])

    def clear(self) -> None:
        """Removing the file leaves no text behind, and needs no room on the disk."""
        with self._opened(to_write=True):  # which also plays back and removes a journal that a power cut left
            self.path.unlink(missing_ok=True)

    @contextmanager
    def _opened(self, to_write: bool = False, to_create: bool = False) -> Iterator["Connection"]:
        """A file that is not there yet reads as an empty one."""
        import sqlite3

        try:
            if to_create and not self.path.exists():
                make_private(self.path.parent)
                self.path.touch(mode=0o600)  # its journal gets the same mode
            is_there = to_create or (self.path.exists() and self.path.stat().st_size > 0)
            with closing(sqlite3.connect(self.path if is_there else ":memory:")) as db:
                db.execute("PRAGMA secure_delete = ON")
                version, tables = db.execute(_VERSION_AND_TABLES).fetchone()
                if version == tables == 0:
                    db.executescript(_TABLES)
                elif version != VERSION:
                    raise ValueError(f"its version is {version}, not {VERSION}")
                if to_write and is_there and not self._is_checked:
                    if db.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                        raise ValueError("it fails SQLite's check")
                    self._is_checked = True
                yield db
        except (OSError, sqlite3.OperationalError) as error:
            raise HousecallError(f"Could not use {self.path}: {getattr(error, 'strerror', error)}.") from None
        except (sqlite3.Error, ValueError, TypeError) as error:
            self._is_checked = False
            raise HousecallError(f"{self.path} is damaged or from a later release ({error}). Move it away.") from None


def _values(row: Row, wav: Callable[[], bytes] | None) -> tuple[object, ...]:
    text = json.dumps(row.record, ensure_ascii=False, default=str).encode(errors="replace").decode()
    return row.id, row.moment.at, row.moment.boot, row.moment.uptime, row.record["missed"], text, wav and wav()
