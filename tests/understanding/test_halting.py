from dataclasses import replace

import pytest

from housecall.functions.own import OwnFunction
from housecall.understanding.halting import LONGEST_TRAVEL_S, Halting
from housecall.understanding.meaning import Act, Context
from housecall_devices.device import Ability, Trait
from tests.understanding.homes import Talk


class Room:
    """A conversation with the reader ahead of the rules, and a clock that stands still."""

    def __init__(self, code="en", own=()):
        self.talk, self.context, self.now = Talk(code, own), Context(), 0
        self.halting = Halting(self.talk.home, self.talk.rules, lambda: self.now)

    def device(self, name):
        return next(device for device in self.talk.home.devices if device.name == name)

    def report(self, name, **state):
        self.talk.home.record(self.device(name).id, {Trait(trait): value for trait, value in state.items()})

    def say(self, said, area=None):
        area = area or self.talk.area
        for text in said.split(" → "):
            reading = self.halting.read(text, area, self.context) or self.talk.rules.read(text, area, self.context)
            self.context = reading.context
            calls = reading.meaning.calls if isinstance(reading.meaning, Act) else ()
            self.halting.note(calls, area)
        names = {device.id: device.name for device in self.talk.home.devices}
        done = [f"{call.name} {names.get(call.arguments.get('device'), '')}".strip() for call in calls]
        return ", ".join(done) or type(reading.meaning).__name__.lower()


@pytest.mark.parametrize(
    ("said", "result"),
    [
        ("open the shades → stop", "stop_cover Left Shade, stop_cover Right Shade"),
        ("lower the left shade → is the kettle on → who invented the lamp → Stop, stop!", "stop_cover Left Shade"),
        ("lower the left shade → dim the lights → stop it please", "stop_cover Left Shade"),
        ("lower the left shade → that's enough", "stop_cover Left Shade"),
        ("start Dusty → halt", "stop_vacuum Dusty"),
        ("water the garden → stop", "stop_valve Sprinklers"),
        ("lower the left shade → be quiet", "cancel"),
        ("lower the left shade → is the kettle on → that's enough", "cancel"),
        ("lower the left shade → stop → stop", "cancel"),
        ("lower the left shade → don't stop", "decline"),
        ("lower the left shade → stop the fan", "turn_off_fan"),
        ("stop", "cancel"),
        ("turn on the fan → stop", "cancel"),
        ("turn on the fan → stop it", "turn_off_fan"),
        ("turn on the den lamp → stop it", "cancel"),
    ],
)
def test_english(said, result):
    assert Room().say(said) == result


@pytest.mark.parametrize(
    ("said", "result"),
    [("拉开窗帘 → 卧室湿度多少 → 停停停", "stop_cover 纱帘"), ("拉开窗帘 → 别说了", "cancel"), ("开灯 → 停", "cancel")],
)
def test_chinese(said, result):
    assert Room("zh").say(said) == result


def test_it_is_halted_for_as_long_as_it_reports_moving():
    room = Room()
    room.say("start Dusty → lower the left shade → lights off")
    room.now += LONGEST_TRAVEL_S
    assert room.say("stop") == "cancel"
    room.report("Dusty", activity="cleaning")
    assert room.say("stop", area="Attic") == "cancel"
    assert room.say("stop") == "stop_vacuum Dusty"


def test_what_has_arrived_or_gone_is_left_alone():
    room = Room()
    room.say("close the shades → lights off")
    room.report("Left Shade", position=0)
    room.talk.home.remove(room.device("Right Shade").id)
    assert room.say("stop") == "cancel"


def test_a_valve_that_cannot_stop_halfway_is_shut():
    room = Room()
    room.talk.home.put(replace(room.device("Sprinklers"), abilities={Trait.MOTION: Ability(choices=("open", "close"))}))
    assert room.say("water the garden → stop") == "close_valve Sprinklers"


def test_a_function_of_the_users_own_keeps_its_phrase():
    assert Room(own=(OwnFunction("brake", "Halt.", ["stop"], {}, print),)).say("open the shades → stop") == "brake"


BLIND = """
[[devices]]
name = "Blind"
kind = "cover"
room = "Lounge"
topic = "home/blind/set"
"""


async def test_the_stop_reaches_the_broker(talking):
    async with talking(BLIND) as say:
        await say("close the blind")
        await say("is the blind open")
        assert [(message.topic, message.payload) for message in (await say("stop")).published] == [
            ("home/blind/set", "STOP")
        ]
        assert (await say("stop")).reply == "Okay."
