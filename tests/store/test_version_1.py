"""Files as version 1 of each format was written. They are never edited: a new version gets a folder of its own."""

import sqlite3
from contextlib import closing
from pathlib import Path

from housecall.store.automations import AutomationStore
from housecall.store.changes import ChangeStore
from housecall.store.devices import DeviceStore
from housecall.store.ducking import DuckingStore
from housecall.store.history import HistoryStore
from housecall.store.lists import ListStore
from housecall.store.names import NameStore
from housecall.store.page_token import stored_token
from housecall.store.phrases import PhraseStore
from housecall.store.quiet_rooms import QuietRoomStore
from housecall.store.satellite_keys import KeyStore
from housecall.store.schedules import ScheduleStore
from housecall.store.volume import VolumeStore

FOLDER = Path(__file__).with_name("version_1")


def database(name, tmp_path):
    with closing(sqlite3.connect(path := tmp_path / f"{name}.db")) as db:
        db.executescript((FOLDER / f"{name}.sql").read_text(encoding="utf-8"))
    return path


def copy(name, tmp_path):
    (path := tmp_path / name).write_bytes((FOLDER / name).read_bytes())
    return path


def test_schedules(tmp_path):
    (timer, command), _ = ScheduleStore(database("schedules", tmp_path)).load()
    assert (timer.kind, timer.label, str(timer.when), int(timer.due)) == ("timer", "pasta", "in 600s", 1798286803)
    assert str(command.when) == "mon,tue,wed,thu,fri 07:00"
    (step,) = command.steps
    assert (step.name, step.devices, step.end) == ("turn_on_light", {"settings:hall:lamp": "Lamp"}, "in 3600s")


def test_automations(tmp_path):
    gate, nursery = AutomationStore(copy("automations.json", tmp_path)).load()
    assert (gate.trigger.event, gate.trigger.seconds, gate.trigger.hours) == ("open", 600, ("sunset", "07:00"))
    assert [(step.name, step.delay, *step.devices) for step in gate.steps] == [("close_cover", 5, "settings:yard:gate")]
    assert (nursery.id, nursery.trigger.value, nursery.text, nursery.once, nursery.paused) == (
        3,
        26,
        "air it",
        True,
        True,
    )


def test_changes(tmp_path):
    gate = ChangeStore(copy("changes.json", tmp_path)).load()["settings:yard:gate"]
    assert (gate.state, gate.times["open"]) == ("closed", 1798673103)


def test_history(tmp_path):
    missed, _, timer = HistoryStore(database("history", tmp_path)).rows(10)
    assert (missed.id, missed.record["heard"], missed.record["missed"]) == (3, "turn on the blender", True)
    assert timer.record["calls"] == [{"name": "set_timer", "arguments": {"seconds": 600, "name": "pasta"}}]


def test_names(tmp_path):
    given = NameStore(copy("names.json", tmp_path)).load()["settings:hall:lamp"]
    assert (given.name, given.room, given.aliases, given.light) == (None, "Study", ("阅读灯",), False)


def test_devices(tmp_path):
    remembered = DeviceStore(copy("devices.json", tmp_path)).remembered
    assert remembered.matched_names == {"zigbee2mqtt:0x00158d0001a2b3c4:lock": ("gun safe",)}
    assert remembered.modes == {"homeassistant:climate:hall": "cool"}


def test_phrases(tmp_path):
    (learned,) = PhraseStore(copy("phrases.json", tmp_path)).phrases
    assert learned.text == "let there be light"
    assert [(call.name, call.arguments) for call in learned.calls] == [("turn_on_light", {"device": "Lamp"})]


def test_lists(tmp_path):
    shopping, packing = ListStore(copy("lists.json", tmp_path)).load()
    assert [(item.text, item.done) for item in shopping.items] == [("oat milk", False), ("酱油", True)]
    assert (shopping.name, packing.name, packing.items) == ("shopping", "packing", ())


def test_page_token(tmp_path):
    assert stored_token(copy("page-token.json", tmp_path)) == "00112233445566778899aabbccddeeff"


def test_volume(tmp_path):
    assert VolumeStore(copy("volume.json", tmp_path)).percent == 40


def test_ducking(tmp_path):
    ducked = DuckingStore(copy("ducking.json", tmp_path)).ducked["mpd:lounge:stereo"]
    assert (ducked.volume, ducked.lowered) == (60, 18)


def test_quiet_rooms(tmp_path):
    assert QuietRoomStore(copy("quiet-rooms.json", tmp_path)).until == {"leosroom": 1798700400}


def test_satellite_keys(tmp_path):
    assert KeyStore(copy("satellite-keys.json", tmp_path)).load() == {"puck.local:6053": "A" * 43 + "="}
