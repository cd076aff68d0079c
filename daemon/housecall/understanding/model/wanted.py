"""Which tools a sentence could want, and how freely a model may call them. Only the user's words decide."""

from dataclasses import replace
from itertools import takewhile

from housecall.calls.evidence import Evidence, ToolPermission
from housecall.calls.tool import Tool
from housecall.functions.catalog import Catalog
from housecall.languages.language import language_of, load_language
from housecall.languages.text import spelled, tokens
from housecall.schedules.phrasing.times import times_for
from housecall.understanding.courtesy import without_courtesies
from housecall.understanding.meaning import Decline, Reading
from housecall.understanding.model.prompts import UNCHECKED
from housecall.understanding.parser.parse import Parse, SpeechAct
from housecall.understanding.slots.cues import cues_in

_BEYOND_THE_PARSER = ("cannot.", "music.", "miss.device", "miss.site", "documents.off", "search.off", "weather.off")
_NOT_NOW = ("cannot.later", "cannot.condition")
_TIMES = frozenset({"date", "day", "time", "datetime", "when", "due", "start", "seconds", "minutes", "duration"})
_RESTRAINTS = (SpeechAct.NEGATED, SpeechAct.CONDITION, SpeechAct.REPORTED)
_LEAST_ORDER = 0.2  # the parser has not seen what others' tools do, and the call is asked about unless it is plain


class WantedTools:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog

    def evidence(self, text: str, reading: Reading) -> Evidence:
        tools = [tool for tool in self._catalog.values() if isinstance(tool, Tool) and tool.could_serve(text)]
        if not tools or reading.parse is None or _is_final(reading):
            return reading.evidence
        permissions = {
            tool.name: permission
            for tool in tools
            if (tool.read_only or tool.name not in reading.evidence.stated)
            and (permission := _permission(tool, reading.parse))
        }
        return replace(reading.evidence, tools=permissions, words=text)

    def only_reading(self, *parts: str) -> Evidence:
        """For finding out whether a condition holds."""
        tools = (tool for tool in self._catalog.values() if isinstance(tool, Tool) and tool.read_only)
        permissions = {tool.name: ToolPermission.FREE for tool in tools if any(map(tool.could_serve, parts))}
        return Evidence(veto=UNCHECKED, tools=permissions, words=" ".join(parts))


def _permission(tool: Tool, parse: Parse) -> ToolPermission | None:
    words = without_courtesies(parse.sentence.words)
    table = load_language(language_of(words, parse.language)).data("models")["tools"]
    if not words or spelled(words).startswith(tuple(table["forbids"])):
        return None
    if tool.read_only:
        return ToolPermission.FREE
    order = _before_any_quote(words, table["quotes"])
    clauses = parse.clauses if order == words else parse.clauses[:1]
    if any(one.act in _RESTRAINTS for one in clauses) or all(
        one.chance_of(SpeechAct.ORDER) < _LEAST_ORDER for one in clauses
    ):
        return None
    asks = cues_in(order).has("ponders") or cues_in(order).has("past") or cues_in(order).has("form", "which")
    if asks or cues_in(order).has("negation") or (_has_a_time(order, parse) and not _takes_a_time(tool)):
        return None
    is_sure = all(one.act is not SpeechAct.CORRECTION for one in parse.clauses) and not cues_in(words).has("negation")
    return (
        ToolPermission.AS_SAID
        if is_sure and tool.is_named_in(parse.sentence.text) and not _has_a_time(words, parse)
        else ToolPermission.ASK
    )


def _has_a_time(words: list[str], parse: Parse) -> bool:
    times = times_for(parse.language)
    return any(mention.said.is_later for mention in times.mentions(times.patterns.sentence(spelled(words))))


def _before_any_quote(words: list[str], quotes: list[str]) -> list[str]:
    """In "add a note saying I was not there", the rest is only what the note says."""

    def is_outside(at: int) -> bool:
        return at < 2 or not f"{spelled(words[at:])} ".startswith(tuple(quotes))

    return [words[at] for at in takewhile(is_outside, range(len(words)))]


def _is_final(reading: Reading) -> bool:
    if not isinstance(reading.meaning, Decline):
        return False
    key = reading.meaning.reason.key
    return key in _NOT_NOW or not key.startswith(_BEYOND_THE_PARSER)


def _takes_a_time(tool: Tool) -> bool:
    return any(not _TIMES.isdisjoint(tokens(name)) for name in tool.parameters)
