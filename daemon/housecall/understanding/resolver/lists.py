"""Commands about lists."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from housecall.calls.call import Call
from housecall.languages.language import AnyOf, phrase
from housecall.languages.lexicon import lexicon
from housecall.languages.text import tokens, without_gaps
from housecall.lists.items import is_vague, items_in
from housecall.lists.lists import Lists
from housecall.lists.names import SHOPPING, name_in, speaks_of_a_list, spoken_name
from housecall.lists.tools import lists_in, usual_list
from housecall.schedules.clock import Clock
from housecall.schedules.phrasing.expression import Unclear
from housecall.understanding.courtesy import kept_words
from housecall.understanding.home.index import HomeIndex
from housecall.understanding.meaning import Pending
from housecall.understanding.parser.intents import ABOUT_THE_TALK, DEVICE_ORDERS, LISTS, READING
from housecall.understanding.parser.parse import Parse, Slot, SpeechAct
from housecall.understanding.resolver.backing import BACKED
from housecall.understanding.resolver.resolution import ParseContext, Question, Resolved, Unresolved, talk
from housecall.understanding.slots.command import Command
from housecall.understanding.slots.cues import cues_in

_ADD, _READ, _REMOVE = "add_to_list", "read_list", "remove_from_list"
_MOST_OFFERED = 5


@dataclass(frozen=True, slots=True)
class _ListWords:
    items: str
    name: str
    recent: str  # the list of the turn before
    roles: set[str]  # of the words outside the items
    is_of_a_list: bool  # a word, or the turn before, says so


def resolve_list(command: Command, where: ParseContext, clock: Clock) -> Resolved:
    """Raises `Question`, `Refusal` or `Unresolved`."""
    if (lists := lists_in(where.catalog)) is None:
        raise _no_request()
    items, last = _items_of(command), _last_call(where)
    roles = _roles(command.said.replace(items, " ", 1) if items else command.said)
    before = last.arguments if last else {}
    if is_vague(items):  # "take that off the list"
        is_of_the_last = "pronoun" in _roles(items) and command.intent != _ADD
        items, roles = before.get("items", before.get("item", "")) if is_of_the_last else "", roles | _roles(items)
    is_of_a_list = bool(command.cues.has("backed") or last or speaks_of_a_list(command.said))
    said = _ListWords(items, _name_of(command), before.get("list_name", ""), roles, is_of_a_list)
    intent = _as_meant(command.intent, items, roles)
    call = _CALLS.get(intent, _of_a_whole_list)(intent, said, lists)
    is_denied = intent == _ADD and command.cues.has("negation") and "unless" not in roles
    is_sure = intent == _READ or ((is_of_a_list or call.arguments.get("done")) and not is_denied)
    corrects = command.corrects and last is not None and last.name == intent
    return Resolved([_in_time(call, command, clock)], doubt=None if is_sure else "guess", corrects=corrects)


def with_shared_lists(commands: Sequence[Command]) -> list[Command]:
    """ "Add milk to the shopping list and take eggs off" is about one list."""
    shared = list(commands)
    for at, (before, command) in enumerate(pairwise(commands), 1):
        if {before.intent, command.intent} <= LISTS and not _name_of(command) and speaks_of_a_list(before.said):
            quotes = (*_without_its_list(command), *((Slot.TARGET, one) for one in shared[at - 1].quoted(Slot.TARGET)))
            shared[at] = replace(command, quotes=quotes, cues=command.cues | BACKED)
    return shared


def adopted_by_a_list(command: Command, where: ParseContext) -> Command | None:
    """ "And butter" just after a list was added to, or "no, the packing list"."""
    if command.intent != "fragment" or not (last := _last_call(where)):
        return None
    if speaks_of_a_list(command.said):
        is_again = last.name == _READ or (command.corrects and last.name == _ADD)
        return replace(command, intent=last.name, text=last.arguments.get("items", "")) if is_again else None
    leans_on_it = command.corrects or command.cues.has("joiner") or command.cues.has("also")
    if last.name != _ADD or not (leans_on_it and command.quotes):
        return None
    return replace(command, intent=_ADD, text=_stretch(command.said, [text for _, text in command.quotes]), quotes=())


def list_answered(pending: Pending, parse: Parse, where: ParseContext) -> Command | None:
    """What is said to "what shall I add?" is an item, even if it sounds like a command."""
    asked, sentence, lists = pending.commands[pending.position], parse.sentence, lists_in(where.catalog)
    if asked.intent not in LISTS or pending.wants != "text" or not lists or not (kept := kept_words(sentence.words)):
        return None
    text, first = without_gaps(sentence.verbatim(kept[0], kept[-1] + 1)), parse.clauses[0]
    is_for_items = pending.question.key in ("ask.add_what", "ask.remove_what")
    if not is_for_items and "what" not in _roles(text) and not first.spans_of(Slot.TEXT) and lists.find(text):
        return _on_the_list(asked, text)
    is_another = first.act is SpeechAct.QUESTION or first.intent in {"emergency", *ABOUT_THE_TALK, *READING, *LISTS}
    is_bare = first.intent == _READ and "what" not in _roles(text)  # "the camping list"
    if first.intent == "emergency" or (is_another and not is_bare and len(kept) > 2 and first.intents[0][1] > 0.8):
        return None
    if is_for_items:
        return replace(asked, text=text, quotes=_only_its_list(asked), cues=asked.cues | BACKED)
    is_a_name = speaks_of_a_list(text) or (
        asked.intent == "create_list" and not cues_in(sentence.words).has("operates")
    )
    return _on_the_list(asked, text) if is_a_name and name_in(text) else None


def quotes_an_order(parse: Parse, index: HomeIndex) -> bool:
    """Whether what was read as an order names a list, and so is an item: "… and lock the door to my to-do list"."""
    for clause in (clause for clause in parse.clauses if clause.intent in DEVICE_ORDERS):
        for words, tags in lexicon("lists").cut(parse.words(clause)[1:]):
            if "noun" in tags and not index.having("word", words[-1]):
                return True
    return False


def _addition(intent: str, said: _ListWords, lists: Lists) -> Call:
    if not said.items:
        raise Question(phrase("ask.add_what"), "text") if said.is_of_a_list or "item" in said.roles else _no_request()
    return Call(intent, {"items": said.items, "list_name": said.name or said.recent or usual_list(said.items)})


def _reading(intent: str, said: _ListWords, lists: Lists) -> Call:
    name = said.name
    if not (name or said.items or said.roles & {"several", "which"}):
        filled = [each.name for each in lists.all if each.open_items]
        name = said.recent or (_one_of(filled) if filled else "")
    return Call(intent, {key: value for key, value in (("list_name", name), ("item", said.items)) if value})


def _removal(intent: str, said: _ListWords, lists: Lists) -> Call:
    texts = (said.items, *items_in(said.items)) if said.items else ()
    holding = list(dict.fromkeys(each.name for text in texts for each in lists.holding(text)))
    if not (said.is_of_a_list or holding or "item" in said.roles | _roles(said.items)):
        raise _no_request()
    if not said.items:
        raise Question(phrase("ask.remove_what"), "text")
    name, recent = said.name, lists.find(said.recent)
    if not name and holding:
        name = recent.name if recent and recent.name in holding else _one_of(holding)
    given = (("items", said.items), ("list_name", name), ("done", "ticks" in said.roles))
    return Call(intent, {key: value for key, value in given if value})


def _of_a_whole_list(intent: str, said: _ListWords, lists: Lists) -> Call:
    if not said.is_of_a_list:
        raise _no_request()
    if not said.name and intent == "create_list":
        raise Question(phrase("ask.list_name"), "text")
    recent = "" if "several" in said.roles else said.recent
    return Call(intent, {"list_name": said.name or recent or _one_of([each.name for each in lists.all] or [SHOPPING])})


_CALLS = {_ADD: _addition, _READ: _reading, _REMOVE: _removal}


def _one_of(names: list[str]) -> str:
    if len(names) > 1:
        raise Question(phrase("ask.which_list", lists=AnyOf(map(spoken_name, names[:_MOST_OFFERED]))), "text")
    return names[0]


def _in_time(call: Call, command: Command, clock: Clock) -> Call:
    """ "For today" puts nothing off, and the time in "call Ann at five" belongs to the item."""
    said, items = command.time, call.arguments.get("items", "")
    if not (said.has_a_time or said.repeats) or any(text in items for text in command.quoted(Slot.TIME)):
        return call
    try:
        return replace(call, start=said.as_a_start().start(clock, "daytime"))
    except Unclear as unclear:
        raise Question(unclear.question, "time") from None


def _on_the_list(command: Command, name: str) -> Command:
    return replace(command, quotes=(*_without_its_list(command), (Slot.TARGET, name)), cues=command.cues | BACKED)


def _without_its_list(command: Command) -> tuple[tuple[Slot, str], ...]:
    return tuple(quote for quote in command.quotes if quote[0] is not Slot.TARGET)


def _only_its_list(command: Command) -> tuple[tuple[Slot, str], ...]:
    return tuple(quote for quote in command.quotes if quote[0] is Slot.TARGET)


def _as_meant(intent: str, items: str, roles: set[str]) -> str:
    """These intents are near each other, so the words decide among them."""
    if intent in (_ADD, "create_list"):
        return _ADD if items or ("creates" not in roles and intent == _ADD) or "item" in roles else "create_list"
    if intent == _READ or items:
        return _READ if intent == _READ else _REMOVE
    return "clear_list" if "everything" in roles else _REMOVE if "item" in roles else intent


def _no_request() -> Unresolved:
    return Unresolved(talk("no_device"))


def _last_call(where: ParseContext) -> Call | None:
    """Only one that was run: a guess that had no yes is nothing to go on from."""
    calls = () if where.context.is_doubtful else where.context.calls
    return next((call for call in reversed(calls) if call.name in LISTS), None)


def _roles(text: str) -> set[str]:
    return {role for _, tags in lexicon("lists").cut(tokens(text)) for role in tags}


def _name_of(command: Command) -> str:
    return name_in(" ".join(command.quoted(Slot.TARGET)))


def _items_of(command: Command) -> str:
    """The free text, with any amount, room or time that the parser marked beside it."""
    runs: list[list[tuple[Slot, str]]] = [[]]
    for quote in command.quotes:
        runs += [[]] if quote[0] is Slot.TARGET else []
        runs[-1] += [] if quote[0] is Slot.TARGET else [quote]
    run = next((run for run in runs if any(slot is Slot.TEXT for slot, _ in run)), [])
    if run and run[0][0] is Slot.TIME:  # "every Monday add milk"
        run = run[1:]
    return _stretch(command.said, [text for _, text in run]) if len(run) > 1 else command.text


def _stretch(said: str, quotes: list[str]) -> str:
    return without_gaps(said[said.find(quotes[0]) : said.rfind(quotes[-1]) + len(quotes[-1])])
