"""Sentences about the automations that stand: listing, pausing, resuming and cancelling."""

from dataclasses import replace

from housecall.calls.call import Call
from housecall.languages.lexicon import lexicon
from housecall.languages.text import Sentence, tokens
from housecall.store.automations import Automation
from housecall.understanding.automation_choice import by_ids, chosen_by, question_among
from housecall.understanding.courtesy import without_courtesies
from housecall.understanding.home.index import union
from housecall.understanding.home.terms import Term
from housecall.understanding.meaning import Act, Pending
from housecall.understanding.parser.parse import Slot
from housecall.understanding.resolver.automations import ADD_AUTOMATION
from housecall.understanding.resolver.resolution import (
    ParseContext,
    Question,
    Resolution,
    Resolved,
    Unresolved,
    Why,
    declined,
)
from housecall.understanding.resolver.targets import candidates
from housecall.understanding.slots.command import Command
from housecall.understanding.slots.cues import cues_in, event_cues
from housecall.understanding.slots.events import words_outside
from housecall.understanding.slots.mentions import Mention

_CHANGES = {"pause_automation": "paused", "resume_automation": "active"}
_MOST_IDS = 60  # as many as an argument holds


def resolve_existing_automation(command: Command, where: ParseContext) -> Resolved:
    """Raises `Question` or `Unresolved`."""
    found, is_plural = _meant(command, where)
    is_of_all = len(found) == len(where.automations)
    if where.automations and not found:
        raise Unresolved(declined("refusal.no_such_automation", "unknown_target"))
    if command.intent == "list_automations":
        return Resolved([Call(command.intent, {} if is_of_all else {"which": by_ids(found[:_MOST_IDS])})])
    if command.quoted(Slot.TIME) and command.intent in _CHANGES:
        raise Unresolved(declined("cannot.timed_pause", "later"))
    if command.intent in _CHANGES:
        found = [one for one in found if one.paused == (_CHANGES[command.intent] == "active")] or found
    if len(found) > 1 and not (is_plural and (is_of_all or len(found) <= _MOST_IDS)):
        raise Question(question_among(found), "automation", tuple(str(one.id) for one in found))
    which = by_ids(found) if 0 < len(found) <= _MOST_IDS else "all"
    doubt: Why | None = "guess" if _names_another_event(command, found) else None
    if command.intent in _CHANGES:
        return Resolved([Call("change_automation", {"which": which, "to": _CHANGES[command.intent]})], doubt=doubt)
    return Resolved([Call(command.intent, {"which": which})], doubt=doubt)


def _names_another_event(command: Command, found: list[Automation]) -> bool:
    """ "Don't tell me when the washer is done" must not simply cancel the rule that stops it after a leak."""
    cues = event_cues(*words_outside(command))
    says_when = cues.has("event") and cues_in(tokens(command.said)).has("reports")
    return says_when and not all(cues.has("event", one.trigger.event) for one in found)


def _meant(command: Command, where: ParseContext) -> tuple[list[Automation], bool]:
    standing, which = [*where.automations.values()], " ".join(command.quoted(Slot.TARGET, Slot.PLACE))
    if not which and len(latest := last_told_of(where)) == 1 and command.intent != "list_automations":
        return latest, False
    found, is_plural = chosen_by(which, standing)
    cues = event_cues(*words_outside(command))
    is_plural |= command.cues.has_any("every", "all") or cues.has("several")
    if not found and not which.startswith("#"):  # "the washing machine", for one that is called Washer
        found = [
            one for one in standing if all(_has(one, each, where) for each in command.mentions) and command.mentions
        ]
    return [one for one in found if cues.has("event", one.trigger.event)] or found, is_plural


def _has(automation: Automation, mention: Mention, where: ParseContext) -> bool:
    index = where.index
    loosely = Mention(
        (*(replace(term, name=0) if term.thing else term for term in mention.terms), Term(thing="everything"))
    )
    named = candidates(mention, where) | candidates(loosely, where) if mention.terms else 0
    devices = filter(None, map(index.home.get, automation.devices))
    return bool(named & union(index.having("id", key or "") for one in devices for key in (one.id, one.part_of)))


def just_made(where: ParseContext) -> list[Automation]:
    """Nothing, if what the turn before asked for was refused, or still waits for a yes."""
    asked = next((call.arguments for call in where.context.calls if call.name == ADD_AUTOMATION), None)
    if asked is None or where.context.asked or not where.automations:
        return []
    newest = max(reversed([*where.automations.values()]), key=lambda one: one.made)
    steps = [(step["name"], step.get("arguments", {})) for step in asked.get("calls", ())]
    is_the_one = newest.asked_for == (asked["event"], *asked["devices"])
    return [newest] if is_the_one and steps == [(step.name, step.arguments) for step in newest.steps] else []


def last_told_of(where: ParseContext) -> list[Automation]:
    """Those that the turn before made, changed or listed."""
    call = next((call for call in where.context.calls if call.name.endswith(("_automation", "_automations"))), None)
    if call is None or not (standing := where.automations.values()):
        return []
    if call.name == ADD_AUTOMATION:
        return just_made(where)
    return chosen_by(str(call.arguments.get("which", "")), standing)[0]


def as_about_an_automation(command: Command, where: ParseContext) -> Command | None:
    """ "Tell me when it is closed" is no question. And "pause it", straight after one was told of."""
    if command.intent == "state" and all(
        map(event_cues(tokens(command.said)).has, ("asks_to_hear", "awaits", "present"))
    ):
        return replace(command, intent="notify")
    if command.names_a_target or not (command.mentions or command.quotes) or len(latest := last_told_of(where)) != 1:
        return None
    if command.intent in ("pause", "pause_timer"):
        return Command("pause_automation")
    if latest[0].paused and command.cues.has("action", "start", "on"):
        return Command("resume_automation")
    return Command("cancel_automation") if command.cues.has("cancels") else None


def automation_answered(pending: Pending, text: str, where: ParseContext) -> Command | None:
    """For the answer to "which one?"."""
    among = [one for key in pending.choices if (one := where.automations.get(int(key)))]
    found, is_plural = chosen_by(text, among)
    if not (len(found) == 1 or (found and is_plural)):
        return None
    return Command(pending.commands[pending.position].intent, quotes=((Slot.TARGET, by_ids(found[:_MOST_IDS])),))


def once_or_always(sentence: Sentence, where: ParseContext) -> Resolution | None:
    """ "No, every time", straight after a rule was read back."""
    if where.context.asked or len(latest := last_told_of(where)) != 1:
        return None
    phrases = [*lexicon("events").cut(without_courtesies(sentence.words))]
    said = {role for _, tags in phrases for role in ("once", "always") if role in tags}
    if len(said) != 1 or not all(tags.keys() & {"once", "always", "amends"} for _, tags in phrases):
        return None
    return Resolution(Act((Call("change_automation", {"which": by_ids(latest), "to": said.pop()}),)), "whole")
