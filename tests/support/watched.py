"""A daemon's assistant for a home of announced devices that obey, and whose sensors a test works over a real broker."""

import asyncio
from contextlib import asynccontextmanager

import pytest

from tests.support.switchboard import entity

# By slug: the room, the name, the platform, the retained state, and more of the announcement.
DEVICES = {
    "lamp": ("Hall", "Hall Light", "light", "OFF", {}),
    "door": ("Hall", "Front Door", "binary_sensor", "OFF", {"dev_cla": "door"}),
    "lock": ("Hall", "Back Door", "lock", "LOCKED", {}),
    "fan": ("Nursery", "Nursery Fan", "switch", "OFF", {}),
    "warmth": ("Nursery", "Nursery Temperature", "sensor", "22", {"dev_cla": "temperature", "unit_of_meas": "°C"}),
    "motion": ("Nursery", "Nursery Motion", "binary_sensor", "OFF", {"dev_cla": "motion"}),
    "garage": ("Garage", "Garage Door", "cover", "closed", {"dev_cla": "garage"}),
    "washer": ("Garage", "Washer", "switch", "ON", {}),
    "watts": ("Garage", "Washer Power", "sensor", "1", {"dev_cla": "power", "unit_of_meas": "W"}),
    "kettle": ("Kitchen", "Kettle Power", "sensor", "2", {"dev_cla": "power", "unit_of_meas": "kW"}),
    "smoke": ("Kitchen", "Smoke Alarm", "binary_sensor", "OFF", {"dev_cla": "smoke"}),
    "leak": ("Kitchen", "Sink", "binary_sensor", "OFF", {"dev_cla": "moisture"}),
    "rain": ("Garden", "Rain Sensor", "binary_sensor", "OFF", {"dev_cla": "moisture"}),
    "cell": ("Hall", "Front Door Battery", "sensor", "80", {"dev_cla": "battery", "unit_of_meas": "%"}),
}
_REPORTS = {"OPEN": "open", "CLOSE": "closed", "LOCK": "LOCKED", "UNLOCK": "UNLOCKED"}


def announcements(devices=DEVICES):
    for slug, (room, name, platform, state, more) in devices.items():
        yield entity(platform, slug, name, dev={"ids": slug, "name": name, "sa": room}, avty_t="~/there", **more)
        yield f"{slug}/there", "online"
        if state is not None:
            yield f"{slug}/state", state


class Watched:
    def __init__(self, assistant, link, other):
        self.link = link
        self.assistant, self.other, self.turns, self.orders = assistant, other, [], []
        assistant.watchers.append(self.turns.append)
        other.subscribe("+/set", self._obey)

    def _obey(self, incoming):
        from housecall_devices.orders import Message

        slug, order = incoming.topic.split("/")[0], incoming.payload.decode()
        self.orders.append(f"{slug} {order}")
        self.other.publish(Message(f"{slug}/state", _REPORTS.get(order, order)), True)

    async def send(self, topic, *payloads, retain=True):
        """Returns once each has been dealt with, and whatever it set off at once has been done."""
        from housecall_devices.orders import Message

        for payload in payloads:
            assert self.other.publish(Message(topic, payload), retain)
            await self.settled()

    async def settled(self):
        seen = None
        while seen != (seen := (len(self.turns), len(self.orders))) or self._is_busy():
            assert await self.other.flush(30)
            assert await self.link.flush(30)

    def _is_busy(self):
        return any(task.get_name() == "automation" for task in asyncio.all_tasks())

    async def say(self, text, area=None):
        from housecall.conversation.turn import Request

        return (await self.assistant.answer(Request(text, area, "one"))).reply

    async def call(self, name, /, **arguments):
        from housecall.calls.call import Call
        from housecall.conversation.turn import Request

        return (await self.assistant.answer(Request(name, conversation="one", calls=(Call(name, arguments),)))).reply

    async def add(self, device, event, *calls, **more):
        """Each call is a function's name and its device."""
        steps = [
            call if isinstance(call, dict) else {"name": call[0], "arguments": {"device": call[1]}} for call in calls
        ]
        return await self.call("add_automation", devices=[device], event=event, calls=steps, **more)

    @property
    def told(self):
        """What was said unasked."""
        return [turn.reply for turn in self.turns if not turn.request.text]

    @property
    def faults(self):
        return {part: cause for source in self.assistant.faults for part, cause in source().items() if cause}


@pytest.fixture
def watched(broker):
    """`async with watched(**settings) as house`. A second time is a restart, with the states that were left."""
    import json

    from housecall.app.assembly import catalog_of, open_assistant
    from housecall.app.house import open_house
    from housecall.settings.root import Settings
    from housecall_devices.link import Link
    from housecall_devices.orders import Message
    from housecall_devices.settings import BrokerSettings

    starts = []

    @asynccontextmanager
    async def start(devices=DEVICES, **more):
        given = {"broker": broker.address, "area": "Hall", "model": {"enabled": False}, "chat": {"enabled": False}}
        settings = Settings.model_validate(given | more)
        async with Link(BrokerSettings(address=broker.address), "devices") as other:
            assert await other.wait_connected(30)
            for topic, payload in () if starts else announcements(devices):
                other.publish(Message(topic, payload if isinstance(payload, str) else json.dumps(payload)), True)
            assert await other.flush(30)
            starts.append(settings)
            async with (
                open_house(settings) as house,
                open_assistant(settings, catalog_of(settings), house, True) as assistant,
            ):
                own = Watched(assistant, house.mqtt.link, other)
                assert await house.switchboard.ready()
                assistant.online.set()
                await own.settled()
                yield own

    return start
