"""Commands about the rooms that have a speaker: to say something there, to ring there, or to keep quiet."""

import re
from dataclasses import replace
from functools import lru_cache

from housecall.calls.call import WHOLE_HOME, Call
from housecall.functions.device_function import plain
from housecall.languages.language import AnyOf, load_language, phrase
from housecall.languages.text import tokens
from housecall.schedules.clock import Clock
from housecall.schedules.phrasing.expression import TimeExpression
from housecall.schedules.phrasing.start_and_end import ScheduleQuestion, end_of, start_of
from housecall.schedules.phrasing.times import times_for
from housecall.understanding.home.index import HomeIndex
from housecall.understanding.meaning import Pending
from housecall.understanding.parser.parse import Slot
from housecall.understanding.resolver.resolution import ParseContext, Question, Resolved, Unresolved, declined
from housecall.understanding.slots.command import Command
from housecall.understanding.slots.cues import cues_in
from housecall.understanding.slots.mentions import mentions_in
from housecall_devices.device import Device, Kind
from housecall_devices.home import Home

ANNOUNCE, DO_NOT_DISTURB = "announce", "do_not_disturb"
_MORNING = 7 * 60


def resolve_announcement(command: Command, where: ParseContext, clock: Clock) -> Resolved:
    """Raises `Question`, `Refusal` or `Unresolved`."""
    if (rooms := _rooms_named(command, where)) is None:
        raise Unresolved(declined("announce.no_speaker", "unclear_target", room=" ".join(command.quoted(Slot.PLACE))))
    try:
        call = _announcement(command, clock) if command.intent == ANNOUNCE else _quiet_spell(command, clock)
    except ScheduleQuestion as unclear:
        raise Question(unclear.reason, "time") from None
    return Resolved([replace(call, arguments={**call.arguments, "room": room}) for room in rooms] or [call])


def text_answered(pending: Pending, text: str) -> Command | None:
    """After "what shall I announce?", the words are never a command."""
    asked = pending.commands[pending.position]
    return replace(asked, text=text.strip()) if (pending.wants, asked.intent) == ("text", ANNOUNCE) else None


def ringing_where_it_says(call: Call, command: Command, where: ParseContext) -> Resolved:
    """For a new timer, alarm or reminder. Raises `Unresolved`."""
    rooms = _rooms_named(command, where) if where.speaker_rooms else []
    if rooms and rooms[1:]:
        raise Unresolved(declined("announce.one_room", "unclear_target", rooms=AnyOf(rooms)))
    if rooms and _has_a_speaker(rooms[0], where):
        return Resolved([replace(call, arguments={**call.arguments, "room": rooms[0]})])
    named = " ".join(rooms or command.quoted(Slot.PLACE))
    return Resolved([call], remarks=[] if rooms == [] else [phrase("announce.rings_here", room=named)])


def _announcement(command: Command, clock: Clock) -> Call:
    if not command.text:
        raise Question(phrase("announce.what"), "text")
    command.time.check_is_readable()
    start = start_of(command.time, clock, "daytime") if command.time.is_later else None
    return Call(ANNOUNCE, {"text": command.text}, start=start)


def _end_said(command: Command) -> TimeExpression:
    """The words for an end, such as "before seven", are no time for anything else."""
    if command.time.unclear != "unreadable":
        return command.time
    words, patterns = " ".join(command.quoted(Slot.TIME)).casefold(), load_language(command.language).data("quiet")
    if re.search(patterns["until_the_morning"], words):
        return TimeExpression(part="night")
    return times_for(command.language).only(re.sub(patterns["idle"], "", words)) or command.time


def _quiet_spell(command: Command, clock: Clock) -> Call:
    said = _end_said(command)
    if said == TimeExpression():
        return Call(command.intent)
    if command.intent != DO_NOT_DISTURB or said.repeats or (said.lasts and said.has_a_time):
        raise Unresolved(declined("cannot.later", "later"))
    said.check_is_readable()
    if seconds := said.length or said.lasting or said.delay:
        said = TimeExpression(lasting=seconds)
    elif said.unclear != "vague_end":
        said = TimeExpression(until=_with_a_clock(said.until or said, is_its_end=bool(said.until)))
    return Call(DO_NOT_DISTURB, {"until": str(until)} if (until := end_of(said, clock, None)) else {})


def _with_a_clock(end: TimeExpression, *, is_its_end: bool) -> TimeExpression:
    """ "Until tomorrow" and "tonight" end in the morning. "Until tonight" and "tomorrow" have to be asked about."""
    if end.has_a_time:
        return end
    if not is_its_end and end.part in ("evening", "night") and not end.days:
        return TimeExpression(clock=_MORNING, is_exact=True)
    if end.days != 0 and (end.part in ("morning", "am") or (is_its_end and end.names_a_day and not end.part)):
        return replace(end, clock=_MORNING, is_exact=True, part=None)
    raise ScheduleQuestion("until_when")


def _rooms_named(command: Command, where: ParseContext) -> list[str] | None:
    """Rooms, floors or `WHOLE_HOME`. None if one that was named is not known: that is never widened."""
    home, found = where.index.home, list[str]()
    index = _index_of((*where.speaker_rooms, *home.rooms), tuple(home.floors))
    for words in map(tokens, command.quoted(Slot.PLACE)):
        for mention in mentions_in(words, index, True):
            senses = [index.places(term) for term in mention.terms]
            places = [place for place in next(iter(senses), []) if all(place in sense for sense in senses)]
            if places:
                found += [place for place in places if _has_a_speaker(place, where)] or places[:1]
            elif mention.has("home", "other") or cues_in(words).has("other"):
                found.append(WHOLE_HOME)
            elif mention.has("here") and not mention.terms:
                found += [where.area] if where.area else []
            else:
                return None
    return list(dict.fromkeys(found))


def _has_a_speaker(place: str, where: ParseContext) -> bool:
    rooms = where.index.home.floors.get(place, [place])
    return place == WHOLE_HOME or not {*map(plain, rooms)}.isdisjoint(map(plain, where.speaker_rooms))


@lru_cache(maxsize=2)
def _index_of(rooms: tuple[str, ...], floors: tuple[str, ...]) -> HomeIndex:
    """Of places alone. A room may have a speaker and no device."""
    distinct = {plain(room): room for room in reversed(rooms)}.values()
    return HomeIndex(Home((Device(room, "", Kind.BUTTON, {}, room) for room in distinct), dict.fromkeys(floors, ())))
