"""Where models are fetched from."""

import os
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, Field, ValidationInfo

from housecall.settings.section import Section

OLLAMA_VERSION = "0.24.0"  # the one that the tests run; also in scripts/bootstrap/ollama.py


def _source(text: str, info: ValidationInfo) -> str:
    scheme, is_address, rest = text.partition("://")
    if is_address and scheme.lower() in ("http", "https") and rest.strip("/"):
        return f"{scheme.lower()}://{rest.rstrip('/')}"
    if is_address or not text:
        raise ValueError("give an address that starts with http:// or https://, or a path on this machine")
    folder: Path = (info.context or {}).get("folder", Path())
    return str(folder / Path(text).expanduser())


Source = Annotated[str, AfterValidator(_source)]
"""A mirror's address, or a path that may start with `~` or be relative to the settings file."""


def _usual_hub() -> str:
    return os.environ.get("HF_ENDPOINT", "").strip().rstrip("/") or "https://huggingface.co"


class DownloadSettings(Section):
    huggingface: Source = Field(default_factory=_usual_hub)  # as a folder, it holds OWNER/NAME/...
    vosk: Source = "https://alphacephei.com/vosk/models"  # holds NAME.zip, or is that file
    # It holds ollama-linux-ARCH.tar.zst, or is that file.
    ollama: Source = f"https://github.com/ollama/ollama/releases/download/v{OLLAMA_VERSION}"
