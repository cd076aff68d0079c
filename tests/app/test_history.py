"""How long turns are kept, and where."""

import base64
import sqlite3
import stat
import threading
from contextlib import asynccontextmanager, closing
from types import SimpleNamespace

import pytest

from housecall import paths
from housecall.app.features.history import offer_history
from housecall.conversation.turn import Request, Spoken, Turn
from housecall.errors import HousecallError
from housecall.history import writer
from housecall.settings.root import Settings
from housecall.store import history as store
from tests.schedules.household import Time, until

DAY = 86400
WAV = b"RIFF a recording"


@pytest.fixture(autouse=True)
def time(monkeypatch):
    return Time(monkeypatch)


@pytest.fixture
def file():
    return paths.history_file(None)


@pytest.fixture
def eager(monkeypatch):
    monkeypatch.setattr(writer, "WRITES_EVERY_S", 0.01)


class Daemon:
    def __init__(self):
        self.faults = []
        self.watchers, self.services, self.area = [], {}, None

    def hear(self, *texts, wav=lambda: WAV):
        for text in texts:
            self.watchers[0](Turn(Request(text, spoken=Spoken((), 20, {}, wav)), missed="?" in text))

    async def ask(self, **request):
        return await self.services["history"](request)

    async def listed(self, key="heard", **request):
        return [turn[key] for turn in reversed(await self.ask(list=1000, **request))]


@asynccontextmanager
async def daemon(is_daemon=True, demo=False, **history):
    settings = Settings(demo=demo, history=history, schedules={"timezone": "Europe/London"})
    it = Daemon()
    parts = SimpleNamespace(settings=settings, assistant=it, serve=it.services.setdefault, is_daemon=is_daemon)
    async with offer_history(parts):
        yield it


async def run_once(*texts, **settings):
    async with daemon(**settings) as it:
        it.hear(*texts)


def on_disk():
    return [row.record["heard"] for row in reversed(store.HistoryStore(paths.history_file(None)).rows(1000))]


async def test_turns_outlast_a_restart_and_only_their_owner_can_read_them(file):
    await run_once("one", "打开灯?", "half \ud83d")
    async with daemon() as it:
        it.hear("four?")
        assert await it.listed() == ["one", "打开灯?", "half ?", "four?"]
        assert await it.listed("id", missed=True) == [2, 4]
        assert (await it.ask(turn=2))["at"] == "2027-03-10T15:00:00+00:00"
        assert [turn["id"] for turn in await it.ask(list=2)] == [4, 3]
        for request in ({"turn": 5}, {"turn": 2**70}, {"audio": -(2**70)}, {"list": -1}, {"list": "all"}):
            with pytest.raises(HousecallError):
                await it.ask(**request)
    assert stat.S_IMODE(file.stat().st_mode) == 0o600


async def test_writes_wait_for_a_batch_and_a_stalled_disk_holds_up_no_turn(file, monkeypatch):
    batches, is_free, add = [], threading.Event(), store.HistoryStore.add
    monkeypatch.setattr(store.HistoryStore, "add", lambda *a: (batches.append(len(a[1])), is_free.wait(), add(*a)))
    async with daemon() as it:
        await it.listed()
        it.hear(*map(str, range(writer.BATCH - 1)))
        assert len(await it.listed()) == writer.BATCH - 1
        assert not (batches or file.exists())
        it.hear("the last of the batch")
        await until(lambda: batches)
        it.hear(*["more"] * 2000)
        assert len(await it.ask(list=50)) == 50
        is_free.set()
    await until(lambda: len(on_disk()) == writer.BATCH + 500)
    assert batches == [writer.BATCH, 500]


async def test_old_turns_leave_the_file_while_it_runs(file, time, eager):
    async with daemon(days=2) as it:
        it.hear("an old secret")
        time.passes(DAY)
        it.hear("newer")
        await until(lambda: on_disk() == ["an old secret", "newer"])
        time.passes(1.5 * DAY)
        await until(lambda: on_disk() == ["newer"])
        assert await it.listed() == ["newer"]
    assert b"secret" not in file.read_bytes()


async def test_only_so_many_turns_and_recordings_are_kept(monkeypatch):
    monkeypatch.setattr(store, "MOST_TURNS", 3)
    monkeypatch.setattr(store, "MOST_RECORDINGS", 2)
    await run_once(*"abcde", audio=True)
    async with daemon(audio=True) as it:
        assert (await it.listed(), await it.listed("audio")) == (["c", "d", "e"], [False, True, True])


