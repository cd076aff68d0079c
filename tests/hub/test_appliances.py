"""Players, humidifiers, vacuums, lists and the weather of a real Home Assistant."""

from datetime import UTC, datetime, timedelta

from housecall.calls.call import Call, Origin
from housecall.lookups.weather.hub import HubWeather
from tests.support.processes import eventually

LIST = "todo.shopping_list"
VACUUM = "vacuum.demo_vacuum_0_ground_floor"


async def call(say, name, **arguments):
    return await say(name, calls=(Call(name, arguments, Origin.MCP),))


async def test_a_player_searches_plays_and_is_worked(hub, talking_to_hub):
    async with talking_to_hub() as say:

        def work(name, **arguments):
            return call(say, name, device="Jukebox", **arguments)

        assert (
            await work("play_music", query="hardcore vibes", type="song")
            == "Playing Hardcore Vibes by Dune on Jukebox."
        )
        assert "couldn't find" in await work("play_music", query="no such song")
        assert (await work("next_track")).startswith("Playing ")
        for name, arguments, then in (
            ("pause_music", {}, {"state": "paused"}),
            ("set_player_volume", {"volume": 35}, {"volume_level": 0.35}),
            ("mute_player", {"muted": True}, {"is_volume_muted": True}),
            ("set_shuffle", {"shuffle": True}, {"shuffle": True}),
            ("set_repeat", {"repeat": "all"}, {"repeat": "all"}),
            ("turn_off_player", {}, {"state": "off"}),
        ):
            await work(name, **arguments)
            assert [outcome.status for outcome in say.turn.outcomes] == ["done"], name
            assert then.items() <= (await hub.states())["media_player.jukebox"].items()


async def test_a_humidifier_takes_a_level_and_a_mode(hub, talking_to_hub, monkeypatch):
    monkeypatch.setenv("HOUSECALL_HOMEASSISTANT_TOKEN", await hub.token(group="system-admin"))  # they have no unique id
    for name in ("humidifier", "dehumidifier", "hygrostat"):
        await hub.expose(entity_id=f"humidifier.{name}")
    async with talking_to_hub(
        overrides=[
            {"match": "hub:humidifier.humidifier", "room": "Nursery"},
            {"match": "Hygrostat", "kind": "switch", "device_class": "hygrostat"},
        ]
    ) as say:
        assert await say("set the humidifier to 42 percent") == "Set Humidifier to 40 percent."
        assert await say("raise the humidity in the nursery") == "Set Humidifier to 45 percent."
        assert await say("undo") == "Set Humidifier to 40 percent."
        assert await say("把除湿机调到50%") == "已把Dehumidifier调到百分之50。"
        assert await say("set the hygrostat to eco") == "Set Hygrostat to eco."
        await say("turn up the dehumidifier")
        assert (say.sent, say.turn.expects_answer) == ([], True)


async def test_a_vacuum_cleans_the_rooms_that_are_named_and_no_others(hub, talking_to_hub):
    areas = {name: await hub.area(name=name, floor="Below") for name in ("Pantry", "Dining Room")}
    await hub.area(name="Attic")
    await hub.edit(entity_id="light.kitchen_lights", area="Attic")
    mapping = {areas["Pantry"]: ["kitchen"], areas["Dining Room"]: ["living_room"]}
    await hub.edit(entity_id=VACUUM, options={"vacuum": {"area_mapping": mapping}})
    async with talking_to_hub(area="Dining Room") as say:
        assert await say("vacuum the pantry") == "Sent Demo vacuum 0 ground floor to clean Pantry."
        for text, rooms in (
            ("clean the pantry and the dining room", ["Pantry", "Dining Room"]),
            ("vacuum in here", ["Dining Room"]),
            ("vacuum everywhere except the pantry", ["Dining Room"]),
            ("打扫一下餐厅", ["Dining Room"]),
        ):
            await say(text)
            assert say.sent == [
                ("vacuum.clean_area", {"entity_id": VACUUM, "cleaning_area_id": [areas[r] for r in rooms]})
            ], text
        assert ("Pantry and Dining Room" in await say("vacuum the attic"), say.sent) == (True, [])


async def test_a_lock_that_is_left_out_is_said_to_be(hub, talking_to_hub):
    async with talking_to_hub() as say:
        for text in ("lock the back door", "is the back door locked", "把后门锁上"):
            assert "Home Assistant" in await say(text), text
        assert "Home Assistant" not in await say("turn on the disco ball")


async def test_its_to_do_list_is_one_of_the_lists(hub, talking_to_hub):
    async def items():
        listed = (await hub.call(service="todo.get_items", respond=True, entity_id=LIST))[LIST]["items"]
        return {item["summary"]: item["status"] for item in listed}

    await hub.call(service="todo.add_item", entity_id=LIST, item="capers")
    async with talking_to_hub() as say:
        await say("add milk and eggs to the shopping list")
        assert await items() == dict.fromkeys(("capers", "milk", "eggs"), "needs_action")
        await say("remove the eggs from the shopping list")
        assert (await items()).get("eggs") != "needs_action"
        await say("undo")
        assert (await items())["eggs"] == "needs_action"
        await hub.call(service="todo.update_item", entity_id=LIST, item="capers", rename="olives")
        await eventually(lambda: say.house.hub.todo.by_list[LIST][0].summary == "olives")
        assert "olives, milk and eggs" in await say("what's on my shopping list")
        await hub.expose(entity_id=LIST, exposed=False)
        await eventually(lambda: not say.house.hub.exposed("todo"))
        assert "olives" not in await say("what's on my shopping list")
    await hub.expose(entity_id=LIST)


async def test_its_weather_needs_no_other_service(hub, talking_to_hub, monkeypatch):
    monkeypatch.setenv("HOUSECALL_HOMEASSISTANT_TOKEN", await hub.token(group="system-admin"))  # it has no unique id
    await hub.expose(entity_id="weather.demo_weather_south", exposed=False)
    async with talking_to_hub() as say:
        assert "You can expose it" in await say("what's the weather")
    await hub.expose(entity_id="weather.demo_weather_south")
    async with talking_to_hub() as say:
        assert (await say("what's the weather")).startswith("It's 22 degrees and clear here.")
        assert (await say("what's the weather tomorrow")).startswith("Tomorrow here:")
        assert "only knows the weather at home" in await say("what's the weather in Oslo")
        forecast = await HubWeather(say.house.hub).forecast(0, 0)
        told = await hub.call(
            service="weather.get_forecasts", respond=True, entity_id="weather.demo_weather_south", type="daily"
        )
        day = told["weather.demo_weather_south"]["forecast"][2]
        date = datetime.fromisoformat(day["datetime"]).astimezone(UTC).date()
        assert date - forecast.now.date() >= timedelta(1)
        assert {hour.temperature for hour in forecast.coming if hour.time.date() == date} == {
            day["templow"],
            day["temperature"],
        }
