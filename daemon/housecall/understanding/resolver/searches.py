"""Requests to search the web or the documents."""

from housecall.calls.call import Call
from housecall.calls.tool import Tool
from housecall.languages.text import tokens, without_gaps
from housecall.understanding.courtesy import without_courtesies
from housecall.understanding.resolver.resolution import ParseContext, Resolved, Unresolved, declined, talk
from housecall.understanding.slots.command import Command
from housecall.understanding.slots.cues import cues_in

_WEB, _DOCUMENTS = "search_web", "search_documents"


def resolve_search(command: Command, where: ParseContext) -> Resolved:
    """Only a sentence that names the web sends what is about the speaker or the home there."""
    is_of_its_text = command.intent in ("search_web", "look_up")
    if cues_in(without_courtesies(tokens(command.said))[:2]).has("negation"):
        raise Unresolved(declined("turn.dropped", "negation"))
    if is_of_its_text and not command.text:
        raise Unresolved(talk("question"))
    query = command.text if is_of_its_text else without_gaps(command.said)
    tool = (
        _WEB
        if command.intent == "search_web"
        else _DOCUMENTS
        if command.intent == "search_documents"
        else _tool_for(command, query, where)
    )
    if tool not in where.catalog:
        raise Unresolved(declined("search.off" if tool == _WEB else "documents.off", "beyond"))
    return Resolved([Call(tool, {"query": query})])


def _tool_for(command: Command, query: str, where: ParseContext) -> str:
    if _is_documented(query, where, is_asked_for=command.intent == "look_up"):
        return _DOCUMENTS
    if _WEB in where.catalog and not _is_private(command.said, where):
        return _WEB
    if command.intent == "news":
        raise Unresolved(declined("cannot.news", "beyond"))
    if _DOCUMENTS in where.catalog:
        return _DOCUMENTS
    raise Unresolved(talk("question"))


def documented(question: str, where: ParseContext) -> Call | None:
    is_covered = _is_documented(question, where)
    return Call(_DOCUMENTS, {"query": question.strip(" .,!?。，！？")}) if is_covered else None


def _is_documented(question: str, where: ParseContext, is_asked_for: bool = False) -> bool:
    return isinstance(tool := where.catalog.get(_DOCUMENTS), Tool) and tool.plainly_serves(question, is_asked_for)


def _is_private(query: str, where: ParseContext) -> bool:
    """It is about the speaker, or names a device or room without asking how something is done."""
    words = tokens(query)
    names_the_home = any(
        tags.keys() - {"site"} for at in range(len(words)) for _, tags in where.index.names_at(words, at)
    )
    return cues_in(words).has("private") or (names_the_home and not cues_in(words).has("how_to"))
