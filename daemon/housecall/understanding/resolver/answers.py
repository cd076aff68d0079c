"""Puts the answer to one of the resolver's own questions into the sentence that raised it."""

from dataclasses import replace

from housecall.languages.lexicon import lexicon
from housecall.languages.text import Sentence
from housecall.schedules.phrasing.expression import TimeExpression
from housecall.understanding.courtesy import without_courtesies
from housecall.understanding.home.index import union
from housecall.understanding.home.terms import Devices
from housecall.understanding.meaning import Pending
from housecall.understanding.parser.intents import DEVICE_ORDERS, VOLUME
from housecall.understanding.resolver.resolution import ParseContext
from housecall.understanding.resolver.targets import candidates
from housecall.understanding.slots.command import Command, SlotReader
from housecall.understanding.slots.cues import cues_in
from housecall.understanding.slots.mentions import Mention, mention_of
from housecall.understanding.slots.values import Value, values_in

_INTENTS = {
    ("action", "on"): "on",
    ("action", "open"): "on",
    ("action", "off"): "off",
    ("action", "close"): "off",
    **{("step", way): way for way in ("up", "down")},
    **{("side", side): side for side in ("left", "right")},
}


def pending_in(where: ParseContext) -> Pending | None:
    pending = where.context.pending
    return pending if pending and pending.revision == where.index.revision else None


def choices_of(pending: Pending, where: ParseContext) -> Devices:
    is_of_devices = pending.wants in ("target", "value")
    return union(where.index.having("id", device_id) for device_id in pending.choices) if is_of_devices else 0


def with_command(pending: Pending, command: Command) -> tuple[Command, ...]:
    return (*pending.commands[: pending.position], command, *pending.commands[pending.position + 1 :])


def bare_answer(pending: Pending, sentence: Sentence, slots: SlotReader, where: ParseContext) -> Command | None:
    """For words that are nothing but what was asked for, which come before any other reading."""
    asked, words = pending.commands[pending.position], without_courtesies(sentence.words)
    if not words or cues_in(words).has("negation"):
        return None
    if pending.wants == "target" and not sentence.is_a_question:
        mentions = slots.mentions(words)
        among = choices_of(pending, where)
        if (
            mentions
            and among
            and all(_picks(one, pending, where) or _names_another(one, among, where) for one in mentions)
        ):
            return answered(pending, Command("fragment", mentions), where)
    if pending.wants == "value":
        phrases = [tags for _, tags in lexicon("words").cut(words)]
        intents = [intent for cue, intent in _INTENTS.items() if len(phrases) == 1 and cue in phrases[0].items()]
        values = values_in(words, (), where.index.options)
        if values and all(value != Value(value.key) for value in values):
            return answered(pending, Command("fragment", values=tuple(values)), where)
        if intents and asked.intent in DEVICE_ORDERS | VOLUME | {"fragment"}:
            return answered(pending, Command(intents[0], cues=cues_in(words)), where)
    return None


def answered(pending: Pending, answer: Command, where: ParseContext) -> Command | None:
    """The command that was asked about, now whole. None if this is no answer but a new request."""
    asked = pending.commands[pending.position]
    time = answer.time if asked.time == TimeExpression() else asked.time.corrected(answer.time)
    asked = replace(asked, time=time, exceptions=asked.exceptions + answer.exceptions)
    if pending.wants == "value":
        if answer.names_a_target or not (answer.values or answer.intent in DEVICE_ORDERS):
            return None
        mentions = (mention_of(choices),) if (choices := choices_of(pending, where)) else asked.mentions
        keeps_its_intent = answer.intent in ("fragment", "set") and not asked.cues.has("halves")
        is_a_level = answer.values and not any(value.relation == "by" for value in answer.values)
        intent = asked.intent if keeps_its_intent and asked.intent != "fragment" else answer.intent
        intent = "set" if intent == "fragment" or (is_a_level and asked.values and keeps_its_intent) else intent
        values, cues = answer.values or asked.values, asked.cues.without("halves") | answer.cues
        return replace(asked, intent=intent, values=values, cues=cues, mentions=mentions, mentions_apart=())
    is_the_same = answer.intent == "fragment" or (answer.intent == asked.intent and answer.values in ((), asked.values))
    if pending.wants != "target" or not (is_the_same and answer.mentions):
        return None
    if (
        answer.intent != "fragment"
        and pending.choices
        and not all(_picks(one, pending, where) for one in answer.mentions)
    ):
        return None
    picked = tuple(_picked(mention, pending, where) for mention in answer.mentions)
    mentions = (*asked.mentions[: pending.mention], *picked, *asked.mentions[pending.mention + 1 :])
    return replace(asked, mentions=mentions, mentions_apart=())


def _names_another(answer: Mention, choices: Devices, where: ParseContext) -> bool:
    """One device that was not offered, but is of the same kind."""
    found = candidates(answer, where) if answer.head else 0
    return found.bit_count() == 1 and len(where.index.by_kind(found | choices)) == 1


def _picks(answer: Mention, pending: Pending, where: ParseContext) -> bool:
    picked = _picked(answer, pending, where)
    return bool(candidates(picked, where) & choices_of(pending, where)) and (
        picked.among is not None or picked.has("recalled")
    )


def _picked(answer: Mention, pending: Pending, where: ParseContext) -> Mention:
    if not (choices := choices_of(pending, where)):
        return answer
    narrowed = replace(answer, among=choices)
    found = candidates(narrowed, where) if answer.terms else 0
    # "First" may also be a word of some name. That counts only if it fits a choice.
    if not found and (place := _place_in_the_list(answer, len(pending.choices))) is not None:
        rest = replace(narrowed, terms=tuple(term for term in answer.terms if term.number is None))
        if not rest.terms or candidates(rest, where):
            return mention_of(where.index.having("id", pending.choices[place]))
    if not answer.terms and answer.has("here"):
        return mention_of(choices & where.here) if choices & where.here else narrowed
    if not answer.terms and answer.has("all", "plural", "home", "every"):
        return mention_of(choices)
    if not found:
        return answer.like(mention_of(choices), where.index)
    asked = (*pending.commands[pending.position].mentions[pending.mention :], Mention())[0]
    is_for_several = asked.has("plural") or asked.thing in (None, "everything", "light", "curtain", "blind")
    return mention_of(found) if answer.places and not answer.descriptions and is_for_several else narrowed


def _place_in_the_list(answer: Mention, count: int) -> int | None:
    if answer.ordinal is None or answer.ordinal > count:
        return None
    return answer.ordinal - 1 if answer.ordinal > 0 else answer.ordinal
