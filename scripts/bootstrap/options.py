"""The few settings that decide what must be fetched, read before Housecall is there to read them."""

import argparse
import json
import os
import sys
import tomllib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

_OLLAMA = ("", "ollama")  # as a model's `api`
_PAGE_PORT = 8470


def own_folder(variable: str, usual: str, on_a_mac: str) -> Path:
    base = os.environ.get(variable, "").strip() or Path.home() / (on_a_mac if sys.platform == "darwin" else usual)
    return Path(base) / "housecall"


def cache_folder() -> Path:
    return own_folder("XDG_CACHE_HOME", ".cache", "Library/Caches")


class StartOptions:
    """Faults are passed over here. Housecall names them, before anything large is fetched."""

    def __init__(self, arguments: Sequence[str]) -> None:
        parser = argparse.ArgumentParser(prog="scripts/start", add_help=False, allow_abbrev=False)
        for name in ("--config", "--broker", "--homeassistant", "--language", "--model", "--web-port"):
            parser.add_argument(name)
        for name in ("--demo", "--no-audio", "--no-model"):
            parser.add_argument(name, action="store_true")
        self._flags = parser.parse_known_args(arguments)[0]
        usual = own_folder("XDG_CONFIG_HOME", ".config", "Library/Application Support") / "housecall.toml"
        self._path = Path(self._flags.config or usual).expanduser()
        self._file: dict[str, Any] = {}
        with suppress(OSError, ValueError):
            self._file = tomllib.loads(self._path.read_text(encoding="utf-8-sig"))

    @property
    def needs_demo_flag(self) -> bool:
        in_variables = any(
            text
            for name, text in os.environ.items()
            if name.upper() in ("HOUSECALL_BROKER", "HOUSECALL_BROKER__ADDRESS")
        )
        has_broker = self._flags.broker is not None or in_variables or "broker" in self._file
        has_hub = self._flags.homeassistant is not None or self._text("homeassistant", "url")
        return not (self._flags.demo or has_broker or has_hub)

    @property
    def has_own_settings(self) -> bool:
        return bool(self._flags.config or os.environ.get("HOUSECALL_NAME"))

    @property
    def page_flags(self) -> list[str]:
        return [] if self._flags.web_port or self._text("web", "port") else ["--web-port", str(_PAGE_PORT)]

    @property
    def audio(self) -> bool:
        return not self._flags.no_audio and self._is_on("audio")

    @property
    def has_satellites(self) -> bool:
        return self._text("satellites") not in ("", "[]")

    @property
    def piper(self) -> bool:
        return self._text("voice", "engine").lower() == "piper"

    @property
    def whisper(self) -> bool:
        return self._text("speech", "engine").lower() == "whisper"

    @property
    def sherpa(self) -> bool:
        return self._text("speech", "engine").lower() == "sherpa"

    @property
    def speech(self) -> list[str]:
        """All that bears on which speech models are needed."""
        keys = [("speech", "engine"), ("speech", "model"), ("speech", "folder"), ("downloads", "vosk")]
        keys += [("voice", "engine"), ("voice", "name"), ("voice", "file")]
        return [self._flags.language or self._text("language"), self.hub, *(self._text(*key) for key in keys)]

    @property
    def models(self) -> list[str]:
        """Those that need an Ollama from here. A table with a `url` has a server of its own."""
        on = [] if self._flags.no_model else [table for table in ("model", "chat") if self._is_on(table, "enabled")]
        tables = [table for table in on if not self._text(table, "url") and self._text(table, "api").lower() in _OLLAMA]
        return sorted({self._flags.model or self._text(table, "name") or "qwen3:0.6b" for table in tables})

    @property
    def hub(self) -> str:
        return self._text("downloads", "huggingface") or os.environ.get("HF_ENDPOINT", "")

    @property
    def ollama_source(self) -> str:
        source = self._text("downloads", "ollama")
        return str(self._path.parent / Path(source).expanduser()) if source and "://" not in source else source

    def _is_on(self, *keys: str) -> bool:
        return self._text(*keys).lower() not in ("0", "f", "false", "n", "no", "off")

    def _text(self, *keys: str) -> str:
        if text := os.environ.get("HOUSECALL_" + "__".join(keys).upper()):
            return text.strip()
        with suppress(LookupError, TypeError, ValueError):
            return str(json.loads(os.environ[f"HOUSECALL_{keys[0].upper()}"])[keys[-1]]).strip()
        with suppress(LookupError, TypeError):
            return str(self._file[keys[0]] if len(keys) == 1 else self._file[keys[0]][keys[1]]).strip()
        return ""
