"""The table `[homeassistant]`."""

from contextlib import suppress
from ipaddress import IPv4Network, IPv6Network, ip_network
from typing import Annotated, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, ConfigDict, Field, model_validator

from housecall.settings.secrets import HUB_TOKEN_VARIABLE, read_secret
from housecall.settings.section import OneOrMore, Section, UserPath
from housecall.settings.web import Host

_USUAL_PORT = 8123
_SCHEMES = {"http": "http", "https": "https", "ws": "http", "wss": "https"}
_LARGEST_TOKEN = 4096
_LOOPBACK = {4: "127.0.0.1", 6: "::1"}


def _origin(address: str) -> str:
    """People paste it from a browser, with the path of some dashboard."""
    with suppress(ValueError):
        url = urlsplit(address if "://" in address else f"http://{address}")
        host = (url.hostname or "").encode("idna")
        if url.scheme in _SCHEMES and host and b" " not in host and url.port != 0 and "@" not in url.netloc:
            port = f":{_USUAL_PORT}" if "://" not in address and not url.port else ""
            return f"{_SCHEMES[url.scheme]}://{url.netloc.lower().removesuffix(':')}{port}"
    raise ValueError("write the address as in a browser, such as http://homeassistant.local:8123, with no login")


def _network(given: str) -> str:
    try:
        network = ip_network(given, strict=False)
    except ValueError:
        raise ValueError("give an address or a network, such as 192.168.1.10, and no name") from None
    if network.prefixlen == 0:
        raise ValueError("that would let anyone command the house: list Home Assistant's own address")
    return given


class AgentSettings(Section):
    port: int | None = Field(None, ge=1, le=65535, description="The conversation agent is off without it.")
    allow: OneOrMore[Annotated[str, AfterValidator(_network)]] = Field(
        (), description="The addresses or networks that are answered. Whoever has one can command the house."
    )
    host: Host | None = Field(None, description="The address to listen on. By default, what `allow` needs.")

    @model_validator(mode="after")
    def _check_allow(self) -> Self:
        if self.port and not self.allow:
            raise ValueError('the protocol has no login, so list who may use it, as in allow = ["192.168.1.10"]')
        return self

    @property
    def networks(self) -> list[IPv4Network | IPv6Network]:
        return [ip_network(each, strict=False) for each in self.allow]

    @property
    def listening_hosts(self) -> list[str] | None:
        """None for every address of this machine."""
        if self.host:
            return [self.host]
        is_local = all(network.is_loopback for network in self.networks)
        return sorted({_LOOPBACK[network.version] for network in self.networks}) if is_local else None


class HomeAssistantSettings(Section):
    model_config = ConfigDict(hide_input_in_errors=True)

    url: Annotated[str, AfterValidator(_origin)] | None = Field(None, description="Take devices from this address.")
    token_file: UserPath | None = Field(None, description=f"Holds the access token, unless {HUB_TOKEN_VARIABLE} does.")
    ca_file: UserPath | None = Field(None, description="The certificate that signed Home Assistant's own.")
    announce: bool = Field(False, description="Show this daemon in Home Assistant.")
    agent: AgentSettings = Field(default_factory=AgentSettings, description="Being its conversation agent.")

    def read_token(self) -> str | None:
        if (token := read_secret(HUB_TOKEN_VARIABLE)) or not self.token_file:
            return token
        with suppress(OSError, ValueError), self.token_file.open(encoding="utf-8-sig") as file:
            return "".join(file.read(_LARGEST_TOKEN).split()) or None  # an editor may have broken the long line
        return None
