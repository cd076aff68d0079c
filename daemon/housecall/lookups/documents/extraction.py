"""Reads one file, in a process of its own: a PDF may take minutes or much memory, and must not hold up a command."""

import json
import logging
import os
import re
import resource
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from housecall.lookups.documents.passages import Passage, passages, without_markup
from housecall.lookups.documents.terms import terms_of

if TYPE_CHECKING:
    from pypdf import PageObject

LONGEST_TEXT = 2_000_000  # characters
_MOST_MEMORY = 1 << 30


class Unreadable(Exception):
    """Holds the cause, as a key of the replies' `documents_unreadable`."""


def extracted(path: Path) -> dict[str, Any]:
    """Its `passages` as page, heading, text and terms, or else a `fault`."""
    try:
        found = _pdf(path) if path.suffix.lower() == ".pdf" else _text(path)
    except Unreadable as fault:
        return {"fault": str(fault)}
    except PermissionError:
        return {"fault": "no_permission"}
    except OSError:
        return {"fault": "cannot_open"}
    rows = [(one.page, one.heading, "\n".join(one.lines)) for one in found]
    return {"passages": [(*row, " ".join(terms_of(f"{row[1]}\n{row[2]}"))) for row in rows]}


def _text(path: Path) -> list[Passage]:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise Unreadable("not_utf8") from None
    if "\0" in text:
        raise Unreadable("not_utf8")
    _check_length(len(text))
    is_markdown = path.suffix.lower() != ".txt"
    return list(passages(without_markup(text) if is_markdown else text, 0, marks_headings=is_markdown))


def _pdf(path: Path) -> list[Passage]:
    try:
        import pypdf
    except ImportError:
        raise Unreadable("no_pdf_extra") from None
    try:
        pages = list(map(_text_of, pypdf.PdfReader(path).pages))
    except pypdf.errors.FileNotDecryptedError:
        raise Unreadable("password") from None
    except pypdf.errors.DependencyError:
        raise Unreadable("encrypted") from None
    except OSError:
        raise
    except Exception:  # a damaged file can make pypdf raise nearly anything
        raise Unreadable("damaged") from None
    _check_length(sum(map(len, pages)))
    if not any(text.strip() for text in pages):
        raise Unreadable("no_text")
    pages = [text.encode(errors="ignore").decode() for text in pages]  # broken fonts give halves of characters
    pages = [re.sub(r"\n\d{1,4}\s*\Z", "", text) for text in pages]  # the page's number
    return [one for page, text in enumerate(pages, 1) for one in passages(text, page, marks_headings=False)]


def _text_of(page: "PageObject") -> str:
    """One page with a broken font or picture must not cost the whole manual."""
    from pypdf.errors import DependencyError

    try:
        return page.extract_text()
    except (DependencyError, OSError):
        raise
    except Exception:
        return ""


def _check_length(length: int) -> None:
    if length > LONGEST_TEXT:
        raise Unreadable("too_long")


if __name__ == "__main__":
    os.nice(10)
    resource.setrlimit(resource.RLIMIT_DATA, (_MOST_MEMORY, _MOST_MEMORY))
    logging.disable()
    json.dump(extracted(Path(sys.argv[1])), sys.stdout)
