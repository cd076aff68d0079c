import pytest

from housecall_devices.announcement import Between
from housecall_devices.device import Trait
from housecall_devices.protocols.homeassistant import HomeAssistant
from tests.support.processes import eventually
from tests.support.switchboard import bench_on, commands, entity, parse, reading

ON = {"power": True}
RED = (255, 0, 0)
DIMMER = {"bri_cmd_t": "~/bri", "bri_scl": 100}
JSON = {"schema": "json", "sup_clrm": ["color_temp", "rgb"], "bri_scl": 254}
TEMPLATE = {
    "schema": "template",
    "cmd_on_tpl": "on{% if brightness is defined %},{{ brightness }}{% endif %}"
    "{% if red is defined %},{{ red }}-{{ green }}-{{ blue }}{% endif %}",
    "cmd_off_tpl": "off",
    "stat_tpl": "{{ value.split(',')[0] }}",
    "bri_tpl": "{{ value.split(',')[1] }}",
    **{f"{key}_tpl": f"{{{{ value.split(',')[2].split('-')[{index}] }}}}" for index, key in enumerate("rgb")},
}
FAN = {"pct_cmd_t": "~/pct", "pct_stat_t": "~/speed", "spd_rng_max": 3, "osc_cmd_t": "~/osc"}
FAN |= {"pr_mode_cmd_t": "~/mode", "pr_modes": ["sleep"]}
BLIND = {"stat_t": None, "pos_t": "~/pos", "set_pos_t": "~/go", "pos_open": 0, "pos_clsd": 255, "tilt_cmd_t": "~/tilt"}
HEATER = {"mode_cmd_t": "~/mode", "mode_stat_t": "~/now", "temp_cmd_t": "~/temp", "curr_temp_t": "~/air"}


def one(platform, **config):
    drivers, skipped = parse(HomeAssistant("homeassistant"), *entity(platform, "x", "Thing", **config))
    assert not skipped
    return drivers["Thing"]


@pytest.mark.parametrize(
    ("platform", "config", "change", "expected"),
    [
        ("light", DIMMER, ON | {"brightness": 60}, [("x/bri", "60"), ("x/set", "ON")]),
        ("light", DIMMER | {"on_cmd_type": "first"}, ON | {"brightness": 60}, [("x/set", "ON"), ("x/bri", "60")]),
        ("light", DIMMER | {"on_cmd_type": "brightness"}, ON, [("x/bri", "100")]),
        ("light", DIMMER | {"on_cmd_type": "brightness"}, {"power": False}, [("x/set", "OFF")]),
        ("light", {"clr_temp_cmd_t": "~/ct"}, ON | {"kelvin": 2500}, [("x/ct", "400"), ("x/set", "ON")]),
        ("light", {"rgb_cmd_t": "~/c"}, ON | {"color": RED, "brightness": 20}, [("x/c", "51,0,0"), ("x/set", "ON")]),
        ("light", {"hs_cmd_t": "~/c", "hs_cmd_tpl": "{{ sat }}"}, {"color": RED}, [("x/c", "100"), ("x/set", "ON")]),
        ("light", JSON, ON | {"brightness": 0.1}, [("x/set", {"state": "ON", "brightness": 1})]),
        ("light", JSON, ON | {"color": RED}, [("x/set", {"state": "ON", "color": {"r": 255, "g": 0, "b": 0}})]),
        (
            "light",
            JSON | {"sup_clrm": ["hs"]},
            {"color": RED},
            [("x/set", {"state": "ON", "color": {"h": 0, "s": 100}})],
        ),
        ("light", JSON | {"clr_temp_k": True}, {"kelvin": 2700}, [("x/set", {"state": "ON", "color_temp": 2700})]),
        ("light", TEMPLATE, ON, [("x/set", "on")]),
        ("light", TEMPLATE, ON | {"brightness": 100, "color": RED}, [("x/set", "on,255,255-0-0")]),
        ("light", TEMPLATE, {"power": False}, [("x/set", "off")]),
        ("switch", {"pl_on": True, "cmd_tpl": "v={{ value }}"}, ON, [("x/set", "v=True")]),
        ("switch", {"cmd_t": "cmnd/~"}, ON, [("cmnd/x", "ON")]),
        ("fan", FAN, ON | {"speed": 67}, [("x/set", "ON"), ("x/pct", "2")]),
        ("fan", FAN, {"preset": "sleep", "oscillation": True}, [("x/mode", "sleep"), ("x/osc", "oscillate_on")]),
        ("cover", BLIND, {"motion": "stop"}, [("x/set", "STOP")]),
        ("cover", BLIND, {"position": 20, "tilt": 40}, [("x/go", "204"), ("x/tilt", "40")]),
        ("cover", BLIND | {"set_pos_tpl": "{{ position }}/{{ value }}"}, {"position": 20}, [("x/go", "20/204")]),
        ("valve", {}, {"motion": "close"}, [("x/set", "CLOSE")]),
        ("valve", {"pos": True}, {"motion": "open"}, [("x/set", "100")]),
        ("lock", {}, {"locked": False}, [("x/set", "UNLOCK")]),
        ("climate", HEATER, {"mode": "heat", "target": 21}, [("x/mode", "heat"), ("x/temp", "21.0")]),
        ("climate", HEATER | {"pow_cmd_t": "~/pow"}, {"power": False}, [("x/pow", "OFF")]),
        ("vacuum", {}, {"activity": "dock"}, [("x/set", "return_to_base")]),
        ("scene", {"pl_on": "GO"}, {"trigger": True}, [("x/set", "GO")]),
        ("button", {}, {"trigger": True}, [("x/set", "PRESS")]),
        ("number", {}, {"value": 7.0}, [("x/set", "7")]),
        ("select", {"ops": ["Eco", "Max"]}, {"value": "Eco"}, [("x/set", "Eco")]),
    ],
)
def test_commands(platform, config, change, expected):
    assert commands(one(platform, **config), **change) == expected


