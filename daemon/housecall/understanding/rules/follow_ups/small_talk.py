"""Sentences about the conversation itself: yes, no, undo, never mind, and "what can you do?"."""

from dataclasses import replace

from housecall.languages.language import phrase
from housecall.understanding.meaning import Answer, Ask, Cancel, Undo
from housecall.understanding.rules.follow_ups import answers
from housecall.understanding.rules.follow_ups.recall import Recalled
from housecall.understanding.rules.planning.commands import Commands
from housecall.understanding.rules.verdict import Halt, Scene, Verdict, declined
from housecall.understanding.rules.words.parts import EFFECTS, Part, has, is_idle
from housecall_devices.device import Kind

_MOST_KINDS_READ_OUT = 5
_TOOLS = ("set_timer", "get_weather", "search_web", "search_documents")
_BESIDE_AN_ANSWER = ("request", "mild", "waits", "mark", "joiner")
_RUNNING = (Kind.FAN, Kind.VACUUM, Kind.COVER, Kind.VALVE, Kind.SWITCH)
_OFFERED = (
    Kind.LIGHT,
    Kind.SWITCH,
    Kind.CLIMATE,
    Kind.COVER,
    Kind.FAN,
    Kind.LOCK,
    Kind.VACUUM,
    Kind.SCENE,
    Kind.MOUNT,
    Kind.SCREEN,
    Kind.VALVE,
    Kind.SENSOR,
)


def talk_verdict(parts: list[Part], scene: Scene, is_firm: bool) -> Verdict | None:
    """None unless such words are all that the sentence holds, or it ends by being taken back."""
    if not has(parts, "talk", "thanks"):
        return None
    said = [part for part in parts if "talk" in part or not (is_idle(part) or part.any(_BESIDE_AN_ANSWER))]
    if not said and has(parts, "thanks"):
        return replace(declined("courtesy.welcome", "thanks"), is_in_passing=True)
    kinds = [part.get("talk") for part in said]
    if (
        kinds
        and kinds[-1] == "cancel"
        and not any("topic" in part for part in parts)
        and (len(kinds) == 1 or "verb" not in said[-1] or said[-2].any(EFFECTS | {"thing", "name", "talk"}))
    ):
        return Verdict(Cancel(), "taken_back", veto="taken_back")
    if kinds[:1] == ["no"] and all(part.any(("talk", "negation", "pronoun")) for part in said) and "undo" not in kinds:
        kinds = ["no"]
    if not kinds or None in kinds:
        return None
    if "undo" in kinds:
        return Verdict(Undo(), "undo", veto="undo")
    if "help" in kinds:
        return _help(scene)
    yes = "no" not in kinds and "cancel" not in kinds
    if yes and not is_firm:
        return Verdict(Cancel(), "hesitates", veto="hesitates")
    return _answer(yes, scene)


def is_only_a_stop(said: str | None, scene: Scene, last: Recalled) -> bool:
    """`said` is a key of `stop.toml`. "Stop it" is an order just after a fan was started, but not after a light."""
    pending = answers.pending_in(scene)
    if said == "motion" and pending and pending.wants == "effect":
        return not answers.choices_of(pending, scene) & scene.index.of_kinds(_RUNNING)
    return bool(said) and not (said == "it" and last.devices & scene.index.of_kinds(_RUNNING))


def wavers(parts: list[Part]) -> bool:
    """Whether it asks for time, has a "but", or is meant for another assistant."""
    return has(parts, "waits", "mild", "except", "rival")


def is_a_firm_yes(parts: list[Part]) -> bool:
    """A yes may unlock a door, so "oh okay" and "yes maybe" are none. The parts include the ums and ers."""
    yeses = [part for part in parts if part.get("talk") == "yes" and "grunt" not in part]
    rest = [part for part in parts if part.get("talk") != "yes" and not part.any(("polite", "request", "affirms"))]
    if not yeses or wavers(parts):
        return False
    if all("acknowledges" in part for part in yeses):
        return not rest
    return all(part.any(("address", "muses", "hesitation", "joiner")) for part in rest)


def after_cancelling(parts: list[Part]) -> list[Part]:
    """What follows "never mind", if that is a new command."""
    for position in reversed(range(len(parts) - 1)):
        if (
            parts[position].get("talk") == "cancel"
            and parts[position + 1].any(("verb", "request", "wish", "contrast"))
            and "verb" not in parts[position]
        ):
            return parts[position + 1 :]
    return parts


def _answer(yes: bool, scene: Scene) -> Verdict:
    pending = answers.pending_in(scene)
    if pending and not yes:
        return Verdict(Cancel(), "turned_down", veto="answer")
    if pending and pending.wants == "yes":
        try:
            return Commands(answers.agreed(pending, scene), scene, 0).verdict()
        except Halt as halt:
            return halt.verdict
    if pending:  # a yes says neither which nor how much
        try:
            Commands(pending.frames, scene, answers.choices_of(pending, scene)).verdict()
        except Halt as halt:
            if isinstance(halt.verdict.meaning, Ask):
                return halt.verdict
    return Verdict(Answer(yes), "answer", veto="answer")


def _help(scene: Scene) -> Verdict:
    index = scene.index
    kinds = [kind for kind in _OFFERED if index.having("kind", kind)][:_MOST_KINDS_READ_OUT]
    if not kinds:
        return declined("help.empty", "help")
    offers = [phrase(f"help.{what}") for what in (*kinds, *(tool for tool in _TOOLS if tool in scene.functions))]
    switchable = index.of_kinds((Kind.LIGHT, Kind.SWITCH, Kind.FAN))
    if examples := index.listed(switchable & scene.here or switchable):
        return declined("help.with_example", "help", offers=offers, device=examples[0].name)
    return declined("help.plain", "help", offers=offers)
