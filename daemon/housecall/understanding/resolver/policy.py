"""By its score and by what is at stake, a request is acted on, asked about, or passed on."""

from collections.abc import Callable
from itertools import pairwise
from typing import Literal

from housecall.languages.lexicon import lexicon
from housecall.languages.text import tokens
from housecall.understanding.courtesy import without_courtesies
from housecall.understanding.parser.intents import (
    BEYOND,
    CALCULATIONS,
    CLOCK,
    DEVICE_ORDERS,
    FOLLOW_UPS,
    LISTS,
    MUSIC,
    NEW_SCHEDULES,
    READING,
    SEARCHES,
    STEPS,
    VOLUME,
)
from housecall.understanding.parser.parse import NO_INTENT, Clause, Parse, Slot, SpeechAct
from housecall.understanding.resolver.clauses import RequestClause, SortedClauses
from housecall.understanding.resolver.resolution import Why
from housecall.understanding.slots.command import Command
from housecall.understanding.slots.cues import cues_in, resolver_cues
from housecall.understanding.slots.times import holds_an_hour

# `python -m housecall.training.thresholds` shows what others would give on the sentences that were kept aside.
SURE = 0.8
LIKELY = 0.6  # enough to answer a question, or to ask for what is missing
WORTH_WORKING_OUT = 0.3  # a sum or a date, which its words must bear out, and which the chat model would get wrong
WORTH_ASKING = 0.45
_ASKING_FOR_IT = (SpeechAct.ORDER, SpeechAct.CORRECTION, SpeechAct.DOUBTFUL)
_ASKING_FOR_SOMETHING = ("request", "modal", "polite", "wants", "feel", "every", "hurries")
_ALIKE = (
    NEW_SCHEDULES,
    SEARCHES,
    CLOCK,
    CALCULATIONS,
    LISTS,
)


def score_of(clause: Clause, has_the_same_effect: Callable[[str], bool]) -> float:
    """How likely it is that the clause asks for what it would do. Several intents may come to the same calls."""
    alike = next((group for group in _ALIKE if clause.intent in group), {clause.intent})
    sure = sum(chance for intent, chance in clause.intents if intent in alike)
    if sure < 0.95:
        sure += sum(
            chance for intent, chance in clause.intents[:4] if intent not in alike and has_the_same_effect(intent)
        )
    is_at_once = clause.intent in DEVICE_ORDERS or clause.intent in NEW_SCHEDULES
    acts = _ASKING_FOR_IT if is_at_once else (*_ASKING_FOR_IT, SpeechAct.QUESTION)
    return min(sure, clause.chance_of(*acts))


def unclear_clauses(parse: Parse) -> list[Clause]:
    """Beside a sure order, those that look like one more, but of no known sort. They are often its reason."""
    if len(parse.clauses) < 2:
        return []
    orders = {one: min(one.acts[0][1], one.intents[0][1]) for one in parse.clauses if one.act is SpeechAct.ORDER}
    has_a_sure_one = any(score >= SURE and one.intent in DEVICE_ORDERS for one, score in orders.items())
    return [
        one
        for one, score in orders.items()
        if has_a_sure_one and score < (LIKELY if one.intent in (NO_INTENT, "cancel") else WORTH_ASKING)
    ]


def harmlessness_of(found: SortedClauses) -> float:
    """How likely it is that the remarks do not bear on the requests."""
    bearing = (SpeechAct.REPORTED, SpeechAct.CONDITION, SpeechAct.NEGATED)
    return min((1 - clause.chance_of(*bearing) for clause, _ in found.remarks), default=1)


def doubt_about(request: RequestClause, score: float, parse: Parse, is_asked_about: bool) -> Why | None:
    """Why it needs a yes."""
    command = request.command
    if command.intent in READING or command.intent in SEARCHES:
        is_taken_back = command.cues.has("negation") and not command.cues.has("either") and command.intent != "state"
        return "guess" if is_taken_back else None  # that holds up only the orders beside it
    only_tells = command.intent in MUSIC and command.cues.has("tells")  # of the words outside the title
    if (
        only_tells
        or _opens_with_a_when(request, parse)
        or _may_be_for_a_person(request, parse)
        or request.is_a_guess
        or any(clause.chance_of(SpeechAct.DOUBTFUL) > 0.5 for clause in request.clauses)
    ):
        return "guess"
    # A title may hold any words, which lowers the score, and the library has still to have it.
    if score < (WORTH_ASKING if _begins_with_play(command) else SURE):
        return "low_score"
    own = request.clauses[0]
    if command.intent == "set_reminder" and not command.text and unexplained(own, parse):
        return "unexplained"
    if command.intent == "announce" and len(command.text) == 1:  # the parser has cut a word short
        return "guess"
    if command.intent not in DEVICE_ORDERS | FOLLOW_UPS | VOLUME:
        return "guess" if _may_mean_otherwise(command, parse, own) else None
    if _may_only_tell(command, parse, own) or _may_describe_something_else(command, parse, own):
        return "guess"
    if (
        command.cues.has("or")
        or command.cues.has("denied")
        or (command.cues.has("now") and command.time.is_later and len(command.mentions) > 1)
        or _may_be_a_time(command)
        or _ends_with_its_opposite(command, parse, own)
    ):
        return "guess"
    is_polite = cues_in(parse.sentence.words).has_any("request", "modal", "polite", "also", "wants")
    if parse.sentence.mark_after(own.end - 1) == "?" and not is_polite:
        return "guess"
    if command.cues.has("negation") and not command.corrects and not command.exceptions and len(request.clauses) == 1:
        return "guess"
    is_unexplained = any(unexplained(clause, parse) or clause.span_score < 0.55 for clause in request.clauses)
    return "unexplained" if is_unexplained or (is_unfinished(parse) and not is_asked_about) else None


