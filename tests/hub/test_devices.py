"""Each kind of entity, worked by voice through a real Home Assistant."""

import pytest

from housecall_devices.device import Kind, Trait
from housecall_devices.orders import Order, Status
from tests.support.processes import eventually

NOT_BY_DEFAULT = (
    *("button.push", "number.volume", "select.speed", "valve.back_garden", "script.welcome", "input_boolean.guests"),
)
# An entity, a change, and the state or attributes that Home Assistant then has.
CHANGES = [
    ("light.bed_light", {"power": True, "brightness": 40}, {"state": "on", "brightness": 102}),
    ("light.bed_light", {"power": True, "color": (0, 0, 255)}, {"rgb_color": [0, 0, 255]}),
    ("light.bed_light", {"power": True, "kelvin": 2700}, {"color_temp_kelvin": 2700}),
    ("light.bed_light", {"power": False}, {"state": "off"}),
    ("light.bed_light", {"power": False}, {"state": "off"}),  # for which there is no event
    ("input_boolean.guests", {"power": False}, {"state": "off"}),
    ("fan.living_room_fan", {"power": True, "speed": 60}, {"state": "on", "percentage": 66}),
    ("fan.living_room_fan", {"power": True, "speed": 30}, {"percentage": 33}),
    ("fan.living_room_fan", {"power": True, "preset": "sleep"}, {"preset_mode": "sleep"}),
    ("fan.living_room_fan", {"oscillation": True}, {"oscillating": True}),
    ("fan.living_room_fan", {"power": False}, {"state": "off"}),
    ("cover.kitchen_window", {"motion": "open"}, {"state": "open"}),
    ("climate.hvac", {"mode": "heat", "target": 23}, {"state": "heat", "temperature": 23}),
    ("climate.ecobee", {"target": 20}, {"target_temp_low": 18.5, "target_temp_high": 21.5}),
    ("vacuum.demo_vacuum_0_ground_floor", {"activity": "start"}, {"state": "cleaning"}),
    ("vacuum.demo_vacuum_0_ground_floor", {"activity": "pause"}, {"state": "paused"}),
    ("water_heater.demo_water_heater", {"power": False}, {"state": "off"}),
    ("number.volume", {"value": 7}, {"state": "7.0"}),
    ("select.speed", {"value": "light_speed"}, {"state": "light_speed"}),
    ("button.push", {"trigger": True}, {}),
    ("scene.cosy", {"trigger": True}, {}),
]


def order(say, entity_id, **change):
    return Order(say.home.get(f"hub:{entity_id}"), {Trait(trait): value for trait, value in change.items()})


async def status(say, entity_id, **change):
    return (await say.house.switchboard.apply([order(say, entity_id, **change)])).outcomes[0].status


async def test_each_kind_is_worked_and_confirmed(hub, talking_to_hub):
    for entity_id in NOT_BY_DEFAULT:
        await hub.expose(entity_id=entity_id)
    async with talking_to_hub() as say:
        assert set(Kind) - {device.kind for device in say.home.devices} <= {
            Kind.LOCK,
            Kind.MOUNT,
            Kind.SCREEN,
        }
        for entity_id, change, then in CHANGES:
            assert await status(say, entity_id, **change) is Status.DONE, (entity_id, change)
            assert then.items() <= (await hub.states())[entity_id].items()
        for entity_id, change in (("cover.hall_window", {"position": 90}), ("valve.back_garden", {"position": 10})):
            assert await status(say, entity_id, **change) is Status.UNDERWAY
        assert await status(say, "switch.decorative_lights", power=False) is Status.UNCONFIRMED  # it is assumed
        assert await say("what is the outside temperature") == "Outside Temperature is 15.6 degrees."
        assert await say("run the welcome home script") == "Activated Welcome home."
        await eventually(lambda: say.home.state(say.home.get("hub:input_boolean.guests"))[Trait.POWER])


async def test_undo_sends_its_two_calls_in_order(hub, talking_to_hub):
    await hub.call(service="light.turn_on", entity_id="light.ceiling_lights", brightness=51)
    async with talking_to_hub() as say:
        await hub.take_calls()
        change = [
            order(say, "light.ceiling_lights", power=True, brightness=100),
            order(say, "light.ceiling_lights", power=False),
        ]
        assert {one.status for one in (await say.house.switchboard.apply(change)).outcomes} == {Status.DONE}
        assert [service for service, _ in await hub.take_calls()] == ["light.turn_on", "light.turn_off"]
        assert (await hub.states())["light.ceiling_lights"]["state"] == "off"


