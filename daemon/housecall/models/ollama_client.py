"""Reaching Ollama, naming a model there, and putting its failures into words."""

import hashlib
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeVar

from housecall.models.connection import client_options
from housecall.models.faults import address_of, refusal, wire_faults_explained
from housecall.models.server import ModelFault
from housecall.settings.models import LanguageModelSettings

if TYPE_CHECKING:
    import ollama

Client = TypeVar("Client", "ollama.Client", "ollama.AsyncClient")


def connect(kind: type[Client], settings: LanguageModelSettings, **options: object) -> Client:
    """A client for the table's `url`, or else `OLLAMA_HOST`."""
    import httpx

    try:
        return kind(settings.url, **client_options(settings) | options)
    except (ValueError, httpx.InvalidURL) as error:
        raise ModelFault("bad_address", f"{address_of(settings)}: {error}") from None


def version_of(settings: LanguageModelSettings) -> str:
    """Empty if the server does not say. The `ollama` package has no call for it, but knows the address and the key."""
    import httpx
    import ollama

    sent: list[httpx.Request] = []
    with connect(ollama.Client, settings, event_hooks={"request": [sent.append]}) as client:
        client.list()
    with httpx.Client(**client_options(settings)) as http:
        response = http.get(sent[0].url.join("version"), headers=sent[0].headers)
    return str(response.json().get("version", "")) if response.is_success else ""


def served_name(settings: LanguageModelSettings) -> str:
    """A repository keeps its own name in Ollama. A folder or file gets one made from its path."""
    if (path := settings.path) is None:
        return settings.name
    return own_name(path.name.lower().removesuffix(".gguf"), bytes(path))


def own_name(title: str, identity: bytes) -> str:
    """For a model that Housecall makes in Ollama."""
    stem = re.sub(r"[^a-z0-9.]+", "-", title.lower())[:60].strip("-.") or "model"
    return f"housecall/{stem}-{hashlib.sha256(identity).hexdigest()[:8]}"


@contextmanager
def faults_explained(settings: LanguageModelSettings) -> Iterator[None]:
    """Turns whatever the `ollama` package raises into a `ModelFault`."""
    import httpx
    import ollama

    with wire_faults_explained(settings, httpx):
        try:
            yield
        except ollama.ResponseError as error:
            raise refusal(settings, error.status_code, str(error.error)) from None
