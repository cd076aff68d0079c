"""What must be known of a model's files to import them into Ollama."""

import json
import struct
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from housecall.errors import HousecallError

FILES = ("config.json", "generation_config.json", "*token*.json", "tokenizer.model", "chat_template.jinja")
TENSORS = "model*.safetensors"
_SMALL = 2_000_000_000  # bytes at 16 bits: under a billion parameters, four bits cost too much accuracy
_GGUF_HEADER = 32 * 2**20  # holds the metadata, vocabulary included
_GGUF_FULL_PRECISION = (0, 1)


@dataclass(frozen=True, slots=True)
class Checkpoint:
    files: list[Path]
    architecture: str
    chat_template: str
    width: int
    full_precision: bool

    @property
    def quantisation(self) -> str | None:
        if not self.full_precision:
            return None
        return "q8_0" if sum(file.stat().st_size for file in self.files) < _SMALL else "q4_K_M"


def read_weights(path: Path) -> Checkpoint:
    """Of a Hugging Face folder or a GGUF file."""
    try:
        return _folder(path) if path.is_dir() else _gguf(path)
    except OSError as error:
        raise HousecallError(f"Cannot read {error.filename}: {error.strerror}. Check the model's name.") from None
    except (ValueError, struct.error) as error:
        raise HousecallError(f"The model in {path} is damaged ({error}). Fetch it again.") from None


def _folder(folder: Path) -> Checkpoint:
    if not (tensors := sorted(folder.glob(TENSORS))):
        raise HousecallError(f"{folder} has no model.safetensors. Name a model's folder, or a GGUF file itself.")
    config, jinja = _table(folder / "config.json"), folder / "chat_template.jinja"
    if jinja.is_file():
        template = jinja.read_text(encoding="utf-8")
    else:
        template = str(_table(folder / "tokenizer_config.json").get("chat_template", ""))
    files = [file for pattern in FILES for file in sorted(folder.glob(pattern))]
    architecture = ", ".join(config.get("architectures") or ["unknown"])
    return Checkpoint([*files, *tensors], architecture, template, config.get("hidden_size", 0), full_precision=True)


def _table(file: Path) -> dict[str, Any]:
    if not isinstance(table := json.loads(file.read_bytes()), dict):
        raise ValueError(f"{file.name} is not a JSON object")
    return table


def _gguf(file: Path) -> Checkpoint:
    with file.open("rb") as opened:
        header = opened.read(_GGUF_HEADER)
    if not header.startswith(b"GGUF"):
        raise HousecallError(f"{file} is not a GGUF file. Fetch it again, or name a model's folder.")

    def value(key: str) -> bytes:
        """What follows a key, which is stored after its length and before its value's four-byte type."""
        return header.partition(struct.pack("<Q", len(key)) + key.encode())[2][4:]

    def text(key: str) -> str:
        stored = value(key)
        return stored[8 : 8 + struct.unpack_from("<Q", stored)[0]].decode() if stored else ""

    def number(key: str) -> int:
        return int(struct.unpack_from("<I", stored)[0]) if (stored := value(key)) else -1

    architecture = text("general.architecture")
    width, precise = number(f"{architecture}.embedding_length"), number("general.file_type") in _GGUF_FULL_PRECISION
    return Checkpoint([file], architecture, text("tokenizer.chat_template"), width, precise)
