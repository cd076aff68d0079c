from pathlib import Path

from housecall.store.names import NameStore
from housecall_devices.naming import GivenNames


def test_version_2_opens():
    given = NameStore(Path(__file__).with_name("version_2") / "names.json").load()
    assert given == {"zigbee2mqtt:0x6:switch": GivenNames("Fairy lights", light=True)}


def test_version_1_is_kept_whole_when_a_name_is_added(tmp_path):
    (path := tmp_path / "names.json").write_bytes((Path(__file__).with_name("version_1") / path.name).read_bytes())
    store = NameStore(path)
    store.save(store.load() | {"new": GivenNames(light=True)})
    assert store.load() == {"settings:hall:lamp": GivenNames(None, "Study", ("阅读灯",)), "new": GivenNames(light=True)}
