"""The last turn's calls as frames again, so that "the bathroom too" or "a bit more" can build on them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from housecall.calls.call import Call
from housecall.functions.catalog import Catalog
from housecall.understanding.rules.frames.frame import Frame
from housecall.understanding.rules.frames.mentions import Mention, mention_of
from housecall.understanding.rules.frames.sharing import amended
from housecall.understanding.rules.home.index import Devices, union
from housecall.understanding.rules.targeting.addressing import addressed
from housecall.understanding.rules.verdict import Scene
from housecall.understanding.rules.words.parts import NOMINAL, Amount, Part, implicit

_ACTIONS = {"turn_on": "on", "turn_off": "off", "activate": "on"} | {
    verb: verb for verb in ("open", "close", "stop", "start", "pause", "dock", "lock", "unlock", "press")
}
_PERCENTS = ("brightness", "speed", "position", "tilt")
_STEPPED = {"adjust_brightness": "brightness", "adjust_temperature": "warmth", "adjust_fan_speed": "speed"}


@dataclass(frozen=True, slots=True)
class Recalled:
    effects: tuple[Part, ...] = ()
    devices: Devices = 0  # of the calls with those effects
    all_devices: Devices = 0
    is_question: bool = False


def recall(catalog: Catalog, scene: Scene) -> Recalled:
    if not (calls := scene.context.calls):
        return Recalled()
    last = calls[-1]
    targets = [(call, addressed(call, catalog, scene)) for call in calls]
    alike = union(devices for call, devices in targets if call.name == last.name)
    if "everything" in last.name:
        return Recalled(tuple(_effects(last)))
    return Recalled(tuple(_effects(last)), alike, union(devices for _, devices in targets), last.name == "get_state")


def _effects(call: Call) -> Iterator[Part]:
    arguments = call.arguments
    if action := next((action for prefix, action in _ACTIONS.items() if call.name.startswith(f"{prefix}_")), None):
        yield implicit(action=action)
    if call.name in ("turn_left", "turn_right"):
        yield implicit(side=call.name.removeprefix("turn_"))
    for name, value in arguments.items():
        if name in _PERCENTS:
            yield implicit(amount=Amount(value, "percent", "to"))
        if name in ("tilt", "brightness"):
            yield implicit(trait=name)
        elif name in ("temperature", "angle", "kelvin", "value"):
            unit = {"kelvin": "kelvin", "value": None}.get(name, arguments.get("unit", "degree"))
            yield implicit(amount=Amount(value, unit, None if name == "angle" else "to"))
        elif name in ("color", "mode", "site"):
            yield implicit(**{name: value})
    if isinstance(by := arguments.get("by"), int | float):
        warms = call.name == "adjust_color_temperature"
        trait = {"trait": "warmth"} if warms else {"trait": _STEPPED[call.name]} if call.name in _STEPPED else {}
        yield implicit(step="up" if (by > 0) != warms else "down", **trait)
        yield implicit(amount=Amount(abs(by), None, "by"))


def continued(frame: Frame, last: Recalled, scene: Scene) -> Frame:
    """A fragment, filled in from the last turn. A frame that is whole comes back as it is."""
    if not last.effects or last.is_question or frame.unexplained:
        return frame
    before = Frame(last.effects, (mention_of(last.devices),) if last.devices else (), roles=frozenset({"verb"}))
    names_a_target = any(mention.has(*NOMINAL, "other", "all", "home") for mention in frame.mentions)
    if (
        names_a_target
        and not frame.is_decisive
        and frame.has("also", "joiner", "corrects", "instead", "again", "other")
    ):
        if frame.has("provide", "wish") or (
            any(mention.is_a_scene(scene.index) for mention in frame.mentions) and last.effects[0].get("action") != "on"
        ):
            return frame
        return replace(
            frame, effects=last.effects, mentions=tuple(_like_before(m, last, scene) for m in frame.mentions)
        )
    if names_a_target:
        return (
            replace(frame, mentions=tuple(_like_before(m, last, scene) for m in frame.mentions))
            if frame.has("also", "corrects", "one")
            else frame
        )
    if frame.effects and all(part.any(("more", "size")) and "step" not in part for part in frame.effects):
        return _further(frame, before)
    if frame.is_decisive and frame.has("corrects") and not frame.has("mild"):
        return replace(amended(before, frame, scene.index), roles=frame.roles | before.roles)
    return frame


def _further(frame: Frame, before: Frame) -> Frame:
    """ "A bit more" goes on in the direction of the last step."""
    kept = [part for part in before.effects if part.any(("step", "side")) or part.get("action") in ("open", "close")]
    if not kept:
        return frame
    if any("side" in part for part in kept):
        kept.append(implicit(size="small"))
    return replace(frame, effects=(*kept, *frame.effects), mentions=before.mentions)


def _like_before(mention: Mention, last: Recalled, scene: Scene) -> Mention:
    if not last.devices:
        return mention if mention.head else mention.plus(implicit(thing="everything"))
    return mention.like(mention_of(last.devices), scene.index)