@pytest.mark.parametrize("jump", [400 * DAY, -400 * DAY])
async def test_a_clock_that_is_set_moves_this_boots_turns_and_loses_none(time, jump):
    time.wall -= jump
    async with daemon() as it:
        it.hear("before the clock was set")
        time.wall += jump
        assert await it.listed("at") == ["2027-03-10T15:00:00+00:00"]
    time.boot, time.up = "second", 5
    async with daemon() as it:
        assert await it.listed("at") == ["2027-03-10T15:00:00+00:00"]
    time.passes(8 * DAY)
    await run_once()
    assert on_disk() == []


async def test_a_clock_that_is_far_behind_neither_deletes_turns_nor_keeps_them_for_ever(time):
    await run_once("yesterday")
    time.boot, time.wall = "second", 100.0
    await run_once()
    assert on_disk() == ["yesterday"]
    async with daemon():
        time.passes(8 * DAY)
    assert on_disk() == []


async def test_clearing_leaves_no_text_behind_even_of_unwritten_turns(file):
    await run_once("a secret", audio=True)
    async with daemon() as it:
        it.hear("another secret")
        await it.ask(clear=True)
        assert await it.listed() == []
        it.hear("afterwards")
    assert on_disk() == ["afterwards"]
    assert not [path for path in file.parent.iterdir() if b"secret" in path.read_bytes() or WAV in path.read_bytes()]


async def test_no_days_removes_the_file_and_answers_from_memory(file):
    await run_once("kept")
    async with daemon(days=0, audio=True) as it:
        it.hear(*map(str, range(60)))
        assert await it.listed() == list(map(str, range(10, 60)))
        assert not any(await it.listed("audio"))
    assert not file.exists()


@pytest.mark.parametrize("other", [{"demo": True}, {"demo": True, "days": 0}, {"is_daemon": False, "days": 0}])
async def test_the_demo_and_a_lone_turn_never_touch_the_homes_history(other):
    await run_once("at home")
    async with daemon(**other) as it:
        it.hear("elsewhere")
        assert await it.listed() == ["elsewhere"]
        await it.ask(clear=True)
        it.hear("elsewhere")
    assert on_disk() == ["at home"]


async def test_audio_is_kept_only_while_it_is_asked_for(file):
    async with daemon() as it:
        it.hear("unrecorded", wav=pytest.fail)
    async with daemon(audio=True) as it:
        it.hear("recorded")
        assert base64.b64decode(await it.ask(audio=2)) == WAV
    async with daemon(audio=True) as it:
        assert base64.b64decode(await it.ask(audio=2)) == WAV
        with pytest.raises(HousecallError, match=r"history\.audio"):
            await it.ask(audio=1)
    await run_once()
    assert (on_disk(), WAV in file.read_bytes()) == (["unrecorded", "recorded"], False)


def _newer(file):
    with closing(sqlite3.connect(file)) as db:
        db.execute(f"PRAGMA user_version = {store.VERSION + 1}")


def _damaged_within(file):
    data = file.read_bytes()
    file.write_bytes(data[: 5 * 4096] + b"\xff" * 4096 + data[6 * 4096 :])


@pytest.mark.parametrize("days", [7, 0])
@pytest.mark.parametrize("spoil", [_newer, lambda file: file.write_text("no database" * 99), _damaged_within])
async def test_a_file_that_cannot_be_read_is_left_alone(file, spoil, days, caplog):
    await run_once(*map(str, range(200)))
    spoil(file)
    before = file.read_bytes()
    async with daemon(days=days) as it:
        it.hear("still served")
        assert (await it.listed())[-1] == "still served"
        assert "Move it away" in await it.ask(fault=True)
        with pytest.raises(HousecallError, match="Move it away"):
            await it.ask(clear=True)
        it.hear("not written")
    assert file.read_bytes() == before
    assert caplog.text.count("Move it away") == 1


async def test_a_full_disk_costs_only_the_turns_of_that_while(monkeypatch, eager, caplog):
    await run_once("before")
    connect = sqlite3.connect

    def with_no_room(path):
        (db := connect(path)).execute("PRAGMA max_page_count = 1")
        return db

    async with daemon() as it:
        with monkeypatch.context() as full:
            full.setattr(sqlite3, "connect", with_no_room)
            it.hear(*["lost" * 100] * 20)
            await until(lambda: "disk is full" in caplog.text)
            assert len(await it.listed()) == 21
        it.hear("after")
        await until(lambda: on_disk() == ["before", "after"])


async def test_a_second_daemon_of_one_name_keeps_its_turns_in_memory(monkeypatch):
    monkeypatch.setattr(store, "_OTHER_ENDS_WITHIN_S", 0)
    await run_once("earlier", "still earlier")
    async with daemon() as first, daemon() as second:
        first.hear("first")
        second.hear("second")
        assert (await second.listed(), "`name`" in await second.ask(fault=True)) == (["second"], True)
    assert on_disk() == ["earlier", "still earlier", "first"]