@pytest.mark.parametrize(
    ("platform", "config", "topic", "payload", "expected"),
    [
        ("switch", {"pl_on": True, "val_tpl": "{{ value_json.on }}"}, "x/state", {"on": True}, ON),
        ("switch", {"val_tpl": "{{ value_json.on }}"}, "x/state", {"other": 1}, {}),
        ("switch", {}, "x/state", "None", {"power": None}),
        (
            "light",
            JSON,
            "x/state",
            {
                "state": "ON",
                "brightness": 127,
                "color_mode": "color_temp",
                "color_temp": 250,
                "color": {"x": 1, "y": 0},
            },
            ON | {"brightness": 50, "kelvin": 4000, "color": None},
        ),
        ("light", JSON, "x/state", {"state": "OFF", "brightness": 0, "color": {}}, {"power": False}),
        ("light", TEMPLATE, "x/state", "on,51,128-0-0", ON | {"brightness": 20, "color": RED}),
        ("fan", FAN, "x/speed", "2", {"speed": 67}),
        ("cover", BLIND, "x/pos", "255", {"position": 0, "motion": "closed"}),
        ("cover", BLIND, "x/pos", {"position": 0, "tilt_position": 5}, {"position": 100, "motion": "open", "tilt": 5}),
        ("cover", {"stat_opening": "UP"}, "x/state", "UP", {"motion": "opening"}),
        ("valve", {"pos": True}, "x/state", {"state": "closing", "position": 9}, {"motion": "closing", "position": 9}),
        ("lock", {}, "x/state", "JAMMED", {"locked": Between.STUCK}),
        ("climate", HEATER, "x/air", "19.5", {"temperature": 19.5}),
        ("climate", HEATER, "x/air", "nan", {"temperature": None}),
        ("climate", HEATER | {"val_tpl": "{{ value_json.v }}"}, "x/air", {"v": 19.5}, {"temperature": 19.5}),
        ("climate", HEATER | {"val_tpl": "no", "mode_stat_tpl": "{{ value }}"}, "x/now", "dry", {"mode": "dry"}),
        ("cover", {}, "x/state", "unknown", {"motion": "stopped"}),
        ("vacuum", {}, "x/state", {"state": "docked"}, {"activity": "docked"}),
        ("sensor", {}, "x/state", "nan", {"value": None}),
        ("sensor", {}, "x/state", "Rinsing", {"value": "Rinsing"}),
        ("binary_sensor", {"pl_on": False, "pl_off": True}, "x/state", "False", {"value": True}),
    ],
)
def test_reports(platform, config, topic, payload, expected):
    assert reading(one(platform, **config), topic, payload) == expected


