"""A whole assistant for a home that a test lists, whose devices obey inside this process."""

from contextlib import asynccontextmanager

import pytest


def _device(number, line):
    """From "room | kind/class | name | state", where the state may be ? for unknown, or offline."""
    from housecall_devices.device import Ability, Device, Kind, Trait

    room, sort, name, state = (field.strip() for field in line.split("|"))
    kind, _, device_class = sort.partition("/")
    words = {"on": True, "off": False, "locked": True, "unlocked": False, "open": True, "closed": False}
    value, _, unit = state.partition(" ")
    trait = {"lock": Trait.LOCKED, "cover": Trait.MOTION}.get(kind, Trait.VALUE if "sensor" in kind else Trait.POWER)
    abilities = {trait: Ability(settable="sensor" not in kind, reported=True, unit=unit or None)}
    device = Device(f"d{number}", name, Kind(kind), abilities, room, device_class=device_class or None)
    if state in ("?", "offline"):
        return device, {}, state == "?"
    return device, {trait: state if kind == "cover" else float(value) if unit else words[state]}, True


@pytest.fixture
def furnished(broker):
    """`async with furnished(devices) as say`. The microphone is in the first room. `say.done` lists what was worked."""
    from housecall.app.assembly import catalog_of, open_assistant
    from housecall.app.house import House
    from housecall.conversation.turn import Request
    from housecall.settings.root import Settings
    from housecall_devices.backends.mqtt import MqttBackend
    from housecall_devices.link import Link
    from housecall_devices.settings import BrokerSettings
    from housecall_devices.switchboard import Switchboard

    @asynccontextmanager
    async def furnish(listed, **more):
        given = {
            "language": "en" if listed.isascii() else "zh",
            "model": {"enabled": False},
            "chat": {"enabled": False},
        }
        settings = Settings.model_validate(given | more)
        devices = [_device(*each) for each in enumerate(listed.strip().splitlines())]

        async def say(text="", conversation="one", **request):
            """The reply to the last of these turns, which " → " divides."""
            for sentence in text.split(" → "):
                turn = await say.assistant.answer(Request(sentence, conversation=conversation, **request))
            return turn.reply

        def obeying(device):
            async def act(change):
                say.done.append(device.name)
                board.home.record(device.id, change)
                return True

            return act

        async with Link(BrokerSettings(address=broker.address), "furnished") as link:
            board = Switchboard([mqtt := MqttBackend(link)])
            for device, state, _ in devices:
                board.attach(device, obeying(device))
                board.home.record(device.id, state)
            await board.ready()
            for device, _, is_available in devices:
                board.home.set_available(device.id, is_available)
            house = House(board, devices[0][0].room, mqtt=mqtt)
            async with open_assistant(settings, catalog_of(settings), house, True) as assistant:
                say.assistant, say.home, say.done = assistant, board.home, []
                assistant.online.set()
                yield say

    return furnish
