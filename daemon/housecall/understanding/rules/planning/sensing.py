"""Questions that a sensor answers, though they name none: what a device draws, and whether anyone is there."""

from dataclasses import replace

from housecall.understanding.rules.frames.mentions import Mention, mentions
from housecall.understanding.rules.home.index import Devices
from housecall.understanding.rules.targeting.targets import candidates
from housecall.understanding.rules.verdict import Scene
from housecall.understanding.rules.words.parts import PLACES, Part, has, implicit, values
from housecall_devices.device import Kind

Sensed = tuple[Mention, Devices]  # with no devices if the home has no such sensor


def sensed(parts: list[Part], scene: Scene) -> Sensed | None:
    """None for any other question."""
    if has(parts, "action", "trait", "past"):
        return None
    named = mentions([part for part in parts if "meters" not in part], scene.index, listed=False)
    if len(named) != 1:
        return None
    if named[0].head and (classes := values(parts, "meters")):
        return _meter(named[0], classes[0], scene)
    if has(parts, "somebody") and not named[0].descriptions and named[0].has(*PLACES, "here"):
        mention = replace(named[0], among=scene.index.having("kind", Kind.BINARY_SENSOR)).plus(implicit(thing="motion"))
        return mention, candidates(mention, scene) & (scene.index.everything if mention.places else scene.here)
    return None


def _meter(device: Mention, device_class: str, scene: Scene) -> Sensed:
    """A plug's sensors bear its name, with a word added."""
    index, words = scene.index, list[Part]()
    for part in device.parts:
        is_a_name = "name" in part and not part.any(PLACES | {"thing"})
        words += index.pieces(list(part.words)) if is_a_name else [part.without("name") if "name" in part else part]
    described = (word if word.tags else word.retagged(word=True) for word in words)
    mention = Mention((*described, implicit(thing="power_use")))
    found = candidates(mention, scene)
    return Mention((*device.places, implicit(thing="power_use"))), found & index.having("class", device_class) or found
