"""Commands about lists."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from housecall.calls.call import Call
from housecall.functions.described import DescribedTool
from housecall.languages.language import AnyOf, phrase
from housecall.languages.lexicon import lexicon
from housecall.languages.text import spelled, tokens, without_gaps
from housecall.lists.items import is_vague, items_in
from housecall.lists.lists import Lists
from housecall.lists.names import SHOPPING, TO_DO, name_in, speaks_of_a_list, spoken_name
from housecall.lists.tools import lists_in, usual_list
from housecall.schedules.clock import Clock
from housecall.schedules.phrasing.start_and_end import ScheduleQuestion, start_of
from housecall.understanding.courtesy import kept_words
from housecall.understanding.home.index import HomeIndex
from housecall.understanding.meaning import Pending
from housecall.understanding.parser.intents import ABOUT_THE_TALK, DEVICE_ORDERS, LISTS, READING
from housecall.understanding.parser.parse import Parse, Slot, SpeechAct
from housecall.understanding.resolver.resolution import ParseContext, Question, Resolved, Unresolved, talk
from housecall.understanding.resolver.tools import left_to_a_model
from housecall.understanding.slots.command import Command
from housecall.understanding.slots.cues import implied
from housecall.understanding.slots.list_words import list_words

_ADD, _READ, _REMOVE = "add_to_list", "read_list", "remove_from_list"
_MOST_OFFERED = 5
_ITEMS, _NAME = "given_items", "given_list"  # cues, for what another turn or clause has supplied
_BACKED_BY = {_ADD: {"adds", "creates"}, _REMOVE: {"removes", "ticks"}, "create_list": {"creates"}}


@dataclass(frozen=True, slots=True)
class _ListRequest:
    items: str
    name: str
    recent: str  # the list of the turn before
    roles: frozenset[str]  # of the words outside the items
    is_of_a_list: bool  # a word, or the turn before, says so


def resolve_list(command: Command, where: ParseContext, clock: Clock) -> Resolved:
    """Raises `Question`, `Refusal` or `Unresolved`."""
    lists, last = lists_in(where.catalog), _last_call(where)
    assert lists
    said = _request(command, last, lists)
    is_carried_over = command.cues.has(_ITEMS) or command.cues.has(_NAME)
    intent = command.intent if command.cues.has(_ITEMS) else _as_meant(command.intent, said)
    if tools := _own_tools_for(command, said, lists, where):
        raise left_to_a_model(*tools)
    call = _CALLS.get(intent, _of_a_whole_list)(intent, said, lists)
    is_denied = intent == _ADD and command.cues.has("negation") and "unless" not in said.roles
    is_backed = is_carried_over or intent not in _BACKED_BY or not said.roles.isdisjoint(_BACKED_BY[intent])
    is_sure = intent == _READ or (is_backed and not is_denied and (said.is_of_a_list or call.arguments.get("done")))
    corrects = command.corrects and last is not None and last.name == intent
    return Resolved([_in_time(call, command, clock)], doubt=None if is_sure else "guess", corrects=corrects)


def _own_tools_for(command: Command, said: _ListRequest, lists: Lists, where: ParseContext) -> list[str]:
    """A user's tool for notes or shopping comes ahead of a list that was not named, or that is not there yet."""
    if said.is_of_a_list and (lists.find(said.name) or not said.name):
        return []
    named = lexicon("lists").cut(tokens(" ".join(command.quoted(Slot.TARGET))))
    name = spelled([word for words, tags in named if "list" not in tags for word in words])
    return [
        tool.name
        for tool in where.catalog.values()
        if isinstance(tool, DescribedTool)
        and (command.intent == _READ or not tool.read_only)
        and tool.could_serve(name if said.is_of_a_list else command.said)
    ]


def with_shared_lists(commands: Sequence[Command], remarks: Sequence[Command]) -> list[Command]:
    """ "Add milk to the shopping list and take eggs off" is about one list.

    In "I got the milk, cross it off", the item is in the clause before.
    """
    shared: list[Command] = []
    for command in commands:
        before = shared[-1] if shared and shared[-1].intent in LISTS else None
        if command.intent not in LISTS:
            shared.append(command)
            continue
        if before and (name := _name_of(before)) and not _name_of(command):
            command = _with(command, _NAME, name)
        told = list_words(before).items if before else next((one.text for one in remarks if one.text), "")
        if told and command.intent != _READ and not (own := list_words(command)).items and "pronoun" in own.roles:
            command = _with(command, _ITEMS, told)
            shared = shared[:-1] if before and before.intent == command.intent else shared
        shared.append(command)
    return shared


def as_a_list_follow_up(command: Command, where: ParseContext) -> Command | None:
    """ "And butter" just after a list was added to, or "no, the packing list"."""
    if command.intent != "fragment" or not (last := _last_call(where)):
        return None
    command = replace(command, intent=last.name)
    if speaks_of_a_list(command.said):
        is_again = last.name == _READ or (command.corrects and last.name == _ADD)
        return _with(command, _ITEMS, last.arguments.get("items", "")) if is_again else None
    leans_on_it = command.corrects or command.cues.has_any("joiner", "also")
    if last.name != _ADD or not (leans_on_it and command.quotes):
        return None
    as_items = _as_items(command)
    return _with(as_items, _ITEMS, list_words(as_items).items)


def with_its_correction(command: Command, by: Command) -> Command:
    """ "Add milk to the list, no wait, cream", or "no, the packing list"."""
    is_only_items = by.intent == "fragment" and not speaks_of_a_list(by.said)
    words = list_words(replace(_as_items(by) if is_only_items else by, intent=command.intent))
    for cue, value in ((_NAME, words.name), (_ITEMS, words.items if by.text or is_only_items else "")):
        command = _with(command, cue, value) if value else command
    return command


