"""What to make of a sentence that the rules will not act on, and what a model may still try with it."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from housecall.languages.language import phrase
from housecall.languages.text import spelled
from housecall.understanding import misses
from housecall.understanding.clauses import Clause, Mood
from housecall.understanding.commands import Commands
from housecall.understanding.frames import Frame
from housecall.understanding.index import Devices
from housecall.understanding.meaning import Act, Chat, Unsure
from housecall.understanding.mentions import Mention
from housecall.understanding.parts import EFFECTS, HEADS, NOMINAL, Part, implicit
from housecall.understanding.targets import Ambiguous, candidates, chosen
from housecall.understanding.verdict import Halt, Scene, Verdict, declined, not_understood

_REMEDIES = {
    "light": ("turn_on_light", "adjust_brightness"),
    "thermostat": ("adjust_temperature",),
    "vacuum": ("start_vacuum",),
    "coffee": ("turn_on_switch",),
    "curtain": ("close_cover", "open_cover"),
    "fan": ("turn_on_fan",),
}
_BY_COMPLAINT = {"dark": "light", "bright": "light", "cold": "thermostat", "hot": "thermostat", "stuffy": "fan", "dirty": "vacuum"}
_MOST_STRANGE_WORDS = 3


def topic_of(parts: Iterable[Part]) -> str | None:
    topics = [part.get("topic") for part in parts if "topic" in part]
    return "timers" if "timers" in topics else next(iter(topics), None)


def talk(parts: list[Part], veto: str | None) -> Verdict:
    """Chat, unless it asks for what a chat model could only bluff about."""
    topic = topic_of(parts)
    is_of_knowledge = any(part.any(("ponders", "hearsay")) for part in parts) and topic not in ("weather", "news", "clock", "timers")
    is_a_remark = veto == "a remark" and topic != "timers" and not any("wish" in part for part in parts)
    if topic and not is_of_knowledge and not is_a_remark:
        return declined(f"cannot.{topic}", f"it is about {topic}")
    return Verdict(Chat(), veto or "nothing in it is about a device", veto=veto)


def not_now(found: list[Clause]) -> Verdict:
    parts = [part for clause in found for part in clause.parts]
    is_later = any("later" in part for part in parts)
    why = "it is for later" if is_later else "it has a condition"
    has_a_target = any(part.any(HEADS | {"implied", "pronoun", "trait"}) or part.get("action") in ("clean", "lock") for part in parts)
    is_an_order = any(clause.mood is Mood.COMMAND for clause in found) or any("verb" in part and part.any(EFFECTS) for part in parts)
    if has_a_target and is_an_order and not topic_of(parts) and any(part.any(EFFECTS | {"product"}) for part in parts):
        return declined("cannot.later" if is_later else "cannot.condition", why)
    return talk(parts, why)


def is_a_complaint(frame: Frame, clause: Clause) -> bool:
    """ "It's too dark" and "I'm cold" are; "it's cold" may be about the weather, and "the coffee is cold" is not."""
    feelings = {part.get("complaint") for part in frame.effects}
    if len(feelings) != 1 or None in feelings or any(part.get("room") == "outside" for part in clause.parts):
        return False
    if any(mention.head and mention.has("product") and mention.thing != "light" for mention in frame.mentions):
        return False
    if "dirty" in feelings:
        return frame.has("implied", "here", "home", "place", "room")
    if "subject" in clause.roles and "speaker" not in clause.roles and "impersonal" not in clause.roles and not frame.has("excess", "here"):
        return False
    return frame.has("excess", "here", "place", "room", "speaker", *HEADS) or feelings == {"dark"}


def remark(parts: list[Part], scene: Scene) -> Verdict:
    """An oblique remark may be a request. That is for a model to guess, and for the speaker to confirm."""
    hints = [part.get("hint") or _BY_COMPLAINT.get(part.get("complaint")) for part in parts]
    word = next(filter(None, hints), None)
    is_elsewhere = any(part.any(("past", "topic", "today")) or part.get("room") == "outside" for part in parts)
    if word and not is_elsewhere:
        mention = Mention((*(part for part in parts if part.any(("place", "room"))), implicit(thing=word)))
        with suppress(Ambiguous):
            if (found := candidates(mention, scene, lambda devices: devices)) and (found := chosen(mention, found, scene)):
                return Verdict(Unsure(phrase("miss.sentence")), "it may be a hint", found, plausible=frozenset(_REMEDIES[word]))
    return talk(parts, "a remark")


def unexplained(said: list[Frame], scene: Scene, topical: Devices) -> Verdict:
    """For a command with words left over."""
    strange = [part for frame in said for part in frame.unexplained]
    words = spelled([word for part in strange for word in part.words][:8])
    why = f'"{words}" is not explained'
    if topic := topic_of(strange):
        return declined(f"cannot.{topic}", f"it is about {topic}")
    for frame in said:
        for mention in (*frame.mentions, *frame.exceptions):
            if mention.has("unknown") and frame.has("action", "step", "amount", "color") and frame.has("verb", *HEADS):
                if mention.thing == "screen" or frame.has("browse"):
                    return declined("miss.site", "an unknown site", site=words)
                verdict = misses.miss(mention, scene)
                # With no word for a device in it, it may still be for one of the user's own functions.
                return verdict if mention.head else replace(verdict, meaning=Unsure(verdict.meaning.reason), veto=None)  # type: ignore[union-attr]
    if len(strange) <= _MOST_STRANGE_WORDS and any(frame.has(*NOMINAL, "trait", "implied") and frame.is_decisive for frame in said):
        if any(mention.thing == "screen" for frame in said for mention in frame.mentions):
            return declined("miss.site", "an unknown site", site=words)
        with suppress(Halt):
            guess = Commands(tuple(replace(frame, unexplained=()) for frame in said if frame.effects), scene, topical).verdict()
            if isinstance(guess.meaning, Act):
                names = frozenset(call.name for call in guess.meaning.calls)
                return Verdict(Unsure(phrase("miss.words", words=words)), why, guess.devices, plausible=names)
        return replace(not_understood(why), meaning=Unsure(phrase("miss.words", words=words)))
    return replace(remark([part for frame in said for part in frame.unexplained], scene), veto=None, why=why)
