"""TOML as people paste and type it."""

import re
import tomllib
import unicodedata
from typing import Any


def parse_toml(text: str) -> dict[str, Any]:
    """Raises `ValueError` or `RecursionError`. A no-break space or full-width comma is named, as it looks right."""
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        place = re.search(r"line (\d+), column (\d+)\)$", str(error))
        found = text.split("\n")[int(place[1]) - 1][int(place[2]) - 1 :][:1] if place else ""
        if found.isascii() or found.isalpha():
            raise
        raise ValueError(f"{error}, where there is a {unicodedata.name(found, 'strange character').lower()}") from None
