"""The table `[web]`."""

import re
from contextlib import suppress
from ipaddress import ip_address
from typing import Annotated

from pydantic import AfterValidator, Field

from housecall.settings.section import AnyCase, Section


def _host(host: str) -> str:
    with suppress(ValueError):
        return str(ip_address(host.strip("[]")))
    if not re.fullmatch(r"[\w-]{1,63}(\.[\w-]{1,63})*", host, re.ASCII):
        raise ValueError("give a name or an address alone, such as pi.home or 0.0.0.0, with no http:// and no port")
    return host


Host = Annotated[AnyCase[str], AfterValidator(_host)]


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host == "localhost"


class WebSettings(Section):
    port: int | None = Field(None, ge=1, le=65535, description="The page is off without it.")
    host: Host = Field("127.0.0.1", description="The address to listen on.")
    names: tuple[Host, ...] = Field((), description="Other host names that it is opened by.")
