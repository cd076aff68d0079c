"""Words that make a whole command, but are said as often of something else. They are asked about first."""

from housecall.languages.text import is_han
from housecall.understanding.rules.frames.frame import Frame
from housecall.understanding.rules.frames.mentions import Mention
from housecall.understanding.rules.home.index import Devices, HomeIndex
from housecall.understanding.rules.words.parts import HEADS, NOMINAL
from housecall_devices.device import Kind

_BIDDING = ("verb", "wish", "request", "polite", "prep", "relation", "also", "corrects", "instead")


def may_be_no_order(frame: Frame, devices: Devices, index: HomeIndex, is_a_follow_up: bool) -> bool:
    if len(frame.mentions) > 1:
        return False
    if not frame.has("request", "polite", "urges", "fronts", "wish") and _may_be_a_statement(frame):
        return True
    if len(frame.effects) != 1:
        return False
    if _is_for_people(frame) and not is_a_follow_up:
        return True
    if frame.has("either_way") and devices & index.having("kind", Kind.LOCK):  # "draw the front door"
        return True
    if frame.has("severs") and devices & index.having("kind", Kind.COVER):  # "cut the curtains"
        return True
    if _may_be_a_place(frame, devices, index):
        return True
    return _is_a_chore(frame) or _may_carry_it(frame, devices, index) or (not is_a_follow_up and _describes(frame))


def is_for_someone_else(said: list[Frame], devices: Devices, index: HomeIndex) -> bool:
    """ "Sarah, get the lights" and "turn your light off". A screen or a camera may well be the assistant's own."""
    its_own = index.of_kinds((Kind.SCREEN, Kind.MOUNT, Kind.VACUUM))
    return any(frame.has("person") for frame in said) and bool(devices & ~its_own or said[0].has("address"))


def _may_be_a_statement(frame: Frame) -> bool:
    """Its subject comes first, and nothing marks it as an order."""
    if frame.has("predicts") and not frame.has("praises"):  # "it would be nice to" asks
        return True
    if not frame.effects or frame.verb_first:
        return False
    last, is_named = frame.effects[-1], bool(frame.mentions) and frame.mentions[0].has(*NOMINAL)
    if not is_han(last.text):  # "the lights go off"
        subject = frame.mentions[0] if is_named else Mention()
        is_determined = subject.determined or subject.has("article")
        is_plain = not (subject.located or subject.has("pronoun") or frame.has("modal", "passive"))
        return frame.noun_before_verb and is_determined and subject.has("plural") and is_plain
    if frame.has("size", "also", "again", "particle", "corrects"):
        return False
    if frame.has("modal"):  # 这灯可以调成红色
        return is_named and not frame.has("closes", "action")
    if not frame.has("action"):  # 灯变暗了, 灯是红色的, 温度高
        is_described = frame.has("rights") or ("quality" in last and not frame.has("verb"))
        is_changed = frame.has("perfect") and "complaint" not in last
        has_a_subject = is_named or len(frame.effects) > 1
        return (has_a_subject and (is_described or is_changed)) or (is_changed and "step" in last)
    has_its_result = "result" in last and frame.has("perfect")  # 门锁上了
    return has_its_result and is_named and not frame.has("plural")


def _is_for_people(frame: Frame) -> bool:
    """ "Cool down" and "let's tidy up"."""
    word = frame.effects[0]
    if frame.has("request", "polite", *HEADS):
        return False
    if "bodily" in word:
        return not frame.mentions
    return "tidies" in word and (frame.has("rallies") or not frame.mentions)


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
