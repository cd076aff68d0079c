"""A real Home Assistant for the tests, on loopback. It runs in an environment of its own: see tests/support/hub.py.

python -P server.py FOLDER

It prints one line of JSON once it is ready. Then it runs each line of its input as a call of a method of `Rig`,
`[name, arguments]`, and prints the result. It speaks TLS if the folder holds hub.crt and hub.key. In a folder where it
has run before it is ready as early as in a real restart, with no integration loaded until `finish_starting`.
"""

import asyncio
import json
import logging
import socket
import sys
from datetime import timedelta
from pathlib import Path

from homeassistant import bootstrap, config_entries, core, loader
from homeassistant.components import conversation, demo, media_player
from homeassistant.components.demo.media_player import MUSIC_PLAYER_SUPPORT, DemoMusicPlayer
from homeassistant.components.homeassistant.exposed_entities import async_expose_entity
from homeassistant.components.http import config as http
from homeassistant.components.network import util as network
from homeassistant.core_config import async_process_ha_core_config
from homeassistant.helpers import area_registry, device_registry, entity_registry, floor_registry
from homeassistant.setup import async_setup_component

DEMO_PLATFORMS = (
    *("binary_sensor", "button", "climate", "cover", "fan", "humidifier", "light", "lock", "media_player", "number"),
    *("select", "sensor", "switch", "vacuum", "valve", "water_heater", "weather"),
)
CONFIGURATION = {
    "input_boolean": {"guests": {"name": "Guest mode"}},
    "script": {
        "welcome": {
            "alias": "Welcome home",
            "sequence": [{"action": "input_boolean.turn_on", "target": {"entity_id": "input_boolean.guests"}}],
        }
    },
    "scene": [
        {"id": "cosy", "name": "Cosy", "entities": {"light.bed_light": {"state": "on", "brightness": 51}}},
        {"id": "arrival", "name": "Arrival", "entities": {"lock.front_door": "unlocked"}},
    ],
}


class Rig:
    def __init__(self, hass):
        self.hass, self.calls = hass, []
        self.entities, self.devices = entity_registry.async_get(hass), device_registry.async_get(hass)
        self.areas, self.floors = area_registry.async_get(hass), floor_registry.async_get(hass)
        hass.bus.async_listen("call_service", core.callback(lambda event: self.calls.append(dict(event.data))))

    async def finish_starting(self):
        hass = self.hass
        for domain in ("conversation", "demo", *CONFIGURATION):
            assert await async_setup_component(hass, domain, CONFIGURATION), domain
        await hass.async_start()
        await hass.async_block_till_done()
        await add_player(hass)

    async def token(self, group="system-users"):
        user = await self.hass.auth.async_create_user("Somebody", group_ids=[group])
        refresh = await self.hass.auth.async_create_refresh_token(
            user, client_name="Housecall", token_type="long_lived_access_token", access_token_expiration=timedelta(1)
        )
        return self.hass.auth.async_create_access_token(refresh)

    async def revoke(self, token):
        self.hass.auth.async_remove_refresh_token(self.hass.auth.async_validate_access_token(token))

    async def area(self, name, floor=None, aliases=()):
        floor_id = floor and (self.floors.async_get_floor_by_name(floor) or self.floors.async_create(floor)).floor_id
        area = self.areas.async_get_or_create(name)
        return self.areas.async_update(area.id, floor_id=floor_id, aliases=set(aliases)).id

    async def device(self, name, area):
        [entry] = self.hass.config_entries.async_entries("demo")
        device = self.devices.async_get_or_create(config_entry_id=entry.entry_id, identifiers={("demo", name)})
        return self.devices.async_update_device(device.id, area_id=self.areas.async_get_or_create(area).id).id

    async def add(self, entity_id, state, attributes, platform="test", unique_id=None, device_id=None, mac=None):
        """An entity with no integration behind it."""
        domain, _, name = entity_id.partition(".")
        if mac:
            [entry] = self.hass.config_entries.async_entries("demo")
            device_id = self.devices.async_get_or_create(config_entry_id=entry.entry_id, connections={("mac", mac)}).id
        self.entities.async_get_or_create(
            domain, platform, unique_id or name, suggested_object_id=name, device_id=device_id
        )
        self.hass.states.async_set(entity_id, state, attributes)

    async def remove(self, entity_id):
        self.entities.async_remove(entity_id)
        self.hass.states.async_remove(entity_id)

    async def edit(self, entity_id, area=None, options=None, **changes):
        if area and (device_id := self.entities.async_get(entity_id).device_id):
            self.devices.async_update_device(device_id, area_id=self.areas.async_get_or_create(area).id)
        elif area:
            changes["area_id"] = self.areas.async_get_or_create(area).id
        self.entities.async_update_entity(entity_id, **changes)
        for domain, values in (options or {}).items():
            self.entities.async_update_entity_options(entity_id, domain, values)

    async def expose(self, entity_id, exposed=True):
        async_expose_entity(self.hass, "conversation", entity_id, exposed)

    async def set_state(self, entity_id, state, attributes):
        self.hass.states.async_set(entity_id, state, attributes)

    async def states(self):
        return {each.entity_id: {"state": each.state, **each.attributes} for each in self.hass.states.async_all()}

    async def call(self, service, respond=False, **data):
        return await self.hass.services.async_call(*service.split("."), data, blocking=True, return_response=respond)

    async def take_calls(self):
        calls, self.calls[:] = list(self.calls), []
        return [[f"{call['domain']}.{call['service']}", call["service_data"]] for call in calls]

    async def add_agent(self, port):
        """As a user would, through the Wyoming integration's own dialogue. Returns the agent's id."""
        flows = self.hass.config_entries.flow
        flow = await flows.async_init("wyoming", context={"source": "user"})
        result = await flows.async_configure(flow["flow_id"], {"host": "127.0.0.1", "port": port})
        await self.hass.async_block_till_done()
        [agent] = entity_registry.async_entries_for_config_entry(self.entities, result["result"].entry_id)
        return agent.entity_id

    async def converse(self, agent_id, text, conversation_id=None, **more):
        said = await conversation.async_converse(
            self.hass, text, conversation_id, core.Context(), agent_id=agent_id, **more
        )
        return said.as_dict()


