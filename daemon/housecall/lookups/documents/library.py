"""Keeps the index in step with the folder, away from the event loop."""

import asyncio
import hashlib
import logging
import os
import sqlite3
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

from housecall.languages.language import load_language
from housecall.languages.text import tokens
from housecall.lookups.documents import folder
from housecall.lookups.documents.index import VERSION, Hit, Index, Row, is_damage
from housecall.lookups.documents.outlines import DocumentQuery, Outline, labels_of, opening_of, outline
from housecall.lookups.documents.terms import appliances, terms_asked
from housecall.lookups.hints import hints_in
from housecall.lookups.service import LookupFault
from housecall.worker import Worker

log = logging.getLogger(__name__)
T = TypeVar("T")
_LOOKS_EVERY_S = 60
_LONGEST_STEP_S = 60


class DocumentLibrary:
    def __init__(self, path: Path, cache: Path, code: str) -> None:
        self.path = path.absolute()
        self.outlines: list[Outline] = []
        self._file = cache / f"documents-v{VERSION}-{hashlib.sha256(os.fsencode(self.path)).hexdigest()[:16]}.sqlite"
        self._code = code
        self._worker = Worker("documents")
        self._index: Index | None = None
        self._outlined: dict[str, str] = {}  # the stamps that `outlines` goes by; another process may index files too
        self._refreshing: asyncio.Task[None] | None = None
        self.fault: tuple[str, str] | None = None  # the reply, and the line that was logged

    def is_about(self, question: str) -> bool:
        """Whether it names an appliance that has a manual, a fault code in one, or only the words of a heading."""
        words = tokens(question)
        named, asked = appliances(words), terms_asked(words, self._code)
        is_of_a_fault = "fault" in hints_in(question)
        return any(
            not one.appliances.isdisjoint(named)
            or (is_of_a_fault and not named and one.has_code(asked))
            or (len(asked) > 1 and one.has_label_for(asked))
            for one in self.outlines
        )

    async def refresh(self, patience_s: float | None) -> bool:
        """False if files are still being read after this long. The reading goes on."""
        if self._refreshing is None or self._refreshing.done():
            self._refreshing = asyncio.create_task(self._refresh())
        done, _ = await asyncio.wait([self._refreshing], timeout=patience_s)
        return bool(done)

    async def watch(self) -> None:
        while True:
            await self.refresh(None)
            await asyncio.sleep(_LOOKS_EVERY_S)

    async def find(self, query: DocumentQuery) -> list[Hit]:
        """Raises `LookupFault`."""
        if self.fault:
            raise LookupFault(self.fault[0])
        try:
            return await self._with_index(lambda index: index.find(query.terms, query.names)) if query.terms else []
        except (OSError, sqlite3.Error) as error:
            log.warning("The index %s cannot be used: %s", self._file, error)
            raise LookupFault("documents.no_index") from None

    async def aclose(self) -> None:
        if self._refreshing:
            self._refreshing.cancel()
            await asyncio.wait([self._refreshing])
        if self._index:
            self._worker.submit(self._index.close)
        self._worker.close()

    async def _refresh(self) -> None:
        fault, before = None, self.fault
        try:
            present = await self._worker.run(partial(folder.stamps, self.path), _LONGEST_STEP_S)
        except OSError as error:
            fault = "documents.no_folder", f"The documents folder {self.path} is not read: {error.strerror or error}"
        else:
            try:
                self.fault = None
                await self._catch_up(present)
            except (OSError, sqlite3.Error) as error:
                fault = "documents.no_index", f"The index {self._file} cannot be brought up to date: {error}"
        if fault and fault != before:
            log.warning("%s", fault[1])
        self.fault = fault

    async def _catch_up(self, present: dict[str, str]) -> None:
        known = await self._with_index(Index.stamps)
        if known.keys() - present.keys() or known != self._outlined:
            await self._with_index(lambda index: index.remove(known.keys() - present.keys()))
            self.outlines = await self._with_index(self._outlines)
            self._outlined = {name: stamp for name, stamp in known.items() if name in present}
        for name, stamp in present.items():
            if known.get(name) != stamp:
                try:
                    rows, fault = await folder.read(self.path / name, stamp), ""
                except folder.DocumentSkipped as skipped:
                    rows, fault = [], str(skipped)
                    why = load_language("en").say(folder.explained(fault))
                    log.warning("%s is left out of the documents: %s.", self.path / name, why)
                added = await self._with_index(partial(self._put, name, stamp, rows, fault))
                self.outlines = [one for one in self.outlines if one.name != name] + added
                self._outlined[name] = stamp

    def _outlines(self, index: Index) -> list[Outline]:
        return [outline(*row, self._code) for row in index.outlines()]

    def _put(self, name: str, stamp: str, rows: list[Row], fault: str, index: Index) -> list[Outline]:
        opening, labels = opening_of(rows), labels_of(rows)
        index.put(name, stamp, opening, labels, rows, fault)
        return [outline(name, opening, labels, fault, self._code)] * bool(opening or fault)

    async def _with_index(self, work: Callable[[Index], T]) -> T:
        def on_the_thread() -> T:
            index = self._index = self._index or Index(self._file)
            try:
                return work(index)
            except sqlite3.Error as error:
                if is_damage(error):
                    index.start_afresh()
                raise

        return await self._worker.run(on_the_thread, _LONGEST_STEP_S)
