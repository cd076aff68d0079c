"""The calls that a command comes to for a media player."""

from typing import Any

from housecall.understanding.resolver.effect import PERCENTS, Effect, Incomplete, Planned
from housecall.understanding.slots.titles import tracks_to_skip
from housecall_devices.device import Trait

_PLAIN = {
    "resume_music": "resume_music",
    "restart_track": "restart_track",
    "pause": "pause_music",
    "stop": "stop_music",
}
_SOFTLY, _LOUDLY = 20, 70  # percent


def for_players(effect: Effect) -> list[Planned]:
    said = effect.command.cues.of("music")
    match effect.intent:
        case "play_music":
            return [("play_music", _to_play(effect, said))]
        case "on" | "off" | "toggle":
            return _switching(effect)
        case "up" | "down" | "set":
            return _volume(effect)
        case "next_track" | "previous_track":
            return _skipping(effect)
        case "mute" | "unmute":
            return [("mute_player", {"muted": effect.intent == "mute"})]
        case "shuffle_music":
            return [("set_shuffle", {"shuffle": "shuffles" in said and "ends" not in said})]
        case "repeat_music":
            return [("set_repeat", {"repeat": "off" if "ends" in said else "all" if "all" in said else "one"})]
    return [(_PLAIN[effect.intent], {})] if effect.intent in _PLAIN else []


def _to_play(effect: Effect, said: set[str]) -> dict[str, Any]:
    query, level = effect.command.text.strip("\"'“”‘’《》「」 "), _level(effect)
    arguments = {
        "query": query,
        "type": "station" if effect.thing == "radio" and not query else None,
        "shuffle": "shuffles" in said,
        "volume": level or (_SOFTLY if "softly" in said else _LOUDLY if "loudly" in said else None),
    }
    return {name: value for name, value in arguments.items() if value}


def _skipping(effect: Effect) -> list[Planned]:
    if (tracks := tracks_to_skip(effect.command)) is None:
        return []
    if tracks == 1:
        effect.take(lambda value: value.number == 1)
        return [(effect.intent, {})]
    effect.take(lambda _: True)
    return [(effect.intent, {"tracks": tracks})]


def _switching(effect: Effect) -> list[Planned]:
    is_on = "playing" in effect.states(Trait.PLAYBACK) or True in effect.states(Trait.POWER)
    starts = not is_on if effect.intent == "toggle" else effect.intent == "on"
    if effect.thing not in ("music", "radio"):
        return [("turn_on_player" if starts else "turn_off_player", {})]
    if not starts:
        return [("stop_music", {})]
    return [("play_music", {"type": "station"}) if effect.thing == "radio" else ("resume_music", {})]


def _volume(effect: Effect) -> list[Planned]:
    step, relation = effect.step(), next((value.relation for value in effect.left), None)
    is_to_the_end = any(value.unit == "full" for value in effect.left)
    is_a_word = any(value.unit in ("level", "full") for value in effect.left)
    if (level := _level(effect)) is None:
        if not (step or effect.left):
            raise Incomplete("value")
        return [("adjust_player_volume", {"by": step * effect.size(5, 10, 25)})]
    if step and relation != "to" and not is_a_word:
        return [("adjust_player_volume", {"by": step * level})]
    return [("set_player_volume", {"volume": 1 if is_to_the_end and step < 0 else level})]


def _level(effect: Effect) -> float | None:
    """In percent. "Volume four" is out of ten."""
    if (amount := effect.amount(*PERCENTS, "step", "gear")) is None or amount.number is None:
        return None
    is_out_of_ten = amount.unit in (None, "step", "gear") and amount.number < 10
    return amount.number * 10 if is_out_of_ten else amount.number
