"""How any model's server is reached, and with which key."""

from functools import partial
from typing import TYPE_CHECKING, Any

from housecall.models.server import ModelFault
from housecall.settings.models import LanguageModelSettings
from housecall.settings.secrets import read_secret

if TYPE_CHECKING:
    import httpx

CONNECT_SECONDS = 3


def client_options(settings: LanguageModelSettings) -> dict[str, Any]:
    """For httpx. What is said at home never goes through a proxy from the environment, nor a key after a redirect."""
    import httpx

    options = {"timeout": httpx.Timeout(None, connect=CONNECT_SECONDS), "trust_env": False}
    return options | ({"auth": partial(_with_key, settings), "follow_redirects": False} if settings.url else {})


def key_of(settings: LanguageModelSettings) -> str | None:
    return read_secret(settings.key_variable) if settings.key_variable else None


def key_headers(settings: LanguageModelSettings) -> dict[str, str]:
    """Raises `ModelFault` if the table names a key that cannot be sent."""
    if settings.key_variable is None:
        return {}
    if (key := key_of(settings)) is None:
        raise ModelFault("no_key", f"{settings.key_variable} is neither in the environment nor a systemd credential")
    if not (key.isascii() and key.isprintable()):  # httpx would quote it in its error
        raise ModelFault("bad_key", f"{settings.key_variable} holds a line break or a character that no key has")
    return {"x-api-key": key} if settings.api == "anthropic" else {"authorization": f"Bearer {key}"}


def _with_key(settings: LanguageModelSettings, request: "httpx.Request") -> "httpx.Request":
    request.headers.pop("authorization", None)  # the `ollama` package adds OLLAMA_API_KEY, which is for OLLAMA_HOST
    request.headers.update(key_headers(settings))
    return request
