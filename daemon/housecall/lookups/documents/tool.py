"""`search_documents(query)`."""

import re
from collections.abc import Mapping
from pathlib import PurePath
from typing import Annotated, Any

from pydantic import Field

from housecall.calls.function import Fields
from housecall.calls.tool import Asker, Result, Source, Tool
from housecall.languages.language import Language, Phrase, phrase
from housecall.lookups.documents.folder import explained
from housecall.lookups.documents.index import Hit
from housecall.lookups.documents.library import DocumentLibrary
from housecall.lookups.documents.outlines import DocumentQuery, query_of
from housecall.lookups.documents.passages import ROW
from housecall.lookups.documents.terms import is_code, terms_of
from housecall.lookups.excerpts import Excerpt, quoted, shortened
from housecall.lookups.hints import hints_in

PATIENCE_S = 5.0  # with files that are still being read
_LEAST_SHARE = 0.5  # of a question's terms, for a passage to count as an answer


class SearchDocuments(Tool):
    read_only = True

    def __init__(self, library: DocumentLibrary, language: Language, most_excerpts: int) -> None:
        super().__init__("search_documents", "Look in the home's manuals and other documents.")
        self._library = library
        self._language = language
        self._most_excerpts = most_excerpts

    def fields(self) -> Fields:
        return {"query": (Annotated[str, Field(description="The appliance, and what to find out about it")], ...)}

    def could_serve(self, text: str) -> bool:
        hints = hints_in(text)
        if "document" in hints and hints & {"asks", "how_to"}:
            return True
        return bool(hints & {"trouble", "fault"}) and self._library.is_about(text)

    def plainly_serves(self, question: str, is_asked_for: bool) -> bool:
        hints = hints_in(question)
        asks = is_asked_for or ("how_to" in hints and "of_the_day" not in hints)
        return asks and self._library.is_about(question)

    def describe_call(self, arguments: Mapping[str, Any]) -> Phrase:
        return phrase("action.documents", query=arguments["query"])

    async def run(self, arguments: Mapping[str, Any], asker: Asker) -> Result:
        is_up_to_date = await self._library.refresh(PATIENCE_S)
        query = query_of(arguments["query"], self._library.outlines, self._language.code)
        hits = [hit for hit in await self._library.find(query) if query.required <= set(hit.terms.split())]
        if best := _best(hits, query.terms)[: self._most_excerpts]:
            return quoted([Excerpt(_from_its_best_line(hit, query.terms), self._source(hit)) for hit in best])
        if not is_up_to_date:
            return Result(phrase("documents.reading"), failed=True)
        if unreadable := self._unreadable(query):
            return Result(unreadable, failed=True)
        if len(query.names) == 1:
            return Result(phrase("documents.nothing_in", source=self._spoken(query.names[0])))
        return Result(phrase("documents.nothing"))

    def _unreadable(self, query: DocumentQuery) -> Phrase | None:
        """Names the likeliest of the files that might have held the answer, had they been read."""
        outlines = self._library.outlines
        meant = [one for one in outlines if one.name in query.names] or outlines
        if not (unread := [one for one in meant if one.fault]):
            return None
        likeliest = max(unread, key=lambda one: len(one.title & query.terms))
        told = phrase(
            "documents.unreadable_among" if unread[1:] else "documents.unreadable",
            file=PurePath(likeliest.name).name,
            cause=explained(likeliest.fault),
            count=len(unread),
        )
        return told if len(unread) == len(meant) else phrase("documents.nothing_but", unreadable=told)

    def _source(self, hit: Hit) -> Source:
        name, location = self._spoken(hit.name), str(self._library.path / hit.name)
        if hit.page:
            name = self._language.say(phrase("documents.page", name=name, page=hit.page))
        return Source(name, f"{location}#page={hit.page}" if hit.page else location)

    def _spoken(self, name: str) -> str:
        title = " ".join(re.split(r"[\s_-]+", PurePath(name).stem)).strip()
        is_a_kind = title.lower().endswith(tuple(self._language.data("documents")["kinds"]))
        return self._language.say(phrase("documents.manual" if is_a_kind else "documents.name", title=title))


def _best(hits: list[Hit], asked: set[str]) -> list[Hit]:
    """Those with the most terms. A code such as E4 is enough by itself, and no other code will do."""
    codes = set(filter(is_code, asked))
    shared = [(asked.intersection(hit.terms.split()), hit) for hit in hits]
    fitting = [(len(terms), hit) for terms, hit in shared if terms & codes or (not codes and _is_enough(terms, asked))]
    most = max((count for count, _ in fitting), default=0)
    best = [hit for count, hit in fitting if count == most]
    # A heading says what a passage is about. An entry in the table of contents only names one.
    return sorted(best, key=lambda hit: (hit.text == hit.heading, -len(terms_of(hit.heading) & asked)))


def _is_enough(shared: set[str], asked: set[str]) -> bool:
    return len(shared) >= len(asked) * _LEAST_SHARE


def _from_its_best_line(hit: Hit, asked: set[str]) -> str:
    """From the start, if the heading says as much. The next code's row is another matter, and is left off."""
    lines = hit.text.split("\n")
    wanted = set(filter(is_code, asked)) or asked - terms_of(hit.heading)
    start = max(range(len(lines)), key=lambda at: len(terms_of(lines[at]) & wanted))
    ends = (at for at in range(start + 1, len(lines)) if ROW.match(lines[start]) and ROW.match(lines[at]))
    return " ".join(shortened(line, len(line.encode())) for line in lines[start : next(ends, None)]).replace(
        "。 ", "。"
    )
