"""Where the MQTT broker is, and how to log in."""

from pathlib import Path
from typing import Annotated, Any, Self
from urllib.parse import SplitResult, unquote, urlsplit

from pydantic import AfterValidator, ConfigDict, SecretStr, field_validator, model_validator

from housecall_devices.section import Section

_USES_TLS = {"mqtt": False, "tcp": False, "mqtts": True, "ssl": True}
_TLS_PORT = 8883


def _existing(path: Path) -> Path:
    if not (path := path.expanduser()).is_file():
        raise ValueError(f"there is no file {path}")
    return path


File = Annotated[Path, AfterValidator(_existing)]


def _split(address: str) -> SplitResult:
    address = address.strip()
    try:
        url = urlsplit(address if "://" in address else f"mqtt://{address}")
        host = (url.hostname or "").encode("idna")
        if url.scheme in _USES_TLS and host and b" " not in host and url.port != 0 and url.path in ("", "/"):
            return url
    except ValueError:
        pass  # its text can quote a password
    raise ValueError("write the address as HOST, HOST:PORT, mqtt://HOST:PORT or mqtts://HOST:PORT")


class BrokerSettings(Section):
    # A password may begin with a space, or be all digits.
    model_config = ConfigDict(hide_input_in_errors=True, str_strip_whitespace=False, coerce_numbers_to_str=True)

    address: str
    username: str | None = None
    password: SecretStr | None = None
    tls: bool | None = None  # None leaves it to the address
    ca_file: File | None = None
    cert_file: File | None = None
    key_file: File | None = None

    @model_validator(mode="before")
    @classmethod
    def _take_login_from_address(cls, given: Any) -> Any:
        table = {"address": given} if isinstance(given, str) else given
        if not (isinstance(table, dict) and isinstance(table.get("address"), str) and "@" in table["address"]):
            return table
        url = _split(table["address"])
        login = {
            key: unquote(value) for key, value in (("username", url.username), ("password", url.password)) if value
        }
        return table | login | {"address": f"{url.scheme}://{url.netloc.rpartition('@')[2]}"}

    @field_validator("address")
    @classmethod
    def _check_address(cls, address: str) -> str:
        _split(address)
        return address.strip()

    @model_validator(mode="after")
    def _check_pairs(self) -> Self:
        if self.password and not self.username:
            raise ValueError("a password needs a username")
        if self.key_file and not self.cert_file:
            raise ValueError("key_file needs cert_file")
        if self.tls is False and _USES_TLS[_split(self.address).scheme]:
            raise ValueError("the address asks for TLS, but tls is false")
        return self

    @property
    def uses_tls(self) -> bool:
        if self.tls is not None:
            return self.tls
        url = _split(self.address)
        return _USES_TLS[url.scheme] or url.port == _TLS_PORT or bool(self.ca_file or self.cert_file)

    @property
    def host(self) -> str:
        return _split(self.address).hostname or ""

    @property
    def port(self) -> int:
        return _split(self.address).port or (_TLS_PORT if self.uses_tls else 1883)
