"""The passages of a folder's files in SQLite FTS5. Every method blocks, and all must run on one thread."""

import logging
import sqlite3
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

log = logging.getLogger(__name__)
VERSION = 2  # part of the file's name, so that no version opens another's
_SCHEMA = """
CREATE TABLE IF NOT EXISTS files (name TEXT PRIMARY KEY, stamp TEXT, opening TEXT, labels TEXT, fault TEXT);
CREATE VIRTUAL TABLE IF NOT EXISTS passages
    USING fts5(terms, name UNINDEXED, page UNINDEXED, heading UNINDEXED, text UNINDEXED, tokenize = ascii);
"""
_MOST_CANDIDATES = 40
Row = tuple[int, str, str, str]  # page, heading, text, terms


@dataclass(frozen=True, slots=True)
class Hit:
    name: str
    page: int
    heading: str
    text: str
    terms: str


class Index:
    def __init__(self, path: Path) -> None:
        self._path = path
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            self._open()
        except sqlite3.DatabaseError as error:
            if not is_damage(error):
                raise
            self.start_afresh()

    def start_afresh(self) -> None:
        self._db.close()
        log.warning("The index %s is damaged. It is set aside, and made again.", self._path)
        self._path.replace(self._path.with_suffix(".damaged"))
        self._open()

    def stamps(self) -> dict[str, str]:
        return dict(self._db.execute("SELECT name, stamp FROM files"))

    def outlines(self) -> list[tuple[str, str, str, str]]:
        """The name, opening words, labels and fault of each file that is not empty."""
        wanted = "SELECT name, opening, labels, fault FROM files WHERE opening != '' OR fault != '' ORDER BY name"
        return self._db.execute(wanted).fetchall()

    def put(self, name: str, stamp: str, opening: str, labels: str, rows: Sequence[Row], fault: str = "") -> None:
        with self._db:
            self._delete(name)
            self._db.execute("INSERT INTO files VALUES (?, ?, ?, ?, ?)", (name, stamp, opening, labels, fault))
            self._db.executemany(
                "INSERT INTO passages (name, page, heading, text, terms) VALUES (?, ?, ?, ?, ?)",
                ((name, *row) for row in rows),
            )

    def remove(self, names: Collection[str]) -> None:
        with self._db:
            for name in names:
                self._delete(name)

    def find(self, terms: Collection[str], names: Collection[str]) -> list[Hit]:
        """The passages with any of the terms, the best first, from these files if any are named."""
        among = f"AND name IN ({', '.join('?' * len(names))})" if names else ""
        rows = self._db.execute(
            "SELECT name, page, heading, text, terms FROM passages "
            f"WHERE passages MATCH ? {among} ORDER BY rank LIMIT ?",
            (" OR ".join(f'"{term}"' for term in terms), *names, _MOST_CANDIDATES),  # a term holds no quotation mark
        )
        return [Hit(*row) for row in rows]

    def close(self) -> None:
        self._db.close()

    def _open(self) -> None:
        self._path.touch(0o600)  # it holds the documents' text
        self._db = sqlite3.connect(self._path)
        self._db.executescript(_SCHEMA)

    def _delete(self, name: str) -> None:
        if self._db.execute("DELETE FROM files WHERE name = ?", (name,)).rowcount:
            self._db.execute("DELETE FROM passages WHERE name = ?", (name,))


def is_damage(error: sqlite3.Error) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