def _may_be_for_a_person(request: RequestClause, parse: Parse) -> bool:
    """ "Let me think for a minute", "lock up when you leave"."""
    if not resolver_cues(parse.sentence.words).found:
        return False
    own, command, table = request.clauses[0], request.command, lexicon("resolver")
    words = without_courtesies(parse.sentence.words)
    if any("opening" in tags for said in (parse.sentence.words, words) for _, tags in table.matches(said, 0)):
        return True
    if (cues := resolver_cues(words)).has("closing") and own.intent != "fragment":
        *_, (_, last) = table.cut(words)
        if "closing" in last and not any(span.end == own.end for span in own.spans_of(Slot.TEXT)):
            return True
    is_for_now = not command.time.is_later and all(one.act is not SpeechAct.CONDITION for one in parse.clauses)
    return cues.has("defers") and command.intent in DEVICE_ORDERS and is_for_now


def _may_mean_otherwise(command: Command, parse: Parse, clause: Clause) -> bool:
    """For what works no device."""
    if command.intent == "cancel_schedule":  # "whatever you do, don't delete it"
        return command.cues.has("negation") and command.cues.has("cancels")
    if command.intent == "set_reminder":  # the text may have taken the second of two times, or another order
        texts = clause.spans_of(Slot.TEXT)
        follows_an_and = texts and cues_in(parse.sentence.words[texts[0].start - 1 : texts[0].start]).has("joiner")
        holds_an_order = resolver_cues(tokens(command.text)[1:]).has("aside")
        return holds_an_order or (bool(follows_an_and) and holds_an_hour(command.text, command.language))
    if command.intent == "set_timer":
        return cues_in(parse.sentence.words[clause.start : clause.end + 2]).has("tells")
    if command.intent in LISTS | {"do_not_disturb"} and _opens_with_a_name(parse):
        return True
    return command.intent in LISTS and cues_in(parse.words(clause)).has("tells")


def _opens_with_a_name(parse: Parse) -> bool:
    """A lone unknown word and a pause: it may be said to a person."""
    is_in_a_span = any(span.start == 0 for span in parse.clauses[0].spans)
    is_known = any(lexicon(file).matches(parse.sentence.words, 0) for file in ("words", "phrases", "lists"))
    return (
        parse.sentence.mark_after(0) in (",", ".") and not (is_in_a_span or is_known) and len(parse.sentence.words) > 3
    )


def _opens_with_a_when(request: RequestClause, parse: Parse) -> bool:
    """The parser may have run an event and its order together, and the order must not then be done now."""
    own = request.clauses[0]
    if request.command.intent not in LISTS | MUSIC | {"announce"} or any(one.start == own.start for one in own.spans):
        return False
    opening = lexicon("events").matches(without_courtesies(parse.words(own)), 0)
    return bool(opening) and "awaits" in opening[-1][1]


def _begins_with_play(command: Command) -> bool:
    opening = lexicon("music").matches(without_courtesies(tokens(command.said)), 0)
    return command.intent == "play_music" and bool(command.text) and any("plays" in tags for _, tags in opening)


def _may_only_tell(command: Command, parse: Parse, clause: Clause) -> bool:
    cues, words = command.cues, parse.words(clause)
    is_of_light = any(mention.thing == "light" for mention in command.mentions)
    has_an_amount = command.values or cues.has_any("size", "trait")
    if cues_in(words).has("tells") or (cues.has("handles") and not (has_an_amount or is_of_light)):
        return True
    targets, first = clause.spans_of(Slot.TARGET), cues_in(words[:1])
    is_of_then = cues.has("feel") and (cues.has("past") or (command.intent in STEPS and first.has("switching")))
    if first.has("gerund") or is_of_then or cues_in(parse.sentence.words).has("generalises"):
        return True
    if first.has("prep") and first.has("action") and targets and not is_of_light:
        return targets[-1].end == clause.end  # "on TV"
    if not cues_in(words[-1:]).has("perfect") or cues.has_any(*_ASKING_FOR_SOMETHING):
        return False
    is_its_subject = any(one.start == clause.start and clause.end - one.end > 2 for one in targets)
    return (is_its_subject and not cues.has("operates")) or cues_in(parse.sentence.words).has("tells")


