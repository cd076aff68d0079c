"""Which clauses of a sentence ask for something, and what the others add to them or take away."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace

from housecall.languages.lexicon import lexicon
from housecall.languages.text import tokens
from housecall.schedules.phrasing.times import times_for
from housecall.understanding.courtesy import without_courtesies
from housecall.understanding.home.index import HomeIndex
from housecall.understanding.home.things import ZONES
from housecall.understanding.parser.intents import ABOUT_THE_TALK, DEVICE_ORDERS, LISTS
from housecall.understanding.parser.parse import NO_INTENT, Clause, Parse, Slot, SpeechAct
from housecall.understanding.resolver.follow_ups import alongside, amended
from housecall.understanding.resolver.implication import implied_things, is_a_complaint
from housecall.understanding.resolver.lists import with_its_correction
from housecall.understanding.resolver.qualifiers import is_qualified, opening_of, with_unread_times
from housecall.understanding.slots.command import Command, SlotReader, is_denied
from housecall.understanding.slots.cues import cues_in
from housecall.understanding.slots.limits import is_rejected
from housecall.understanding.slots.mentions import Mention, mentions_in
from housecall.understanding.slots.times import holds_an_hour

MOST_CLAUSES = 12
_TAKING_BACK = ("cancel", "no", "undo", "pardon")


@dataclass(slots=True)
class RequestClause:
    command: Command
    clauses: list[Clause]  # its own, and those that corrected it
    is_a_guess: bool = False  # a remark leaves it open what "it" is


@dataclass(slots=True)
class SortedClauses:
    requests: list[RequestClause] = field(default_factory=list)
    conditions: list[Command] = field(default_factory=list)
    negated: list[Command] = field(default_factory=list)
    remarks: list[tuple[Clause, Command]] = field(default_factory=list)
    others: list[Clause] = field(default_factory=list)  # orders that no intent covers
    talk: list[str] = field(default_factory=list)  # intents such as "thanks"
    is_taken_back: bool = False


def sorted_clauses(parse: Parse, slots: SlotReader, unclear: Collection[Clause]) -> SortedClauses:
    """The `unclear` ones are set aside, and the rest then needs a yes."""
    found, index = SortedClauses(), slots.index
    clauses = [one for one in parse.clauses if one not in unclear and not _is_a_courtesy(parse, one)]
    commands = [slots.command(parse, clause) for clause in clauses]
    orders = [one for one in commands if one.intent in DEVICE_ORDERS and not _only_complains(one)]
    for clause, command in zip(clauses, commands, strict=True):
        if commands[1:] and lexicon("phrases").tags.get(" ".join(parse.words(clause)), {}).get("phrase") == "yes":
            found.talk.append("yes")
        elif clause.act is SpeechAct.CONDITION:
            found.conditions.append(command)
        elif clause.act is SpeechAct.NEGATED:
            _negate(found, command)
        elif clause.spans and all(is_denied(parse, clause, span) for span in clause.spans):
            if not _names_another_value(found, parse, clause, command):
                _negate(found, replace(command, mentions=slots.mentions(parse.words(clause.spans[0]))))
        elif clause.intent == NO_INTENT and clause.act is SpeechAct.ORDER:
            found.others.append(clause)
        elif clause.intent == NO_INTENT or clause.act is SpeechAct.REMARK or (orders and _only_complains(command)):
            found.remarks.append((clause, command))
        elif clause.intent in ABOUT_THE_TALK:
            _about_the_talk(found, clause.intent)
        else:
            _request(found, replace(command, corrects=True) if found.talk[-1:] == ["no"] else command, clause, index)
    for request in found.requests:
        start, end = request.clauses[0].start, request.clauses[-1].end
        beside = {clause: remark for clause, remark in found.remarks if clause.end == start or clause.start == end}
        for clause, remark in beside.items():
            _inform(request, remark, parse.words(clause), index)
        stands_alone = request is found.requests[0] and not found.conditions
        request.command = with_unread_times(request.command, request.clauses, [*beside], parse, stands_alone)
        request.is_a_guess |= is_qualified(request.command, request.clauses, [*beside], parse)
    found.requests = [replace(one, is_a_guess=True) for one in found.requests] if unclear else found.requests
    return found


def _names_another_value(found: SortedClauses, parse: Parse, denial: Clause, command: Command) -> bool:
    """ "Make it blue, not red"."""
    wanted = {value.key for request in found.requests[-1:] for value in request.command.values}
    is_of_values = all(span.slot is Slot.VALUE and is_rejected(parse, denial, span) for span in denial.spans)
    return bool(wanted) and is_of_values and wanted.isdisjoint(value.key for value in command.values)


def _about_the_talk(found: SortedClauses, intent: str) -> None:
    found.talk.append(intent)
    if intent in _TAKING_BACK and found.requests:
        found.requests, found.is_taken_back = [], True
    elif intent == "cancel" and found.others:  # so that no model does it with a lent tool
        found.others, found.is_taken_back = [], True


def _is_a_courtesy(parse: Parse, clause: Clause) -> bool:
    """ "If it's no trouble" is no condition."""
    if len(parse.clauses) == 1:
        return False
    only_hurries = "timeless" in lexicon("limits").tags.get(" ".join(parse.words(clause)), ())  # "as soon as possible"
    return only_hurries or (clause.intent == NO_INTENT and not without_courtesies(parse.words(clause)))


def _only_complains(command: Command) -> bool:
    """Beside an order, "it's too dark in the den" is its reason."""
    return is_a_complaint(command) and not (command.values or command.cues.has_any("size", "operates"))


def _request(found: SortedClauses, command: Command, clause: Clause, index: HomeIndex) -> None:
    before = found.requests[-1] if found.requests else None
    has_no_verb = not (command.values or command.cues.has_any("action", "step", "feel", "operates", "wants"))
    if before and has_no_verb and command.intent in ("on", "off") and before.command.intent in DEVICE_ORDERS:
        command = replace(command, intent="fragment")  # "and the fan in ten minutes"
    is_another_order = command.cues.has("joiner") and command.intent != "fragment" and clause.act is SpeechAct.ORDER
    if before and is_another_order:  # "and put the lamp on instead"
        command = replace(command, corrects=False)
    if before and (command.corrects or _narrows(command, before.command)):
        before.is_a_guess |= command.intent == "fragment" and not (command.quotes or command.cues.has("size"))  # "oops"
        is_of_a_list = before.command.intent in LISTS and command.intent in ("fragment", before.command.intent)
        before.command = (
            with_its_correction(before.command, command) if is_of_a_list else amended(before.command, command, index)
        )
        before.clauses.append(clause)
    elif before and command.intent == "fragment":
        found.requests.append(RequestClause(alongside(command, before.command, index), [clause]))
    elif found.negated and command.cues.has_any("joiner", "then") and not before:  # "don't do this and do that"
        found.negated.append(command)
    elif found.negated and command.intent == "fragment":  # "not the den, the hall"
        found.requests.append(RequestClause(replace(command, corrects=True), [clause]))
    else:
        lent = before.command.mentions[-1:] if before else found.negated[-1].mentions[-1:] if found.negated else ()
        found.requests.append(RequestClause(_sharing(command, lent, is_after_a_request=bool(before)), [clause]))
        if before and not before.command.mentions and not implied_things(before.command, Mention()):
            is_open = before.command.intent in DEVICE_ORDERS and command.intent in DEVICE_ORDERS
            before.command = replace(before.command, mentions=command.mentions) if is_open else before.command
    found.is_taken_back = False


def _narrows(command: Command, before: Command) -> bool:
    """ "Open the blinds, just the left one", "all the lights on, minus the den"."""
    is_the_same_order = before.intent in DEVICE_ORDERS and command.intent in ("fragment", before.intent)
    only_spares = bool(command.exceptions) and not (command.mentions or command.values)
    return is_the_same_order and (only_spares or "only" in opening_of(tokens(command.said)))


def _sharing(command: Command, lent: tuple[Mention, ...], is_after_a_request: bool) -> Command:
    """The place of "in the den, turn off the light and start the fan" holds for all of it."""
    if not lent:
        return command
    if not is_after_a_request and not command.names_a_target:  # "don't dim the lamp, turn it off"
        return replace(command, mentions=lent)
    if lent[0].places and lent[0].terms[0] in lent[0].places and lent[0].determined:
        near = tuple(one if one.places else replace(one, near=lent[0].places[-1]) for one in command.mentions)
        return replace(command, mentions=near)
    return command


def _negate(found: SortedClauses, command: Command) -> None:
    orders = [request for request in found.requests if request.command.intent in DEVICE_ORDERS]
    if orders and command.names_a_target:  # "but leave the lamp on"
        for order in orders:
            order.command = replace(order.command, exceptions=order.command.exceptions + command.mentions)
    elif found.requests and command.intent in (NO_INTENT, "fragment", found.requests[-1].command.intent):
        found.requests, found.is_taken_back = [], True
    else:
        found.negated.append(command)


def _is_of_a_later_hour(remark: Command) -> bool:
    has_come = cues_in(tokens(remark.said)[-1:]).has("perfect")  # 天黑了
    return not has_come and holds_an_hour(remark.said, remark.language)


def _ahead_of(reminder: Command, event: Command) -> Command:
    """ "The lesson is at four, remind me ten minutes before"."""
    if not (reminder.seconds and (found := times_for(event.language).apart(event.said))):
        return reminder
    return replace(reminder, time=replace(found[1], advance=reminder.seconds), text=reminder.text or found[0])


def _inform(request: RequestClause, remark: Command, words: tuple[str, ...], index: HomeIndex) -> None:
    """ "It's dark in the kitchen, turn on the light", "the kettle is loud, turn it off"."""
    command = request.command
    if command.intent == "set_reminder" and command.cues.has("before") and not command.time.is_later:
        request.command = _ahead_of(command, remark)
    said = cues_in(words)
    if said.has("action") and command.cues.has("joiner") and command.intent in DEVICE_ORDERS:
        request.is_a_guess = True  # the remark may be the first half of the order
    if command.intent in DEVICE_ORDERS and not command.time.is_later and _is_of_a_later_hour(remark):
        request.is_a_guess = True  # it may be meant for then
    if command.intent not in DEVICE_ORDERS or len(command.mentions) > 1:
        return
    mention = command.mentions[0] if command.mentions else Mention()
    if mention.places or mention.has("here", "all", "home") or (mention.is_named and not mention.thing):
        return
    nouns = [term for one in mentions_in(words, index) for term in one.terms if term.is_noun]
    told = remark.mentions[0] if len(remark.mentions) == 1 else Mention()
    if not remark.mentions and len(nouns) == 1 and mention.has("pronoun"):
        told = Mention(tuple(nouns))
    if not mention.terms:
        is_about_it = mention.has("pronoun") or not command.cues.has("implied")
        is_strange = (
            told.is_unknown and not told.places and (mention.has("pronoun") or not implied_things(command, mention))
        )
        if is_about_it and (told.head or is_strange):
            request.command = replace(command, mentions=(told,), mentions_apart=())
            return
        request.is_a_guess |= not implied_things(command, mention)
    places = [
        term
        for term in told.terms
        if not told.head and (term.is_place or (term.unknown and remark.cues.has("prep"))) and term.room not in ZONES
    ]
    rivals = [term for one in mentions_in(words, index) for term in one.places if index.places(term)]
    if said.has("feel") and said.has("prep") and not (places or rivals or remark.mentions or said.has("here")):
        request.is_a_guess = True  # it is about somewhere that has no name here
    if places or rivals:
        is_there = places and (not rivals or said.has_any("feel", "prep", "vacant"))
        informed = mention.plus(*places) if is_there else replace(mention, rival=rivals[-1])
        request.command = replace(command, mentions=(informed,), mentions_apart=())
