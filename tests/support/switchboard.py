"""A switchboard on a real broker, and announcements of each protocol to fill it with."""

import json
from contextlib import asynccontextmanager

ROOM_WORDS = {"kitchen": "Kitchen", "office": "Office", "bedroom": "Bedroom", "hall": "Hall", "卧室": "卧室"}
CLASS_WORDS = {"garage door": "garage", "gate": "gate", "gas": "gas", "curtain": "curtain", "车库门": "garage"}


def link_of(board):
    return board.backends[0].link


class Bench:
    """A switchboard, and a second client that stands in for every device."""

    def __init__(self, board, other):
        self.board, self.home, self.other = board, board.home, other
        self.seen = []
        self.mqtt, self.link = board.backends[0], link_of(board)
        other.subscribe("#", self.seen.append)

    @property
    def names(self):
        return sorted(device.name for device in self.home.devices)

    def device(self, name):
        [device] = [device for device in self.home.devices if device.name == name]
        return device

    def state(self, name):
        return {trait.value: value for trait, value in self.home.state(self.device(name)).items()}

    def send(self, topic, payload, retain=False):
        from housecall_devices.orders import Message

        text = payload if isinstance(payload, str) else json.dumps(payload)
        assert self.other.publish(Message(topic, text), retain)

    async def publish(self, topic, payload, retain=False):
        """Returns once the switchboard has dealt with it."""
        self.send(topic, payload, retain)
        assert await self.other.flush(30)
        assert await self.board.ready()

    def answer(self, command_topic, *replies):
        self.other.subscribe(command_topic, lambda _: [self.send(*reply) for reply in replies])

    def order(self, name, **change):
        from housecall_devices.device import Trait
        from housecall_devices.orders import Order

        return Order(self.device(name), {Trait(trait): value for trait, value in change.items()})

    async def apply(self, *orders):
        assert await self.other.flush(30)
        return await self.board.apply(orders)

    async def status(self, name, **change):
        return (await self.apply(self.order(name, **change))).outcomes[0].status


@asynccontextmanager
async def bench_on(address, through=None, wait_seconds=20, **settings):
    """The wait is long, so that load cannot turn an answer into silence. Tests of silence shorten it."""
    from housecall_devices.backends.mqtt import MqttBackend
    from housecall_devices.link import Link
    from housecall_devices.settings import BrokerSettings, DeclaredDevice, Override
    from housecall_devices.switchboard import Switchboard

    devices, discovery = (
        list(map(DeclaredDevice.model_validate, settings.pop("devices", ()))),
        settings.pop("discovery", None),
    )
    settings["own_rooms"] = [device.room for device in devices if device.room]
    settings["overrides"] = [Override.model_validate(each) for each in settings.get("overrides", ())]
    async with (
        Link(BrokerSettings(address=through or address), "switchboard") as link,
        Link(BrokerSettings(address=address), "devices") as other,
    ):
        board = Switchboard(
            [MqttBackend(link, devices, discovery)],
            room_words=ROOM_WORDS,
            class_words=CLASS_WORDS,
            wait_seconds=wait_seconds,
            **settings,
        )
        bench = Bench(board, other)
        assert await board.ready()
        assert await other.wait_connected(30)
        yield bench


def parse(protocol, topic, payload):
    """The drivers by name, and the skipped items, that one message gives."""
    from housecall_devices.driver import Driver
    from housecall_devices.protocols.protocol import announcements

    data = payload if isinstance(payload, bytes) else json.dumps(payload).encode()
    items = [item for announcement in announcements(protocol, topic, data) for item in announcement.items]
    drivers = {item.device.name: item for item in items if isinstance(item, Driver)}
    return drivers, [item for item in items if not isinstance(item, Driver)]


def commands(driver, known=None, **change):
    """The topic and payload of each message for a change, with JSON objects parsed."""
    from housecall_devices.device import Trait

    traits = {Trait(trait): value for trait, value in change.items()}
    assert all(map(driver.device.can_set, traits))
    messages = driver.encode(traits, known or {})
    return [(each.topic, json.loads(each.payload) if each.payload[:1] == "{" else each.payload) for each in messages]


def reading(driver, topic, payload):
    from housecall_devices.payload import Payload

    message = Payload((payload if isinstance(payload, str) else json.dumps(payload)).encode())
    reports = [feed.read(message) for feed in driver.feeds if feed.topic == topic]
    assert reports, f"it does not follow {topic}"
    abilities = driver.device.abilities
    return {trait.value: value for report in reports for trait, value in report.items() if trait in abilities}


def entity(platform, slug, name, /, **config):
    """The topic and payload by which Home Assistant's discovery announces a device with one entity."""
    base = {"~": slug, "name": None, "uniq_id": slug, "cmd_t": "~/set", "stat_t": "~/state"}
    return f"homeassistant/{platform}/{slug}/config", base | {"dev": {"ids": slug, "name": name}} | config


def feature(kind, name, key=None, access=7, **more):
    return {"type": kind, "name": name, "property": key or name, "access": access} | more


def on_off(key="state", **more):
    return feature("binary", "state", key, **{"value_on": "ON", "value_off": "OFF"} | more)


def zigbee_light():
    level = feature("numeric", "brightness", value_min=0, value_max=254)
    white = feature("numeric", "color_temp", value_min=250, value_max=454)
    return {"type": "light", "features": [on_off(), level, white, feature("composite", "color_xy", "color")]}


def zigbee_switch(endpoint=None):
    return {"type": "switch", "endpoint": endpoint, "features": [on_off(f"state_{endpoint}" if endpoint else "state")]}


def zigbee_node(address, name, *exposes, **more):
    return {"ieee_address": address, "friendly_name": name, "definition": {"exposes": list(exposes)}} | more


def zigbee_group(number, name, *addresses, **more):
    members = [{"ieee_address": address, "endpoint": 1} for address in addresses]
    return {"id": number, "friendly_name": name, "members": members} | more


def tasmota_board(name, topic="board", mac="A1B2C3D4E5F6", **more):
    config = {"dn": name, "fn": [name, None], "hn": "host", "mac": mac, "t": topic, "ft": "%prefix%/%topic%/"}
    config |= {"tp": ["cmnd", "stat", "tele"], "onln": "Online", "ofln": "Offline", "rl": [1, 0, 0, 0]}
    config |= {"state": ["OFF", "ON", "TOGGLE", "HOLD"], "so": {"4": 0, "20": 0}, "lt_st": 0, "lk": 1, "if": 0}
    return f"tasmota/discovery/{mac}/config", config | more
