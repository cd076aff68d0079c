"""Reaching Ollama, naming a model there, and putting its failures into words."""

import hashlib
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeVar

from housecall.models.server import ModelFault
from housecall.settings.models import LanguageModelSettings

if TYPE_CHECKING:
    import ollama

Client = TypeVar("Client", "ollama.Client", "ollama.AsyncClient")
_CONNECT_SECONDS = 3


def connect(kind: type[Client]) -> Client:
    """A client for `OLLAMA_HOST`. What is said at home never goes through a proxy from the environment."""
    import httpx

    try:
        return kind(timeout=httpx.Timeout(None, connect=_CONNECT_SECONDS), trust_env=False)
    except (ValueError, httpx.InvalidURL) as error:
        raise ModelFault("bad_address", f"{_address()}: {error}") from None


def served_name(settings: LanguageModelSettings) -> str:
    """A repository keeps its own name in Ollama. A folder or file gets one made from its path."""
    if (path := settings.path) is None:
        return settings.name
    stem = re.sub(r"[^a-z0-9.]+", "-", path.name.lower().removesuffix(".gguf"))[:60].strip("-.") or "model"
    return f"housecall/{stem}-{hashlib.sha256(bytes(path)).hexdigest()[:8]}"


@contextmanager
def faults_explained(settings: LanguageModelSettings) -> Iterator[None]:
    """Turns whatever the `ollama` package raises into a `ModelFault`."""
    import httpx
    import ollama

    try:
        yield
    except (ConnectionError, httpx.ConnectError, httpx.ConnectTimeout):
        raise ModelFault("down", f"nothing answers at {_address()}") from None
    except TimeoutError:
        raise ModelFault("slow", f"{settings.name} at {_address()}", seconds=float(settings.timeout)) from None
    except httpx.HTTPError as error:
        raise ModelFault("broke_off", f"{_address()}: {error!r}") from None
    except ollama.ResponseError as error:
        detail = f"{_address()} said: {str(error.error)[:300]}"
        name = settings.path.name if settings.path else settings.name
        raise ModelFault(_cause(error.status_code, str(error.error)), detail, name=name) from None
    except (ValueError, TypeError, AttributeError, RecursionError) as error:  # the package trusts what it is sent
        raise ModelFault("garbled", f"{_address()}: {type(error).__name__}") from None


def _cause(status: int, said: str) -> str:
    if "does not support tools" in said:
        return "no_tools"
    if "memory" in said:
        return "no_memory"
    return {404: "missing", 503: "busy"}.get(status, "failed")


def _address() -> str:
    return os.environ.get("OLLAMA_HOST", "").rpartition("@")[2] or "127.0.0.1:11434"
