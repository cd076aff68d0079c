"""Two openers of one history file."""

import sqlite3
from itertools import count

from housecall.store.history import HistoryStore, Moment, Row


def add(path, number):
    HistoryStore(path).add([(Row(number, Moment(0, "boot", 0), {"missed": False}), None)])


def test_another_opener_may_make_the_table_before_any_statement_of_the_first(tmp_path, monkeypatch):
    connect = sqlite3.connect

    def overtaken(path, before):
        """Whether the first opener had so many statements."""
        statements = count()

        def give_way():
            if next(statements) == before:
                add(path, 2)

        class Slow(sqlite3.Connection):
            def execute(self, *arguments):
                if not self.in_transaction:
                    give_way()
                return super().execute(*arguments)

            def executescript(self, script):
                give_way()
                return super().executescript(script)

        factories = iter([Slow])
        monkeypatch.setattr(sqlite3, "connect", lambda path: connect(path, factory=next(factories, sqlite3.Connection)))
        add(path, 1)
        return next(statements) > before

    for before in count():
        if not overtaken(path := tmp_path / f"{before}.db", before):
            break
        assert [row.id for row in HistoryStore(path).rows(9)] == [2, 1]
    assert before > 2
