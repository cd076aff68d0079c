"""The tables in which users name their sites, functions and routines."""

import re
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, model_validator

from housecall.settings.section import AnyCase, Section
from housecall_devices.topics import Topic

DEFAULT_HOME_PAGE = "https://www.wikipedia.org/"
CONFIRMED_BY_DEFAULT = ("lock", "garage", "gate", "gas")


def _web_address(address: str) -> str:
    parts = urlsplit(address)
    if parts.scheme not in ("http", "https") or not parts.hostname or re.search(r"\s", address):
        raise ValueError("write a whole address that starts with http:// or https://, with no spaces")
    return parts.scheme + address[len(parts.scheme) :]


def _identifier(name: str) -> str:
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,63}", name):
        raise ValueError("use letters, digits and underscores, as in drive_forward")
    return name


WebAddress = Annotated[str, AfterValidator(_web_address)]
Identifier = Annotated[AnyCase[str], AfterValidator(_identifier)]
Text = Annotated[str, Field(min_length=1)]


class BrowserSettings(Section):
    home_page: WebAddress = DEFAULT_HOME_PAGE
    sites: dict[AnyCase[Text], WebAddress] = Field(default={})


class ArgumentSettings(Section):
    type: AnyCase[Literal["number", "integer", "string", "boolean"]] = "number"
    description: str = ""
    minimum: float | None = None
    maximum: float | None = None
    choices: tuple[Text, ...] = ()
    default: bool | int | float | str | None = None

    @model_validator(mode="after")
    def _limits_make_sense(self) -> Self:
        if self.minimum is not None and self.maximum is not None and self.minimum > self.maximum:
            raise ValueError("minimum is above maximum")
        if (self.minimum, self.maximum) != (None, None) and (self.choices or self.type in ("string", "boolean")):
            raise ValueError("minimum and maximum are only for a number or an integer")
        return self


class FunctionSettings(Section):
    name: Identifier
    description: Text
    phrases: tuple[Text, ...] = ()
    arguments: dict[Identifier, ArgumentSettings] = Field(default={})
    topic: Topic
    payload: str
    confirm: bool = False
    reply: str | None = None


class CallSettings(Section):
    call: Identifier
    arguments: dict[str, Any] = Field(default={})


class RoutineSettings(Section):
    phrases: tuple[Text, ...] = Field(min_length=1)
    steps: tuple[Text | CallSettings, ...] = Field(min_length=1)
    reply: str | None = None