async def test_areas_floors_names_and_aliases_come_along_and_follow_changes(hub, talking_to_hub):
    await hub.area(name="Snug", floor="Mezzanine", aliases=["Cubby"])
    await hub.edit(entity_id="light.office_rgbw_lights", area="Snug", aliases=["Moon"])
    worked = [("light.turn_off", {"entity_id": "light.office_rgbw_lights"})]
    async with talking_to_hub() as say:
        for target in ("the lights in the snug", "the lights in the cubby", "the mezzanine lights", "the moon"):
            await say(f"turn off {target}")
            assert say.sent == worked, target
        await hub.edit(entity_id="light.office_rgbw_lights", area="Boathouse", name="Lantern", aliases=[])
        await eventually(
            lambda: (
                (lamp := say.home.get("hub:light.office_rgbw_lights")).room == "Boathouse"
                and lamp.name.endswith("Lantern")
            )
        )
        await say("turn off the moon")
        assert say.sent == []
        await hub.area(name="Boathouse", floor="Waterside")
        await eventually(lambda: "Waterside" in say.home.floors)
        await say("turn off the waterside lights")
        assert say.sent == worked


async def test_only_what_is_exposed_is_in_reach(hub, talking_to_hub):
    def skipped():
        return {item.name: item.reason for item in say.house.switchboard.skipped}

    await hub.add(entity_id="switch.pond_pump", state="off", attributes={"friendly_name": "Pond pump"})
    await hub.expose(entity_id="switch.pond_pump", exposed=False)
    async with talking_to_hub() as say:
        assert await say("turn on the pond pump") != "" and say.sent == []
        assert "Settings > Voice assistants > Expose" in skipped()["Pond pump"]
        assert "no unique id" in skipped()["Kitchen Door"]
        await hub.expose(entity_id="switch.pond_pump")
        await eventually(lambda: say.home.get("hub:switch.pond_pump"))
        assert "Pond pump" not in skipped()
        await hub.expose(entity_id="switch.pond_pump", exposed=False)
        await eventually(lambda: not say.home.get("hub:switch.pond_pump"))
        await hub.remove(entity_id="switch.pond_pump")
        await eventually(lambda: "Pond pump" not in skipped())


async def test_unlocking_and_opening_need_a_yes(hub, talking_to_hub, monkeypatch):
    await hub.expose(entity_id="lock.front_door")
    await hub.expose(entity_id="lock.poorly_installed_door")
    await hub.call(service="cover.close_cover", entity_id="cover.garage_door")
    for name in ("Open the garage", "Unlock everything"):
        await hub.add(
            entity_id=(entity_id := f"script.{name[:4].lower()}"), state="off", attributes={"friendly_name": name}
        )
        await hub.expose(entity_id=entity_id)
    monkeypatch.setenv("HOUSECALL_HOMEASSISTANT_TOKEN", await hub.token(group="system-admin"))  # they have no unique id
    async with talking_to_hub() as say:
        guard = say.assistant.dialogue.executor.guard
        asks = {
            one: guard.is_sensitive(order(say, one, trigger=True))
            for one in ("scene.arrival", "scene.cosy", "script.open", "script.unlo")
        }
        assert asks == {"scene.arrival": True, "scene.cosy": False, "script.open": True, "script.unlo": True}
        assert (await say("open the garage door"), say.sent) == ("Shall I open Garage Door?", [])
        assert await say("yes") == "Opened Garage Door."
        assert (await say("unlock the front door"), say.sent) == ("Shall I unlock Front Door?", [])
        assert await say("yes") == "Unlocked Front Door."
        assert await say("lock the poorly installed door") == "Poorly Installed Door is jammed."
    for entity_id in ("script.open", "script.unlo"):
        await hub.remove(entity_id=entity_id)


