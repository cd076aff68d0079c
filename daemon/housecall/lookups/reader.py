"""Takes requests to search the web or the documents, and questions that the documents plainly answer."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from housecall.calls.call import Call
from housecall.languages.language import phrase
from housecall.languages.text import tokens
from housecall.lookups.readings import beyond_the_rules, looking_up
from housecall.lookups.requests import requests_of
from housecall.understanding.meaning import Chat, Context, Decline, Reading, Unsure
from housecall.understanding.rules import Rules

if TYPE_CHECKING:
    from housecall.lookups.documents.library import Library

_WEB, _DOCUMENTS = "search_web", "search_documents"
_PRIVATE = ("lists", "timers", "calendar", "messages", "clock")  # "look up my next meeting" is not for the web


@dataclass(frozen=True, slots=True)
class SearchReader:
    rules: Rules
    code: str
    has_web: bool
    library: "Library | None"

    def read(self, text: str, area: str | None, context: Context) -> Reading | None:
        if (found := self._request(text)) is None:
            return None
        kind, query = found
        theirs = self.rules.read(text, area, replace(context, note=None))
        if (tool := self._tool(kind, query, theirs)) is None:
            return None
        reading = looking_up([Call(tool, {"query": query})], Context(), f"a request for {tool}")
        if tool == _WEB and not self.has_web:
            return replace(reading, meaning=Decline(phrase("search.off")))
        if tool == _DOCUMENTS and not self.library:
            return replace(reading, meaning=Decline(phrase("documents.off")))
        return reading

    def _request(self, text: str) -> tuple[str, str] | None:
        requests = requests_of(self.code)
        for kind in ("web", "documents", *["anywhere"] * bool(self.has_web or self.library)):
            if query := requests.query(kind, text):
                return kind, query
        if self.library and (query := requests.query("how_to", text)) and self.library.is_about(text):
            return "how_to", query
        if self.has_web and (query := requests.query("current", text)):
            return "current", query
        return None

    def _tool(self, kind: str, query: str, theirs: Reading) -> str | None:
        """Only a sentence that names the web, or asks for news, overrules what the rules made of it."""
        topic = beyond_the_rules(theirs)
        if kind == "web":
            return _WEB
        if kind == "current":
            return _WEB if topic == "news" and not self._is_private(query) else None
        if kind == "documents" and (self.library or not theirs.evidence.stated):
            return _DOCUMENTS
        if not isinstance(theirs.meaning, Chat | Unsure | Decline) or topic in _PRIVATE:
            return None
        if self.library and (not self.has_web or kind == "how_to" or self.library.is_about(query)):
            return _DOCUMENTS
        return _WEB if kind == "anywhere" and not self._is_private(query) else None

    def _is_private(self, query: str) -> bool:
        """It is about the speaker, or names a device or room without asking how something is done."""
        requests, said = requests_of(self.code), f" {' '.join(tokens(query))} "
        names_the_home = any(f" {' '.join(tokens(name))} " in said for name in self.rules.vocabulary())
        return bool(requests.query("private", query) or (names_the_home and not requests.query("how_to", query)))
