"""A precaution that an override takes by name outlasts a renaming at the device's source."""

import pytest

from housecall import paths
from tests.support.switchboard import bench_on, entity, tasmota_board, zigbee_node, zigbee_switch

HIDDEN = [{"match": "Kiln", "hide": True}]
SOURCES = {
    "homeassistant": lambda name: entity("switch", "x", name),
    "zigbee2mqtt": lambda name: ("zigbee2mqtt/bridge/devices", [zigbee_node("0x1", name, zigbee_switch())]),
    "tasmota": tasmota_board,
}
named = SOURCES["homeassistant"]


def switches(say):
    return [device.name for device in say.assistant.switchboard.home.devices if device.kind == "switch"]


@pytest.mark.parametrize("announcement", SOURCES.values(), ids=SOURCES)
async def test_a_hidden_device_stays_hidden(broker, announcement):
    async with bench_on(broker.address, overrides=HIDDEN) as bench:
        for name in ("Kiln", "Pottery oven", "Plug 7"):
            await bench.publish(*announcement(name))
            assert bench.names == []
        assert [item.reason for item in bench.board.skipped] == ["it is hidden by an override"]


async def test_it_stays_hidden_across_a_restart_until_the_settings_release_it(announced):
    async with announced(named("Kiln"), overrides=HIDDEN):
        pass
    async with announced(named("Oven"), overrides=HIDDEN) as say:
        assert switches(say) == []
    for overrides in ([], [*HIDDEN, {"match": "Oven", "hide": False}], [*HIDDEN, {"match": "K*", "hide": False}]):
        async with announced(overrides=overrides) as say:
            assert switches(say) == ["Oven"]


async def test_only_precautions_outlast_the_name(broker):
    overrides = [
        {"match": "*", "confirm": False},
        {"match": "Kiln", "confirm": True, "in_everything": False},
        {"match": "Kiln", "kind": "light", "name": "Glow"},
        {"match": "Fairy lights", "in_everything": True},
    ]
    async with bench_on(broker.address, overrides=overrides) as bench:
        for slug, names in (("a", ("Kiln", "Oven")), ("b", ("Fairy lights", "Freezer"))):
            for name in names:
                await bench.publish(*entity("switch", slug, name))
        oven, freezer = bench.device("Oven"), bench.device("Freezer")
    assert (oven.kind, oven.confirm, oven.in_everything, freezer.in_everything) == ("switch", True, False, None)


@pytest.mark.parametrize("content", ['{"version": 2}', "{"])
async def test_a_file_that_cannot_be_read_is_named_and_left_alone(announced, caplog, content):
    (path := paths.state_folder() / "devices.json").parent.mkdir(parents=True)
    path.write_text(content)
    async with announced(named("Kiln"), overrides=HIDDEN) as say:
        assert switches(say) == []
    assert path.read_text() == content
    assert caplog.text.count(str(path)) == 1
