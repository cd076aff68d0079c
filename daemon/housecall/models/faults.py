"""Puts a model server's failures into words, whichever style it speaks."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType

from housecall.models.connection import key_of
from housecall.models.server import ModelFault
from housecall.settings.models import LanguageModelSettings

# The first that fits, by status or by wording. An error in mid-stream has only its wording.
_CAUSES = (
    ("no_tools", (), r"does not support tools"),
    ("no_credit", (402,), r"insufficient_quota|credit balance|billing_error|API usage limits"),
    ("rate_limited", (429,), r"rate_limit|rate limit"),
    ("bad_key", (401, 403), r"authentication_error|api.key.(not valid|invalid)|(invalid|incorrect).api.key"),
    ("no_memory", (), r"memory"),
    ("busy", (503, 529), r"overloaded"),
    ("missing", (), r"model_not_found|model\b.{0,120}(not found|not exist)|not a valid model"),
)
_WITHOUT_OLLAMA = {"down": "unreachable", "missing": "not_served"}  # `ollama serve` and `setup` would not help


def address_of(settings: LanguageModelSettings) -> str:
    return settings.url or os.environ.get("OLLAMA_HOST", "").rpartition("@")[2] or "127.0.0.1:11434"


def refusal(settings: LanguageModelSettings, status: int, said: str) -> ModelFault:
    """For an error that the server sent."""
    fitting = (cause for cause, statuses, words in _CAUSES if status in statuses or re.search(words, said, re.I))
    cause = next(fitting, "failed")
    if cause == "failed" and status == 404 and (settings.api == "ollama" or "model" in said):
        cause = "missing"
    elif cause == "failed" and (status in (404, 405) or 300 <= status < 400):
        cause = "garbled"  # the address is that of something else
    elif cause == "failed" and status in (400, 422) and settings.api != "ollama":
        cause = "bad_request"
    if cause == "bad_key":  # servers quote a wrong key, whole or in part
        return _fault(settings, cause if settings.key_variable else "no_key", f"status {status}")
    return _fault(settings, cause, f"status {status}: {said}" if status > 200 else said)


@contextmanager
def wire_faults_explained(settings: LanguageModelSettings, http: ModuleType) -> Iterator[None]:
    """Turns a connection that fails, or a reply of the wrong shape, into a `ModelFault`. `http` is httpx or httpx2."""
    try:
        yield
    except (ConnectionError, http.ConnectError, http.ConnectTimeout) as error:
        raise _fault(settings, "down", str(error) if "SSL" in str(error) else "nothing answers") from None
    except TimeoutError:
        raise _fault(settings, "slow", settings.name) from None
    except http.HTTPError as error:
        raise _fault(settings, "broke_off", repr(error)) from None
    except (ValueError, TypeError, AttributeError, LookupError, RecursionError) as error:
        raise _fault(settings, "garbled", type(error).__name__) from None


def _fault(settings: LanguageModelSettings, cause: str, detail: str) -> ModelFault:
    if key := key_of(settings):
        detail = detail.replace(key, "[key]")
    return ModelFault(
        cause if settings.api == "ollama" else _WITHOUT_OLLAMA.get(cause, cause),
        f"{address_of(settings)}: {' '.join(detail.split())[:300]}",
        name=settings.path.name if settings.path else settings.name,
        seconds=float(settings.timeout),
    )