def test_abilities_follow_the_announcement():
    assert one("fan", **FAN).device.abilities[Trait.SPEED].step == pytest.approx(100 / 3)
    assert one("cover", pl_stop=None).device.abilities[Trait.MOTION].choices == ("open", "close")
    assert one("vacuum").device.abilities[Trait.ACTIVITY].choices == ("start", "stop", "dock")
    assert list(one("light", schema="json", sup_clrm=["onoff"]).device.abilities) == [Trait.POWER]
    assert not one("lock", cod_form=r"^\d+$").device.can_set(Trait.LOCKED)
    target = one("climate", **HEATER, temp_unit="F").device.abilities[Trait.TARGET]
    assert (target.unit, target.minimum, target.maximum, target.reported) == ("°F", 45, 95, False)


@pytest.mark.parametrize(
    ("config", "name", "aliases"),
    [
        ({"name": ""}, "Hall node", ()),
        ({"name": "Lux"}, "Hall node Lux", ()),
        ({"name": "Door side"}, "Hall node Door side", ("Door side",)),
        ({"name": "Hall Node Lux"}, "Hall Node Lux", ()),
        ({"name": "Lux", "dev": None}, "Lux", ()),
    ],
)
def test_names(config, name, aliases):
    drivers, _ = parse(HomeAssistant("homeassistant"), *entity("sensor", "x", "Hall_node", **config))
    assert drivers[name].device.aliases == aliases


@pytest.mark.parametrize(
    ("platform", "config", "reason", "is_fault"),
    [
        ("switch", {"ent_cat": "config"}, "config entity", False),
        ("sensor", {"en": False}, "disabled by default", False),
        ("switch", {"name": "Child lock"}, "setting of its device", False),
        ("button", {"dev_cla": "restart"}, "setting of its device", False),
        ("camera", {}, "not supported", False),
        ("switch", {"cmd_t": None}, "no command_topic", True),
        ("switch", {"cmd_t": "a/+"}, "cannot hold", True),
        ("switch", {"stat_t": "a\x01b"}, "control characters", True),
        ("switch", {"stat_t": "a/" * 300}, "at most", True),
        ("lock", {"pl_lock": "UNLOCK"}, "could unlock", True),
        ("cover", {"pos_open": 0}, "are equal", True),
    ],
)
def test_what_is_skipped_and_why(platform, config, reason, is_fault):
    drivers, [skipped] = parse(HomeAssistant("homeassistant"), *entity(platform, "x", "Thing", **config))
    assert not drivers and reason in skipped.reason and skipped.is_fault == is_fault


def test_an_esphome_light_whose_whites_were_never_given_has_the_usual_ones():
    whites = one("light", **JSON, min_mirs=0, max_mirs=0).device.abilities[Trait.KELVIN]
    assert (whites.minimum, whites.maximum) == (2000, 6536)


async def test_two_esphome_boards_with_one_entity_name_are_two_devices(broker):
    async with bench_on(broker.address) as bench:
        for board in ("Pond", "Shed"):
            _, config = entity("switch", board, board, name="Relay", uniq_id="ESPswitchrelay")
            await bench.publish(f"homeassistant/switch/{board}/relay/config", config)
        assert bench.names == ["Pond Relay", "Shed Relay"]


async def test_a_device_with_components(broker, caplog):
    relay = {"p": "switch", "name": "Pump", "uniq_id": "a"}
    level = {"p": "sensor", "dev_cla": "moisture", "uniq_id": "b", "val_tpl": "{{ value_json.wet }}"}
    child = {"ids": "c", "name": "Bed two", "cmps": {"v": {"p": "valve", "name": None, "cmd_t": "bed/set"}}}
    root = {"dev": {"ids": ["g"], "name": "Bed", "sa": "Garden"}, "cmd_t": "g/set", "stat_t": "g", "cdevs": [child]}
    async with bench_on(broker.address) as bench:
        await bench.publish("g", {"wet": 31}, retain=True)
        await bench.publish("homeassistant/device/g/config", root | {"cmps": {"a": relay, "bad": 7}})
        await bench.publish("homeassistant/device/g/config", root | {"cmps": {"a": relay, "b": level, "bad": 7}})
        assert bench.names == ["Bed Pump", "Bed moisture", "Bed two"]
        assert bench.home.rooms == ["Garden"] and len(caplog.records) == 1
        assert bench.state("Bed moisture") == {"value": 31}
        await bench.publish("homeassistant/device/g/config", {"migr_discvry": True})
        assert len(bench.names) == 3
        await bench.publish("homeassistant/device/g/config", root | {"cmps": {"a": relay, "b": {"p": "sensor"}}})
        assert bench.names == ["Bed Pump", "Bed two"]


