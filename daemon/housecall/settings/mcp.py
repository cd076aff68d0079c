"""The tables `[[mcp_servers]]`."""

import re
import shlex
from pathlib import Path
from typing import Annotated, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from housecall.settings.functions import Text, WebAddress
from housecall.settings.section import OneOrMore, Section, UserPath


def _variable(name: str) -> str:
    if not re.fullmatch(r"[A-Z_][A-Z0-9_]*", name):
        raise ValueError("give the name of a variable, in capitals, such as NOTES_TOKEN, and not the secret itself")
    return name


Variable = Annotated[str, AfterValidator(_variable)]
Words = OneOrMore[Text]
Command = Annotated[
    tuple[str, ...], BeforeValidator(lambda value: shlex.split(value) if isinstance(value, str) else value)
]


class McpServerSettings(Section):
    name: Text
    command: Command = ()
    folder: UserPath = Field(default=Path(), validate_default=True)  # in which the command runs
    env: dict[str, str] = Field(default={})
    secrets: tuple[Variable, ...] = ()  # handed on to the command
    url: WebAddress | None = None
    key_variable: Variable | None = None  # holds the bearer token for `url`
    tools: Words = ("*",)
    trusted: Words = ()  # tools that change something, and yet need no yes
    cues: Words = ()
    timeout: Annotated[float, Field(gt=0, le=600)] = 15

    @model_validator(mode="after")
    def _one_way_to_reach_it(self) -> Self:
        if bool(self.command) == bool(self.url):
            raise ValueError("give either the command that starts the server, or its url")
        if self.url and (self.env or self.secrets):
            raise ValueError("env and secrets are for a command. For a url, use key_variable")
        if self.url and "@" in urlsplit(self.url).netloc:
            raise ValueError("a url here takes no login. For a key, use key_variable")
        if self.command and self.key_variable:
            raise ValueError("key_variable is for a url. For a command, use secrets")
        return self