async def test_whatever_works_a_way_in_needs_a_yes_too(hub, talking_to_hub):
    entities = {  # a name, what it works, and whether it is to ask. Those with None are not exposed
        "cover.roller": ("Garage", [], None),
        "cover.voile": ("Garage door curtain", [], None),
        "switch.relay": ("Relay", [], None),
        "cover.inner": ("Inner", ["cover.roller", "cover.outer"], None),
        "alarm_control_panel.main": ("Main", [], None),
        "cover.outer": ("Outer", ["cover.inner"], True),
        "scene.leaving": ("Leaving", ["cover.roller"], True),
        "scene.back": ("Back", ["alarm_control_panel.main"], True),
        "scene.marked": ("Marked", ["switch.relay"], True),
        "scene.shade": ("Shade", ["cover.voile"], False),
        "scene.early": ("Early", ["lock.late"], False),
        "button.nuki": ("Unlatch the flat", [], True),
    }
    for entity_id, (name, works, asks) in entities.items():
        attributes = {"friendly_name": name, "entity_id": works, "supported_features": 3}
        await hub.add(entity_id=entity_id, state="unknown", attributes=attributes)
        await hub.expose(entity_id=entity_id, exposed=asks is not None)
    async with talking_to_hub(overrides=[{"match": "Relay", "confirm": True}]) as say:

        def does_ask(entity_id):
            change = {"motion": "open"} if entity_id.startswith("cover") else {"trigger": True}
            return say.assistant.dialogue.executor.guard.is_sensitive(order(say, entity_id, **change))

        wanted = {entity_id: asks for entity_id, (*_, asks) in entities.items() if asks is not None}
        assert {entity_id: does_ask(entity_id) for entity_id in wanted} == wanted
        await hub.set_state(entity_id="lock.late", state="locked", attributes={})  # as its integration starts
        await eventually(lambda: does_ask("scene.early"))
    for entity_id in (*entities, "lock.late"):
        await hub.remove(entity_id=entity_id)


async def test_an_unavailable_entity_is_offline(hub, talking_to_hub):
    lamp = {"entity_id": "light.porch", "attributes": {"friendly_name": "Porch lantern"}}
    await hub.add(state="off", **lamp)
    async with talking_to_hub() as say:
        await hub.set_state(state="unavailable", **lamp)
        await eventually(lambda: not say.home.is_available(say.home.get("hub:light.porch")))
        assert (await say("turn on the porch lantern"), say.sent) == ("Porch lantern is offline.", [])
    await hub.remove(entity_id="light.porch")


async def test_a_call_that_is_refused_is_not_called_done(hub, talking_to_hub, caplog):
    async with talking_to_hub() as say:
        assert await status(say, "climate.heatpump", target=99) is Status.NOT_SENT
    assert "Home Assistant could not work 'HeatPump'" in caplog.text


@pytest.mark.parametrize("members_are_exposed", [True, False])
async def test_a_group_and_its_members_get_one_command_between_them(hub, talking_to_hub, members_are_exposed):
    members = ["light.oar", "light.mast"]
    for entity_id in (*members, "light.rigging"):
        await hub.add(
            entity_id=entity_id, state="off", attributes={} if entity_id in members else {"entity_id": members}
        )
        await hub.edit(entity_id=entity_id, area="Jetty")
        await hub.expose(entity_id=entity_id, exposed=members_are_exposed or entity_id not in members)
    async with talking_to_hub() as say:
        await say("turn off the lights in the jetty")
        assert {data["entity_id"] for _, data in say.sent} == (
            set(members) if members_are_exposed else {"light.rigging"}
        )
    for entity_id in (*members, "light.rigging"):
        await hub.remove(entity_id=entity_id)


@pytest.mark.parametrize(("platform", "calls"), [("hue", 1), ("mqtt", 2)])
async def test_a_colour_and_a_brightness_go_together_unless_one_would_be_lost(hub, talking_to_hub, platform, calls):
    lit = {"supported_color_modes": ["rgb"], "color_mode": "rgb", "rgb_color": [255, 0, 0], "brightness": 255}
    await hub.add(entity_id="light.beacon", state="on", attributes=lit, platform=platform)
    async with talking_to_hub() as say:
        await say("set the beacon to red at 100 percent")
        assert (len(say.sent), say.sent[0][1]["rgb_color"], say.sent[-1][1]["brightness"]) == (calls, [255, 0, 0], 255)
    await hub.remove(entity_id="light.beacon")
