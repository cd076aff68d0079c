"""What to make of a sentence that the rules will not act on, and what a model may still try with it."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile

from housecall.languages.language import phrase
from housecall.languages.text import spelled
from housecall.understanding.meaning import Act, Chat, Unsure
from housecall.understanding.rules.declining import misses
from housecall.understanding.rules.frames.asides import ABOUT_A_FEELING
from housecall.understanding.rules.frames.frame import Frame
from housecall.understanding.rules.frames.mentions import Mention, mentions
from housecall.understanding.rules.home.index import Devices, union
from housecall.understanding.rules.planning.commands import Commands
from housecall.understanding.rules.sentences.clauses import Clause, Mood
from housecall.understanding.rules.targeting.targets import Ambiguous, candidates, chosen
from housecall.understanding.rules.verdict import Halt, Scene, Verdict, Why, declined
from housecall.understanding.rules.words.parts import DECISIVE, EFFECTS, HEADS, NOMINAL, Part, has, implicit

_REMEDIES = {
    "light": ("turn_on_light", "adjust_brightness"),
    "thermostat": ("adjust_temperature",),
    "vacuum": ("start_vacuum",),
    "coffee": ("turn_on_switch",),
    "curtain": ("close_cover", "open_cover"),
    "fan": ("turn_on_fan",),
}
_LIVE_TOPICS = ("weather", "news", "clock", "timers")
_PERSONAL_TOPICS = ("messages", "calendar", "lists", "orders")
_MOST_STRANGE_WORDS = 3


def beyond_us(topic: str) -> Verdict:
    return replace(declined(f"cannot.{topic}", "beyond"), topic=topic)


def topic_of(parts: Iterable[Part]) -> str | None:
    topics = [part.get("topic") for part in parts if "topic" in part]
    return "timers" if "timers" in topics else next(iter(topics), None)


def talk(parts: list[Part], veto: Why | None) -> Verdict:
    """Chat, unless it asks for what a chat model could only bluff about."""
    topic = topic_of(parts)
    is_personal = topic in _PERSONAL_TOPICS and has(parts, "personal", "verb")
    is_of_knowledge = has(parts, "ponders", "hearsay") and topic not in _LIVE_TOPICS and not is_personal
    is_a_remark = veto == "remark" and topic != "timers" and not has(parts, "wish")
    if topic and not is_of_knowledge and not is_a_remark:
        return beyond_us(topic)
    return Verdict(Chat(), veto or "no_device", veto=veto)


def not_now(found: list[Clause]) -> Verdict:
    parts = [part for clause in found for part in clause.parts]
    is_later = any("later" in part for part in parts)
    why: Why = "later" if is_later else "condition"
    has_a_target = any(
        part.any(HEADS | {"implied", "pronoun", "trait"}) or part.get("action") in ("clean", "lock") for part in parts
    )
    is_an_order = any(clause.mood is Mood.COMMAND for clause in found) or any(
        "verb" in part and part.any(EFFECTS) for part in parts
    )
    if has_a_target and is_an_order and not topic_of(parts) and any(part.any(EFFECTS | {"product"}) for part in parts):
        return declined("cannot.later" if is_later else "cannot.condition", why)
    return talk(parts, why)


def is_a_complaint(frame: Frame, clause: Clause) -> bool:
    """ "It's too dark" and "I'm cold" are; "it's cold" may be about the weather, and "the coffee is cold" is not."""
    feelings = {
        part.get("complaint") for part in frame.effects if part.any(DECISIVE | {"size"}) or "personal" in clause.roles
    }
    if len(feelings) != 1 or None in feelings or any(part.get("room") == "outside" for part in clause.parts):
        return False
    if any(mention.head and mention.has("product") and mention.thing != "light" for mention in frame.mentions):
        return False
    if "dirty" in feelings:
        return frame.has("implied", "here", "home", "place", "room")
    if "subject" in clause.roles and clause.roles.isdisjoint(("speaker", "impersonal")):
        return False
    if frame.has(*HEADS):
        return frame.has("excess") or feelings == {"dark"}
    return frame.has("excess", "here", "home", "place", "room", "speaker") or feelings == {"dark"}


def remark(parts: list[Part], scene: Scene) -> Verdict:
    """An oblique remark may be a request. That is for a model to guess, and for the speaker to confirm."""
    hints = [part.get("hint") or ABOUT_A_FEELING.get(part.get("complaint")) for part in parts]
    word = next(filter(None, hints), None)
    is_elsewhere = any(part.any(("past", "topic", "today")) or part.get("room") == "outside" for part in parts)
    if not is_elsewhere and not has(parts, "action", "told", "negation") and (named := _about_devices(parts, scene)):
        return named
    if word and not is_elsewhere:
        mention = Mention((*(part for part in parts if part.any(("place", "room"))), implicit(thing=word)))
        with suppress(Ambiguous):
            if (found := candidates(mention, scene)) and (found := chosen(mention, found, scene)):
                return Verdict(Unsure(phrase("miss.sentence")), "hint", found, plausible=frozenset(_REMEDIES[word]))
    return talk(parts, "remark")


def _about_devices(parts: list[Part], scene: Scene) -> Verdict | None:
    """For words that plainly name devices of this home, whatever they want of them."""
    subject = list(takewhile(lambda part: "copula" not in part, parts))
    parts = subject if has(subject, *HEADS) else parts  # what is said of it is no part of its name
    named = [mention for mention in mentions(parts, scene.index, listed=False) if mention.head]
    try:
        found = [(these := candidates(mention, scene)) and chosen(mention, these, scene) for mention in named]
    except Ambiguous:
        return None
    if not found or not all(found) or any(mention.thing == "everything" for mention in named):
        return None
    return Verdict(Unsure(phrase("miss.sentence")), "names_a_device", union(found), is_about_devices=True)


def unexplained(said: list[Frame], parts: list[Part], scene: Scene, topical: Devices) -> Verdict:
    """For a command with words left over."""
    strange = [part for frame in said for part in frame.unexplained]
    words = spelled([word for part in strange for word in part.words][:8])
    targets = [(frame, mention) for frame in said for mention in (*frame.mentions, *frame.exceptions)]
    if any(mention.thing == "screen" for _, mention in targets) and any(frame.has("action") for frame in said):
        return declined("miss.site", "unknown_site", site=words)
    if topic := topic_of(strange):
        return beyond_us(topic)
    for frame, mention in targets:
        if mention.has("unknown") and frame.has("action", "step", "amount", "color") and frame.has("verb", *HEADS):
            return replace(misses.miss(mention, scene), is_open=mention.head is None)
    unsure = Verdict(Unsure(phrase("miss.words", words=words)), "unexplained", is_open=True, detail=words)
    is_an_order = any(
        frame.has(*NOMINAL, "trait", "implied") and frame.has("verb", "action", "step", "wish") for frame in said
    ) and (len(strange) <= _MOST_STRANGE_WORDS or any(frame.has(*HEADS) and frame.is_decisive for frame in said))
    if has(parts, "negation", "except") and any(part.any(("negation", "except", "talk")) for part in strange):
        return replace(unsure, veto="taken_back", is_open=False)
    if is_an_order:
        with suppress(Halt):
            guess = Commands(
                tuple(replace(frame, unexplained=()) for frame in said if frame.effects), scene, topical
            ).verdict()
            if isinstance(guess.meaning, Act):
                return replace(
                    unsure, devices=guess.devices, plausible=frozenset(call.name for call in guess.meaning.calls)
                )
    if named := _about_devices(parts, scene):
        return replace(unsure, devices=named.devices, is_about_devices=True)
    switches = (has(parts[:2], "fronts") and has(parts, "switching")) or any(
        "switching" in p and len(p.words) > 1 for p in parts[:2]
    )
    if switches or (is_an_order and any(frame.is_decisive for frame in said)):
        return unsure
    return replace(
        remark(strange, scene),
        veto=None,
        why="unexplained",
        detail=words,
        is_open=any(frame.has("verb", "request", "polite") for frame in said) or "unknown" in strange[0],
    )
