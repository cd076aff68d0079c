"""The table `[homeassistant]`."""

from contextlib import suppress
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, ConfigDict, Field

from housecall.settings.secrets import HUB_TOKEN_VARIABLE, read_secret
from housecall.settings.section import Section, UserPath

_USUAL_PORT = 8123
_SCHEMES = {"http": "http", "https": "https", "ws": "http", "wss": "https"}
_LARGEST_TOKEN = 4096


def _origin(address: str) -> str:
    """People paste it from a browser, with the path of some dashboard."""
    with suppress(ValueError):
        url = urlsplit(address if "://" in address else f"http://{address}")
        host = (url.hostname or "").encode("idna")
        if url.scheme in _SCHEMES and host and b" " not in host and url.port != 0 and "@" not in url.netloc:
            port = f":{_USUAL_PORT}" if "://" not in address and not url.port else ""
            return f"{_SCHEMES[url.scheme]}://{url.netloc.lower().removesuffix(':')}{port}"
    raise ValueError("write the address as in a browser, such as http://homeassistant.local:8123, with no login")


class HomeAssistantSettings(Section):
    model_config = ConfigDict(hide_input_in_errors=True)

    url: Annotated[str, AfterValidator(_origin)] | None = Field(None, description="Take devices from this address.")
    token_file: UserPath | None = Field(None, description=f"Holds the access token, unless {HUB_TOKEN_VARIABLE} does.")
    ca_file: UserPath | None = Field(None, description="The certificate that signed Home Assistant's own.")
    announce: bool = Field(False, description="Show this daemon in Home Assistant.")

    def read_token(self) -> str | None:
        if (token := read_secret(HUB_TOKEN_VARIABLE)) or not self.token_file:
            return token
        with suppress(OSError, ValueError), self.token_file.open(encoding="utf-8-sig") as file:
            return "".join(file.read(_LARGEST_TOKEN).split()) or None  # an editor may have broken the long line
        return None