def write_settings(folder):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        settings = http._DEFAULT_CONFIG | {"server_host": ["127.0.0.1"], "server_port": probe.getsockname()[1]}
    if (folder / "hub.crt").exists():
        settings |= {"ssl_certificate": str(folder / "hub.crt"), "ssl_key": str(folder / "hub.key")}
    stored = {"key": "http", "version": http.STORAGE_VERSION, "minor_version": http.STORAGE_MINOR_VERSION}
    (folder / ".storage").mkdir()
    data = {"stable": settings, "pending": None, "yaml_migration_done": True}
    (folder / ".storage/http").write_text(json.dumps(stored | {"data": data}))
    (folder / "configuration.yaml").write_text("{}\n")


async def start(hass):
    """Its usual start would install packages and search the network."""
    network.async_get_source_ip = lambda _: "127.0.0.1"  # which it finds out by addressing a public server
    loader.async_setup(hass)
    hass.config.skip_pip = True
    hass.config_entries = config_entries.ConfigEntries(hass, {})
    await loader.async_get_custom_components(hass)
    assert await bootstrap.async_load_base_functionality(hass)
    assert await async_setup_component(hass, "homeassistant", {})
    await async_process_ha_core_config(hass, {"unit_system": "metric", "time_zone": "UTC"})
    hass.config.internal_url = "http://127.0.0.1"  # with TLS and none, it would load its cloud
    demo.COMPONENTS_WITH_CONFIG_ENTRY_DEMO_PLATFORM[:] = DEMO_PLATFORMS  # the others need cameras and codecs
    for domain in ("http", "auth", "websocket_api", "config"):
        assert await async_setup_component(hass, domain, {}), domain
    await hass.http.start()  # as it does once its frontend is loaded, long before the rest
    hass.http.start = lambda: asyncio.sleep(0)


async def onboard(hass):
    flows = hass.config_entries.flow
    await flows.async_configure((await flows.async_init("shopping_list", context={"source": "user"}))["flow_id"], {})
    await hass.async_block_till_done()
    await hass.auth.async_create_user("Owner", group_ids=["system-admin"])  # or the first other would become that


async def add_player(hass):
    """The demo's players either search or play."""
    features = media_player.MediaPlayerEntityFeature

    class Jukebox(DemoMusicPlayer):
        _attr_supported_features = MUSIC_PLAYER_SUPPORT | features.PLAY_MEDIA | features.SEARCH_MEDIA
        _attr_unique_id = "jukebox"

        async def async_search_media(self, query):
            facts = {"media_class": "track", "media_content_type": "music", "can_play": True, "can_expand": False}
            titles = [
                (str(at), title)
                for at, (_, title) in enumerate(self.tracks)
                if query.search_query.lower() in title.lower()
            ]
            found = [media_player.BrowseMedia(media_content_id=at, title=title, **facts) for at, title in titles]
            return media_player.SearchMedia(result=found)

        async def async_play_media(self, media_type, media_id, **_):
            self._cur_track, self._attr_state = int(media_id), media_player.MediaPlayerState.PLAYING
            self.async_write_ha_state()

    await hass.data[media_player.DATA_COMPONENT].async_add_entities([Jukebox("Jukebox")])


async def main(folder):
    if is_new := not (folder / ".storage").exists():
        write_settings(folder)
    hass = core.HomeAssistant(str(folder))
    try:
        await start(hass)
        rig = Rig(hass)
        if is_new:
            await rig.finish_starting()
            await onboard(hass)
        print(json.dumps({"port": hass.http.server_port}), flush=True)
        while line := await asyncio.to_thread(sys.stdin.readline):
            name, arguments = json.loads(line)
            try:
                answer = {"result": await getattr(rig, name)(**arguments)}
            except Exception as error:
                logging.exception("%s failed", name)
                answer = {"error": repr(error)}
            print(json.dumps(answer, default=str), flush=True)
    finally:
        await hass.async_stop(force=True)


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1])))