def _may_describe_something_else(command: Command, parse: Parse, clause: Clause) -> bool:
    """ "Orange juice, please" has a colour, but no verb, no device, and a noun of its own."""
    if not command.values or command.names_a_target or command.cues.has_any("operates", "action", "trait"):
        return False
    after = [span.end for span in clause.spans_of(Slot.VALUE) if span.end < clause.end]
    outside = {at for run in clause.outside(*Slot) for at in run}
    return any(at in outside and not lexicon("words").matches(parse.sentence.words, at) for at in after)


def _may_be_a_time(command: Command) -> bool:
    """ "Dim it at nine"."""
    is_an_hour = any(not value.unit and value.number in range(1, 13) for value in command.values)
    return (
        is_an_hour
        and command.cues.has("relation", "at")
        and not command.time.is_later
        and not command.cues.has("trait", "speed")
    )


def _ends_with_its_opposite(command: Command, parse: Parse, clause: Clause) -> bool:
    """ "Lamp off fan on" is two orders, and to some "cut it on" is one to switch on."""
    rest = without_courtesies(parse.sentence.words[clause.spans[-1].end if clause.spans else clause.start : clause.end])
    last = rest and lexicon("words").tags.get(rest[-1], {}).get("action")
    return (command.intent, last) in (("on", "off"), ("off", "on")) and command.cues.has("action", command.intent)


def is_reported_speech(parse: Parse) -> bool:
    cues = cues_in(parse.sentence.words)
    only_regrets = cues.has("regrets") and not (cues.has_any("request", "polite") or len(parse.clauses) == 1)
    is_one_story = only_regrets and parse.clauses[0].intent in DEVICE_ORDERS and parse.clauses[0].act is SpeechAct.ORDER
    return is_one_story or any(clause.act is SpeechAct.REPORTED for clause in parse.clauses)


def only_wonders(found: SortedClauses, parse: Parse) -> Literal["no", "perhaps", "yes"]:
    """Whether the orders are only asked about, as after "how do I" with no pause between."""
    first = next((one.clauses[0] for one in found.requests if one.command.intent not in READING | SEARCHES), None)
    if first is None or found.requests[0].command.intent in BEYOND:
        return "no"
    words = parse.sentence.words
    is_polite = cues_in(words).has_any("request", "modal")
    if (
        first.intent in DEVICE_ORDERS
        and cues_in(words[-2:-1]).has("perfect")
        and cues_in(words[-1:]).has("particle")
        and not is_polite
    ):
        return "yes"  # 你关灯了吗
    end = first.spans[0].start if first.spans else first.end
    start = max(
        (at + 1 for at in range(first.start) if parse.sentence.mark_after(at) and not found.conditions), default=0
    )
    if cues_in(parse.sentence.words[first.start : end]).has("ponders"):
        return "yes"
    return "perhaps" if cues_in(parse.sentence.words[start : first.start]).has("ponders") else "no"


def may_be_quoted(found: SortedClauses) -> bool:
    """Whether an order may be a part of the reminder, item, query or question before it."""
    for one, other in pairwise(request.command for request in found.requests):
        is_apart = other.cues.has_any("also", "then") or other.intent not in DEVICE_ORDERS
        is_apart = is_apart or resolver_cues(tokens(other.said)).has("aside")
        if one.intent == "get_weather" and one.time_leads and one.time.part and other.cues.has("then"):
            return True  # "tomorrow morning, tell me the weather and then open the blinds"
        if not is_apart and one.intent == "add_to_list" and one.text and one.said.endswith(one.text):
            return True
        if not is_apart and one.intent in (*SEARCHES, "set_reminder") and cues_in(tokens(one.said)[1:]).has("action"):
            return True
    return False


def unexplained(clause: Clause, parse: Parse) -> list[str]:
    """Words that may change what is meant. A strange first one is taken for a misheard wake word."""
    words, known = parse.sentence.words, lexicon("words").tags
    return [words[at] for at in clause.strange if words[at] not in known and (at or not words[at].isascii())]


def is_unfinished(parse: Parse) -> bool:
    """Whether it ends in a word after which more is to come."""
    if not parse.clauses or any(span.end == len(parse.sentence.words) for span in parse.clauses[-1].spans):
        return False
    *_, (_, tags) = lexicon("words").cut(parse.words(parse.clauses[-1]))
    return "dangling" in tags and "action" not in tags
