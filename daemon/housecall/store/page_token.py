"""The token that the page asks for, unless its user has set another."""

import secrets
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field

from housecall.store.json_file import read_json
from housecall.store.whole_file import write_whole

SHORTEST_TOKEN = 16  # guesses are not counted, so its length must defeat them


class _File(BaseModel):
    version: Literal[1]
    token: str = Field(min_length=SHORTEST_TOKEN)


def new_token() -> str:
    return secrets.token_hex(16)


def stored_token(path: Path) -> str:
    """Made at the first call. Raises `HousecallError`, and leaves a file that it cannot read as it is."""
    if found := read_json(path, _File):
        return found.token
    write_whole(path, _File(version=1, token=(token := new_token())).model_dump_json())
    return token
