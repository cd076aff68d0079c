"""The patterns of a language's `joining.toml`, each compiled on first use."""

import re
from functools import cache

from housecall.languages.language import load_language


@cache
def pattern(code: str, name: str) -> re.Pattern[str]:
    data = _data(code)
    written = re.sub(r"(?<!\?P)<(\w+)>", lambda word: f"(?:{data['words'][word[1]]})", data["patterns"][name])
    return re.compile(written, re.IGNORECASE)


def filled(code: str, name: str, found: re.Match[str]) -> str:
    return _data(code)["templates"][name].format_map(found.groupdict())


@cache
def _data(code: str) -> dict[str, dict[str, str]]:
    return load_language(code).data("joining")
