import os
import sqlite3
import stat
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from housecall.store.schedules import Entry, ScheduleStore


def timer(key):
    return {key: Entry(id=key, kind="timer", label="", rule="in 60s", due=1)}


def modes(folder):
    return {path.name: stat.S_IMODE(path.stat().st_mode) for path in folder.glob("schedules.db*")}


def test_a_new_file_is_for_its_owner_alone(tmp_path):
    before = os.umask(0)
    try:
        ScheduleStore(tmp_path / "schedules.db").save(timer(1), {})
    finally:
        os.umask(before)
    assert modes(tmp_path) == {"schedules.db": 0o600}


def test_an_existing_file_and_those_beside_it_become_so(tmp_path):
    store = ScheduleStore(tmp_path / "schedules.db")
    store.save(timer(1), {})
    store.path.chmod(0o644)
    with closing(sqlite3.connect(store.path)) as other:
        other.executescript("PRAGMA journal_mode = WAL; INSERT INTO notices VALUES (2, 'kept');")
        assert store.load() == ([*timer(1).values()], {2: "kept"})
        assert modes(tmp_path) == {f"schedules.db{end}": 0o600 for end in ("", "-wal", "-shm")}


def test_several_openers_can_make_the_file_at_once(tmp_path):
    together = threading.Barrier(4)

    def open_each(key):
        for number in range(10):
            store = ScheduleStore(tmp_path / f"{number}.db")
            together.wait(30)
            store.load()
            store.save(timer(key), {})

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(open_each, range(4)))
    assert [len(ScheduleStore(path).load()[0]) for path in tmp_path.glob("*.db")] == [4] * 10


def test_marks_of_version_1_are_read_until_the_next_save(tmp_path):
    store = ScheduleStore(tmp_path / "schedules.db")
    (tmp_path / "schedules.db.over-v1-7-1798286803.412").touch()
    assert store.marked_as_over() == {7: 1798286803.412}
    store.save({7: None}, {})
    assert store.marked_as_over() == {}
