"""An intent that has an opposite is acted on only if a word in the sentence backs it."""

from dataclasses import replace

from housecall.languages.text import tokens
from housecall.understanding.parser.intents import STEPS
from housecall.understanding.slots.command import Command
from housecall.understanding.slots.cues import Cues, implied, resolver_cues

BACKED = implied(("backed", True))  # by the words of an earlier turn
DOUBTED = implied(("doubted", True))  # it needs a yes, whatever is answered to the question about it
_PAIRS = (
    ("up", "down"), ("brighter", "dimmer"), ("warmer", "cooler"), ("faster", "slower"), ("louder", "quieter"),
    ("left", "right"),
)  # fmt: skip
_SIGNS = STEPS | {"louder": 1, "quieter": -1}
OPPOSITES = {one: other for pair in _PAIRS for one, other in (pair, pair[::-1])}
_UP = {"step": ("up",), "more": ("up",)}
_DOWN = {"step": ("down",), "more": ("down",)}
_BACKED_BY: dict[str, dict[str, tuple[str, ...]]] = {
    "on": {
        "action": ("on", "open", "start", "browse", "press", "clean"),
        "implied": (),
        "outward": (),
        "step": ("up",),
        "trait": ("swing",),
    },
    "off": {"action": ("off", "close", "stop", "pause"), "inward": ()},
    "lock": {"action": ("lock", "close")},
    "unlock": {"action": ("unlock", "open")},
    "up": _UP | {"feel": ("little",), "action": ("open",)},
    "down": _DOWN | {"feel": ("much",)},
    "brighter": _UP | {"feel": ("dark", "little")},
    "dimmer": _DOWN | {"feel": ("bright", "much")},
    "warmer": _UP | {"feel": ("cold",), "white": ("2700",)},
    "cooler": _DOWN | {"feel": ("hot", "stuffy"), "white": ("5500",)},
    "faster": _UP | {"feel": ("little",)},
    "slower": _DOWN | {"feel": ("much",)},
    "louder": _UP | {"feel": ("little",)},
    "quieter": _DOWN | {"feel": ("much",)},
    "cancel_schedule": {"cancels": (), "silences": (), "skips": (), "negation": (), "action": ("off", "close", "stop")},
    "left": {"side": ("left",)},
    "right": {"side": ("right",)},
}


def is_backed(intent: str, cues: Cues, names_a_product: bool = False) -> bool:
    """To want coffee or light is to ask for it to be switched on."""
    if cues.has("backed") or (intent == "on" and names_a_product and cues.has("wants")):
        return True
    return intent not in _BACKED_BY or any(cues.has(role, *values) for role, values in _BACKED_BY[intent].items())


def against_its_complaint(command: Command) -> Command:
    """ "It's getting colder" is no order to cool. What would mend it is asked about."""
    if (sign := _SIGNS.get(command.intent)) is None:
        return command
    if resolver_cues(tokens(command.said)).of("mended_by") != {"down" if sign > 0 else "up"}:
        return command
    return replace(command, intent=OPPOSITES[command.intent], cues=command.cues | BACKED | DOUBTED)
