"""Which tools a sentence could want, and how freely a model may call them. Only the user's words decide."""

from dataclasses import replace
from functools import cached_property
from itertools import takewhile

from housecall.calls.evidence import Evidence, Leave
from housecall.calls.tool import Tool
from housecall.functions.catalog import Catalog
from housecall.languages.language import Language
from housecall.languages.lexicon import Tags, grammar
from housecall.languages.text import spelled, tokens
from housecall.understanding.meaning import Decline, Reading
from housecall.understanding.model.prompts import UNCHECKED
from housecall.understanding.rules.words.courtesy import Courtesy

_NO_ORDER = frozenset(
    {
        "negation",
        "condition",
        "past",
        "hearsay",
        "asks",
        "ponders",
        "inverted",
        "particle",
        "copula",
        "corrects",
        "talk",
    }
)
_BEYOND_THE_RULES = ("cannot.", "miss.device", "miss.site")
_NOT_NOW = ("cannot.later", "cannot.condition")
_TIMES = frozenset({"date", "day", "time", "datetime", "when", "due", "start", "seconds", "minutes", "duration"})


class WantedTools:
    """The rules' vetoes speak of devices, and call much else a remark. So whether it is an order is judged here."""

    def __init__(self, catalog: Catalog, language: Language) -> None:
        self._catalog = catalog
        self._language = language
        self._courtesy = Courtesy(grammar(language.code))

    @cached_property
    def _words(self) -> dict[str, list[str]]:
        return dict(self._language.data("models")["tools"])

    def evidence(self, text: str, reading: Reading) -> Evidence:
        tools = [tool for tool in self._catalog.values() if isinstance(tool, Tool) and tool.could_serve(text)]
        if not tools or _is_final(reading):
            return reading.evidence
        leaves = {
            tool.name: leave
            for tool in tools
            if (tool.read_only or tool.name not in reading.evidence.stated) and (leave := self._leave(tool, text))
        }
        return replace(reading.evidence, tools=leaves, words=text)

    def only_reading(self, *parts: str) -> Evidence:
        """For finding out whether a condition holds."""
        tools = (tool for tool in self._catalog.values() if isinstance(tool, Tool) and tool.read_only)
        leaves = {tool.name: Leave.FREE for tool in tools if any(map(tool.could_serve, parts))}
        return Evidence(veto=UNCHECKED, tools=leaves, words=" ".join(parts))

    def _leave(self, tool: Tool, text: str) -> Leave | None:
        words = self._courtesy.removed(tokens(text))
        if spelled(words).startswith(tuple(self._words["forbids"])):
            return None
        if tool.read_only:
            return Leave.FREE
        order = self._courtesy.roles(self._before_any_quote(words))
        restraints = _NO_ORDER if _takes_a_time(tool) else _NO_ORDER | {"later"}
        if not order or ("subject" in order[0] and "wish" not in order[0]) or _has(order, restraints):
            return None
        is_plain = tool.is_named_in(text) and not _has(self._courtesy.roles(words), {"negation", "corrects", "later"})
        return Leave.AS_SAID if is_plain else Leave.ASK

    def _before_any_quote(self, words: list[str]) -> list[str]:
        """In "add a note saying I was not there", the rest is only what the note says."""

        def is_outside(at: int) -> bool:
            ahead = f"{spelled(words[at:])} "
            return at < 2 or not ahead.startswith(tuple(self._words["quotes"]))

        return [words[at] for at in takewhile(is_outside, range(len(words)))]


def _is_final(reading: Reading) -> bool:
    if not isinstance(reading.meaning, Decline):
        return False
    key = reading.meaning.reason.key
    return key in _NOT_NOW or not key.startswith(_BEYOND_THE_RULES)


def _has(roles: list[Tags], wanted: frozenset[str] | set[str]) -> bool:
    return any(not wanted.isdisjoint(tags) for tags in roles)


def _takes_a_time(tool: Tool) -> bool:
    return any(not _TIMES.isdisjoint(tokens(name)) for name in tool.parameters)
