"""`search_web(query)`, through the user's SearXNG."""

import re
from collections.abc import Iterator, Mapping
from typing import Annotated, Any
from urllib.parse import urlsplit

from pydantic import BaseModel, Field

from housecall.calls.function import Fields
from housecall.calls.tool import Asker, Result, Source, Tool
from housecall.languages.language import Phrase, phrase
from housecall.lookups.excerpts import Excerpt, quoted
from housecall.lookups.hints import hints_in
from housecall.lookups.service import WebService


class _Page(BaseModel):
    url: str | None = None
    content: str | None = None


class _Answer(BaseModel):
    url: str | None = None
    answer: str | None = None  # answers that are tables have none


class _Infobox(BaseModel):
    id: str | None = None  # the page's address
    content: str | None = None


class _Reply(BaseModel):
    results: list[_Page]
    answers: list[_Answer | str] = []  # older versions give plain text
    infoboxes: list[_Infobox] = []
    unresponsive_engines: list[Any] = []


class SearchWeb(Tool):
    read_only = True

    def __init__(self, url: str, timeout: float, code: str, most_excerpts: int) -> None:
        super().__init__("search_web", "Search the web for news and other facts that change.")
        self.time_limit_s = timeout + 1
        self.service = WebService("SearXNG", {403: "search.no_json", 429: "search.limited"}, is_own=True)
        self._url = url.removesuffix("/search")
        self._timeout = timeout
        self._code = code
        self._most_excerpts = most_excerpts

    def fields(self) -> Fields:
        return {"query": (Annotated[str, Field(description="What to search for, in the user's words")], ...)}

    def could_serve(self, text: str) -> bool:
        hints = hints_in(text)
        return hints >= {"web", "searches"} or hints >= {"current", "asks"}

    def describe_call(self, arguments: Mapping[str, Any]) -> Phrase:
        return phrase("action.web", query=arguments["query"])

    async def run(self, arguments: Mapping[str, Any], asker: Asker) -> Result:
        # To SearXNG, a word that starts with one of these picks an engine, a language or a redirect.
        query = re.sub(r"(?<!\S)[!:<]+", "", arguments["query"]).strip()
        if not query:
            return Result(phrase("refusal.missing_value"), failed=True)
        async with self.service.time_limit(self._timeout):
            sent = {"q": query, "format": "json", "language": self._code}
            reply = await self.service.get(f"{self._url}/search", sent, _Reply)
        if excerpts := list(self._excerpts(reply)):
            return quoted(excerpts[: self._most_excerpts])
        if reply.unresponsive_engines and not reply.results:
            return Result(phrase("search.no_engines"), failed=True)
        return Result(phrase("search.nothing", query=query))

    def _excerpts(self, reply: _Reply) -> Iterator[Excerpt]:
        answers = [(one, None) if isinstance(one, str) else (one.answer, one.url) for one in reply.answers]
        others = [*((box.content, box.id) for box in reply.infoboxes), *((p.content, p.url) for p in reply.results)]
        for text, url in (*answers, *others):
            if text and text.strip():
                yield Excerpt(text, _source(url or ""))


def _source(url: str) -> Source:
    """Named for its site. SearXNG's own answers have no page, and its own address may hold a password."""
    if re.match(r"https?://[\w.-]+(:\d+)?([/?#]|$)", url):
        return Source(re.sub(r"^(www|m|en|zh)\.(?=.+\.)", "", urlsplit(url).hostname or ""), url)
    return Source("SearXNG", "")
