"""Words that make a whole command, but are said as often of something else. They are asked about first."""

from housecall.understanding.rules.frames.frame import Frame
from housecall.understanding.rules.home.index import Devices, HomeIndex
from housecall.understanding.rules.words.parts import HEADS, NOMINAL
from housecall_devices.device import Kind

_BIDDING = ("verb", "wish", "request", "polite", "prep", "relation", "also", "corrects", "instead")


def may_be_no_order(frame: Frame, devices: Devices, index: HomeIndex, is_a_follow_up: bool) -> bool:
    if len(frame.effects) != 1 or len(frame.mentions) > 1:
        return False
    if frame.has("either_way") and devices & index.having("kind", Kind.LOCK):  # "draw the front door"
        return True
    if frame.has("severs") and devices & index.having("kind", Kind.COVER):  # "cut the curtains"
        return True
    if _may_be_a_place(frame, devices, index):
        return True
    return _is_a_chore(frame) or _may_carry_it(frame, devices, index) or (not is_a_follow_up and _describes(frame))


def _may_be_a_place(frame: Frame, devices: Devices, index: HomeIndex) -> bool:
    """ "On TV" and "on the printer". "On the light" and "on the fan" are orders in much of Asia."""
    is_bare = frame.verb_first and not frame.has("verb", "wish", "request", "polite", "all")
    return is_bare and "locates" in frame.effects[0] and bool(devices & ~index.of_kinds((Kind.LIGHT, Kind.FAN)))


def _describes(frame: Frame) -> bool:
    """ "Green light" and "low lights". "Blue lights" is seldom anything but an order."""
    word = frame.effects[0]
    is_a_quality = "adjective" in word or ("color" in word and not frame.has("plural"))
    return is_a_quality and (frame.verb_first or frame.has("here")) and not frame.has(*_BIDDING)


def _may_carry_it(frame: Frame, devices: Devices, index: HomeIndex) -> bool:
    """ "Put the lamp down" and "take the blinds down"."""
    word = frame.effects[0]
    if not (frame.has("handles") and frame.has(*NOMINAL)) or word.any(("trait", "size")):
        return False
    if devices & index.having("kind", Kind.COVER):
        return frame.has("minus") and (word.get("step") == "down" or word.get("action") == "off")
    if "step" not in word:
        return False
    if devices & index.having("kind", Kind.FAN):
        return not frame.has("sets", "minus")
    return not devices & ~index.being("lamp") and frame.mentions[0].thing != "light"


def _is_a_chore(frame: Frame) -> bool:
    """ "I need to clean up" tells what the speaker is going to do."""
    return frame.has("intends") and frame.effects[0].get("action") == "clean" and not frame.has(*HEADS)