async def test_a_device_block_is_completed_by_a_later_entity(broker):
    async with bench_on(broker.address) as bench:
        await bench.publish(*entity("switch", "a", "", name="Pump", dev={"ids": ["n"]}))
        await bench.publish(*entity("sensor", "b", "", name="Level", dev={"ids": "n", "name": "Pond", "sa": "Yard"}))
        assert (bench.names, bench.device("Pond Pump").room) == (["Pond Level", "Pond Pump"], "Yard")


@pytest.mark.parametrize(
    ("mode", "available"),
    [("all", [False, False, False]), ("any", [True, False, True]), ("latest", [False, False, True])],
)
async def test_availability_modes(broker, mode, available):
    signs = [{"t": "~/a"}, {"t": "~/b", "val_tpl": "{{ value_json.up }}", "pl_avail": 1, "pl_not_avail": 0}]
    async with bench_on(broker.address) as bench:
        await bench.publish(*entity("switch", "x", "Thing", avty=signs, avty_mode=mode))
        seen = []
        for message in (("x/a", "offline"), ("x/b", {"up": 0}), ("x/b", {"up": 1})):
            await bench.publish(*message)
            seen.append(bench.home.is_available(bench.device("Thing")))
        assert seen == available


async def test_readings_lapse(broker):
    async with bench_on(broker.address) as bench:
        await bench.publish(*entity("binary_sensor", "x", "Motion", off_dly=0.05))
        await bench.publish(*entity("sensor", "y", "Heat", stat_t="x/state", exp_aft=0.5))
        bench.send("x/state", "ON")
        await eventually(lambda: bench.state("Motion") == {"value": False})
        await eventually(lambda: bench.state("Heat") == {})


BAND = {"mode_cmd_t": "~/mode", "mode_stat_t": "~/now", "temp_step": 1}
BAND |= {
    f"temp_{end}_{way}_t": f"~/{end}{path}" for end in ("lo", "hi") for way, path in (("cmd", "/set"), ("stat", ""))
}


@pytest.mark.parametrize(
    ("modes", "shown", "change", "sent"),
    [
        (["heat"], 19, {"target": 21}, "lo/set=21.0"),
        (["heat", "off"], 19, {"target": 21}, "lo/set=21.0"),
        (["heat"], 19, {"target": 25}, "hi/set=27.0 lo/set=25.0"),
        (["cool"], 24, {"target": 22}, "hi/set=22.0"),
        (["cool"], 24, {"target": 19}, "lo/set=17.0 hi/set=19.0"),
        (["auto"], 21, {"target": 22}, "hi/set=25.0 lo/set=20.0"),
        (["auto"], 21, {"target": 15}, "lo/set=13.0 hi/set=18.0"),
        (["auto"], 21, {"target": 35}, "hi/set=35.0 lo/set=33.0"),
        (["auto"], 21, {"mode": "cool", "target": 23}, "mode=cool hi/set=23.0"),
    ],
)
def test_a_low_and_a_high_target_are_worked_as_one(modes, shown, change, sent):
    driver = one("climate", **BAND)
    reports = [("lo", "19"), ("hi", "24"), *(("now", mode) for mode in modes)]
    assert [reading(driver, f"x/{topic}", payload) for topic, payload in reports][-1]["target"] == shown
    assert [f"{topic[2:]}={payload}" for topic, payload in commands(driver, **change)] == sent.split()


def test_two_targets_that_are_not_reported_are_set_around_the_one_asked_for():
    silent = BAND | {"temp_lo_stat_t": None, "temp_hi_stat_t": None}
    assert sorted(commands(one("climate", **silent), target=21)) == [("x/hi/set", "22.0"), ("x/lo/set", "20.0")]
    assert commands(one("climate", **silent, modes=["off", "heat"]), target=21) == [("x/lo/set", "21.0")]


async def test_a_move_of_both_targets_is_confirmed(broker):
    async with bench_on(broker.address) as bench:
        await bench.publish(*entity("climate", "x", "Heat pump", **BAND))
        for end, now, then in (("lo", "19", "20"), ("hi", "24", "25")):
            await bench.publish(f"x/{end}", now)
            bench.answer(f"x/{end}/set", (f"x/{end}", then))
        assert (await bench.status("Heat pump", target=22)).value == "done"
