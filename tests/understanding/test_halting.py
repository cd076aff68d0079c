from dataclasses import replace

from housecall.understanding.halting import LONGEST_TRAVEL_S
from housecall.understanding.meaning import Act, Context
from housecall_devices.device import Ability, Trait
from tests.understanding.reader import Reader


class Room(Reader):
    """One conversation, whose calls are taken to have run."""

    def __init__(self):
        super().__init__("en")
        self.context = Context()

    def device(self, name):
        return next(device for device in self.home.devices if device.name == name)

    def report(self, name, **state):
        self.home.record(self.device(name).id, {Trait(trait): value for trait, value in state.items()})

    def say(self, said, area=None):
        area = area or self.area
        for text in said.split(" → "):
            reading = self.interpreter.read(text, area, self.context)
            self.context = reading.context
            calls = reading.meaning.calls if isinstance(reading.meaning, Act) else ()
            self.motion.note(calls, area)
        names = {device.id: device.name for device in self.home.devices}
        done = [f"{call.name} {names.get(call.arguments.get('device'), '')}".strip() for call in calls]
        return ", ".join(done) or type(reading.meaning).__name__.lower()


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
    room.home.remove(room.device("Right Shade").id)
    assert room.say("stop") == "cancel"


def test_a_valve_that_cannot_stop_halfway_is_shut():
    room = Room()
    room.home.put(replace(room.device("Sprinklers"), abilities={Trait.MOTION: Ability(choices=("open", "close"))}))
    assert room.say("water the garden → stop") == "close_valve Sprinklers"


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
