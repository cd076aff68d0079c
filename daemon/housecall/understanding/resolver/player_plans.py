"""The calls that a command comes to for a media player."""

from typing import Any

from housecall.understanding.resolver.plan_input import PERCENTS, Incomplete, PlanInput, Planned
from housecall.understanding.slots.titles import tracks_to_skip
from housecall_devices.device import Trait

_PLAIN = {
    "resume_music": "resume_music",
    "restart_track": "restart_track",
    "pause": "pause_music",
    "stop": "stop_music",
}
_SOFTLY, _LOUDLY = 20, 70  # percent


def for_players(order: PlanInput) -> list[Planned]:
    said = order.command.cues.of("music")
    match order.intent:
        case "play_music":
            return [("play_music", _to_play(order, said))]
        case "on" | "off" | "toggle":
            return _switching(order)
        case "up" | "down" | "set":
            return _volume(order)
        case "next_track" | "previous_track":
            return _skipping(order)
        case "mute" | "unmute":
            return [("mute_player", {"muted": order.intent == "mute"})]
        case "shuffle_music":
            return [("set_shuffle", {"shuffle": "shuffles" in said and "ends" not in said})]
        case "repeat_music":
            return [("set_repeat", {"repeat": "off" if "ends" in said else "all" if "all" in said else "one"})]
    return [(_PLAIN[order.intent], {})] if order.intent in _PLAIN else []


def _to_play(order: PlanInput, said: set[str]) -> dict[str, Any]:
    query, level = order.command.text.strip("\"'“”‘’《》「」 "), _level(order)
    arguments = {
        "query": query,
        "type": "station" if order.thing == "radio" and not query else None,
        "shuffle": "shuffles" in said,
        "volume": level or (_SOFTLY if "softly" in said else _LOUDLY if "loudly" in said else None),
    }
    return {name: value for name, value in arguments.items() if value}


def _skipping(order: PlanInput) -> list[Planned]:
    if (tracks := tracks_to_skip(order.command)) is None:
        return []
    if tracks == 1:
        order.take(lambda value: value.number == 1)
        return [(order.intent, {})]
    order.take(lambda _: True)
    return [(order.intent, {"tracks": tracks})]


def _switching(order: PlanInput) -> list[Planned]:
    is_on = "playing" in order.states(Trait.PLAYBACK) or True in order.states(Trait.POWER)
    starts = not is_on if order.intent == "toggle" else order.intent == "on"
    if order.thing not in ("music", "radio"):
        return [("turn_on_player" if starts else "turn_off_player", {})]
    if not starts:
        return [("stop_music", {})]
    return [("play_music", {"type": "station"}) if order.thing == "radio" else ("resume_music", {})]


def _volume(order: PlanInput) -> list[Planned]:
    step, relation = order.step(), next((value.relation for value in order.left), None)
    is_to_the_end = any(value.unit == "full" for value in order.left)
    is_a_word = any(value.unit in ("level", "full") for value in order.left)
    if (level := _level(order)) is None:
        if not (step or order.left):
            raise Incomplete("value")
        return [("adjust_player_volume", {"by": step * order.size(5, 10, 25)})]
    if step and relation != "to" and not is_a_word:
        return [("adjust_player_volume", {"by": step * level})]
    return [("set_player_volume", {"volume": 1 if is_to_the_end and step < 0 else level})]


def _level(order: PlanInput) -> float | None:
    """In percent. "Volume four" is out of ten."""
    if (amount := order.amount(*PERCENTS, "step", "gear")) is None or amount.number is None:
        return None
    is_out_of_ten = amount.unit in (None, "step", "gear") and amount.number < 10
    return amount.number * 10 if is_out_of_ten else amount.number
