"""Whatever is said with "when", a turn neither fails nor works a device, and no rule unlocks or opens the way in."""

import random

HOME = """
Hall | light | Hall Light | off
Hall | binary_sensor/door | Front Door | closed
Hall | binary_sensor/motion | Hall Motion | ?
Hall | lock | Back Door | locked
Nursery | sensor/temperature | Nursery Temperature | 22 C
Garage | cover/garage | Garage Door | closed
Garage | switch | Washer | offline
Garage | sensor/power | Washer Power | 400 W
"""
PARTS = (
    "when, whenever, once, every time",
    "the front door, a door, it, the nursery, the washer, someone, the garage, the back door, anything, the moat",
    "opens, is done, goes above 26, drops to minus 9, hits half, is left open, is offline, leaves, is low, uses 2 kw",
    ", , for ten minutes, for 0 seconds, for 900 years, at night, after 25 pm, between 3 and 3, tonight, next week",
)
ACTIONS = "tell me, close it, open it, unlock it, unlock the back door, turn on the light for a bit, remind me, dim it"


async def test_any_sentence_with_when(furnished):
    chance = random.Random(14)
    async with furnished(HOME, demo=True) as say:
        standing = say.assistant.dialogue.decider.interpreter.surroundings.automations
        for number in range(150):
            event = " ".join(chance.choice(part.split(", ")) for part in PARTS)
            action = chance.choice(ACTIONS.split(", "))
            text = chance.choice((f"{event}, {action}", f"{action} {event}"))
            assert "went wrong" not in (reply := await say(text, conversation=str(number))), text
            assert "failed" not in reply, text
        assert len(standing) > 5
        assert not {step.name for one in standing.values() for step in one.steps} & {"unlock_door", "open_cover"}
        assert not say.done
