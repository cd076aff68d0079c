"""Settings that have been checked as far as they can be before anything runs."""

from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from housecall.app.assembly import catalog_of
from housecall.conversation.shortcuts import Routines
from housecall.functions.catalog import Catalog
from housecall.languages.language import load_language
from housecall.settings.root import Settings


@dataclass(frozen=True, slots=True)
class CheckedSettings:
    settings: Settings
    catalog: Catalog
    _programs: list[bytes | None] = field(repr=False)

    @classmethod
    def of(cls, settings: Settings) -> Self:
        """Raises `HousecallError`."""
        checked = cls(settings, _programs=list(map(_content, settings.python_functions)), catalog=catalog_of(settings))
        if settings.routines:
            language = load_language(settings.language)
            try:
                Routines(settings.routines, checked.catalog, language)
            except ValueError as error:
                raise settings.fault("routines", error) from None
        return checked

    def is_for(self, settings: Settings) -> bool:
        """Tells without running the user's Python files again."""
        return settings == self.settings and list(map(_content, settings.python_functions)) == self._programs


def _content(file: Path) -> bytes | None:
    with suppress(OSError):
        return file.read_bytes()
    return None