def _as_items(command: Command) -> Command:
    return replace(command, quotes=tuple((Slot.TEXT, text) for _, text in command.quotes))


def waits_for_an_item(pending: Pending | None) -> bool:
    return pending is not None and pending.question.key in ("ask.add_what", "ask.remove_what")


def list_answered(pending: Pending, parse: Parse, where: ParseContext) -> Command | None:
    """What is said to "what shall I add?" is an item, even if it sounds like a command."""
    asked, sentence, lists = pending.commands[pending.position], parse.sentence, lists_in(where.catalog)
    if asked.intent not in LISTS or pending.wants != "text" or not lists or not (kept := kept_words(sentence.words)):
        return None
    text, first = without_gaps(sentence.verbatim(kept[0], kept[-1] + 1)), parse.clauses[0]
    is_for_items = waits_for_an_item(pending)
    if not is_for_items and lists.find(text):
        return _with(asked, _NAME, name_in(text))
    is_another = first.act is SpeechAct.QUESTION or first.intent in {*ABOUT_THE_TALK, *READING}
    is_of_a_list = first.intent in LISTS and speaks_of_a_list(text) and _roles(text) & {"adds", "removes", "what"}
    if first.intent == "emergency" or is_of_a_list:
        return None
    if is_another and first.intent != _READ and len(kept) > 2 and first.intents[0][1] > 0.8:
        return None
    if is_for_items:
        return _with(replace(asked, intent=_ADD if pending.question.key == "ask.add_what" else _REMOVE), _ITEMS, text)
    is_a_name = speaks_of_a_list(text) or (
        pending.question.key == "ask.list_name" and first.intent not in DEVICE_ORDERS
    )
    return _with(asked, _NAME, name_in(text)) if is_a_name and name_in(text) else None


def quotes_an_order(parse: Parse, index: HomeIndex) -> bool:
    """Whether what was read as an order names a list, and so is an item: "… and lock the door to my to-do list"."""
    for clause in (clause for clause in parse.clauses if clause.intent in DEVICE_ORDERS):
        for words, tags in lexicon("lists").cut(parse.words(clause)[1:]):
            if "noun" in tags and not index.having("word", words[-1]):
                return True
    return False


def _addition(intent: str, said: _ListRequest, lists: Lists) -> Call:
    if not said.items:
        raise Question(phrase("ask.add_what"), "text") if said.is_of_a_list or "item" in said.roles else _no_request()
    return Call(intent, {"items": said.items, "list_name": said.name or said.recent or usual_list(said.items)})


def _reading(intent: str, said: _ListRequest, lists: Lists) -> Call:
    name = said.name
    if not (name or said.items or said.roles & {"several", "which"}):
        filled = [each.name for each in lists.all if each.open_items]
        name = said.recent or (_one_of(filled) if filled else "")
    return Call(intent, {key: value for key, value in (("list_name", name), ("item", said.items)) if value})


def _removal(intent: str, said: _ListRequest, lists: Lists) -> Call:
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


def _of_a_whole_list(intent: str, said: _ListRequest, lists: Lists) -> Call:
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
    if not (said.has_a_time or (said.repeats and command.time_leads)) or any(
        text in items for text in command.quoted(Slot.TIME)
    ):
        return call
    try:
        return replace(call, start=start_of(said.as_a_start(), clock, "daytime"))
    except ScheduleQuestion as unclear:
        raise Question(unclear.reason, "time") from None


def _with(command: Command, cue: str, value: str) -> Command:
    return replace(command, cues=command.cues.without(cue) | implied((cue, value)))


def _name_of(command: Command) -> str:
    return min(command.cues.of(_NAME), default=None) or list_words(command).name


def _request(command: Command, last: Call | None, lists: Lists) -> _ListRequest:
    words, before = list_words(command, [each.name for each in lists.all]), last.arguments if last else {}
    items, roles = min(command.cues.of(_ITEMS), default=words.items), words.roles
    name = min(command.cues.of(_NAME), default=words.name)
    if is_vague(items):  # "take that off the list"
        is_of_the_last = "pronoun" in roles | _roles(items) and "item" not in _roles(items) and "adds" not in roles
        items, roles = before.get("items", before.get("item", "")) if is_of_the_last else "", roles | _roles(items)
    is_named = name in (SHOPPING, TO_DO) or speaks_of_a_list(command.said)
    is_carried_over = command.cues.has(_NAME) or (
        command.cues.has(_ITEMS) and "item" in words.roles | _roles(words.items)
    )
    return _ListRequest(items, name, before.get("list_name", ""), roles, bool(last or is_named or is_carried_over))


def _as_meant(intent: str, said: _ListRequest) -> str:
    """These intents are near each other, so the words decide among them."""
    roles = said.roles
    if intent in (_ADD, "create_list"):
        is_a_new_one = not (said.items or "item" in roles) and ("creates" in roles or intent != _ADD)
        return "create_list" if is_a_new_one else _ADD
    if intent == _READ or not (said.items or roles & {"removes", "destroys", "everything", "ticks"}):
        return _READ
    if said.items or ("item" in roles and "everything" not in roles):
        return _REMOVE
    return "clear_list" if "everything" in roles else intent


def _no_request() -> Unresolved:
    return Unresolved(talk("no_device"))


def _last_call(where: ParseContext) -> Call | None:
    """Only one that was run: a guess that had no yes is nothing to go on from."""
    calls = () if where.context.is_doubtful else where.context.calls
    return next((call for call in reversed(calls) if call.name in LISTS), None)


def _roles(text: str) -> set[str]:
    return {role for _, tags in lexicon("lists").cut(tokens(text)) for role in tags}
