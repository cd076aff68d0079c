"""Reads what is to be played, and the words for music around it."""

import re
from dataclasses import replace

from housecall.answers.amounts import ordinal_at
from housecall.languages.lexicon import lexicon
from housecall.languages.numbers import number_at
from housecall.languages.text import tokens
from housecall.music.queries import queries
from housecall.schedules.phrasing.expression import TimeExpression
from housecall.understanding.home.index import HomeIndex
from housecall.understanding.parser.parse import Slot
from housecall.understanding.slots.command import Command
from housecall.understanding.slots.cues import Cues, implied
from housecall.understanding.slots.mentions import Mention
from housecall_devices.device import Kind


def music_cues(command: Command) -> Cues:
    """Of every phrase of music.toml that stands outside the spans."""
    said = command.said
    for _, quote in command.quotes:
        said = said.replace(quote, " | ", 1)
    runs = [tokens(run) for run in said.split("|")]
    found = (tags for run in runs for at in range(len(run)) for _, tags in lexicon("music").matches(run, at))
    return implied(*(("music", role) for tags in found for role in tags))


def tracks_to_skip(command: Command) -> float | None:
    """None for a place in the queue: "track five", "the third song"."""
    said = command.said
    for quote in command.quoted(Slot.TARGET, Slot.PLACE, Slot.TIME):
        said = said.replace(quote, " ", 1)
    words, table = tokens(said), lexicon("music").tags
    for at, word in enumerate(words):
        if count := table.get(word, {}).get("count"):
            return int(count)
        if (ordinal := ordinal_at(words, at)) and ordinal[0] > 0:
            return None
        if (number := number_at(words, at)) and number[0] != 1:  # "this one"
            return None if at and "numbered" in table.get(words[at - 1], {}) else number[0]
    return 1


def with_its_whole_title(command: Command, index: HomeIndex) -> Command:
    """What was taken for a place, a device, a value or a time, and is none that could be meant, is a part of it."""
    if command.intent != "play_music":
        return command
    title = [Slot.TEXT]
    if not all(_is_where_to_play(mention, index) for mention in command.mentions):
        title += [Slot.TARGET, Slot.PLACE]
        command = replace(command, mentions=(), mentions_apart=())
    if not command.cues.has("trait", "volume") and any(value.unit != "percent" for value in command.values):
        title.append(Slot.VALUE)
        command = replace(command, values=())
    is_inside = command.quotes[:1] and command.quotes[0][0] is command.quotes[-1][0] is Slot.TEXT
    if command.quoted(Slot.TIME) and (is_inside or _lacks_a_name(command)):
        title.append(Slot.TIME)
        command = replace(command, time=TimeExpression())
    if not (quotes := command.quoted(*title)):
        return command
    start, end = command.said.find(quotes[0]), command.said.rfind(quotes[-1]) + len(quotes[-1])
    if rest := _rest_of_the_title(command, end):
        return replace(command, text=command.said[start : end + len(rest)])
    return command if title == [Slot.TEXT] else replace(command, text=command.said[start:end])


def _rest_of_the_title(command: Command, end: int) -> str:
    """The parser takes the "Now" of "Don't Stop Me Now" for a courtesy, but it is written as a title's word."""
    rest = re.fullmatch(r"((?: [A-Z][a-z']+)+)\W*", command.said[end:])
    return rest[1] if rest and not command.said.istitle() and not any(q in rest[1] for _, q in command.quotes) else ""


def _is_where_to_play(mention: Mention, index: HomeIndex) -> bool:
    players = index.having("kind", Kind.PLAYER)
    nouns = [term for term in mention.terms if term.is_noun and not term.is_place]
    return not mention.is_unknown and all(
        term.thing in ("music", "player", "radio", "tv") or term.name & players for term in nouns
    )


def _lacks_a_name(command: Command) -> bool:
    """ "Play Tomorrow" and "play the album After Dark", but not "play some music tomorrow"."""
    if command.text:
        return any(not one.words and one.type in ("song", "album") for one in queries(tokens(command.text)))
    said = music_cues(command).of("music")
    return not (command.mentions or "anything" in said) or ("before" in said and bool(command.time.unclear))
