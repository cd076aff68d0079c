"""The two language models: `[model]` turns a sentence into calls, and `[chat]` answers everything else."""

import re
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, ValidationInfo, field_validator

from housecall.settings.section import AnyCase, Section

DEFAULT_MODEL = "qwen3:0.6b"


class LanguageModelSettings(Section):
    name: str = DEFAULT_MODEL  # an Ollama name, a Hugging Face repository, or the absolute path of a folder or GGUF
    enabled: bool = True
    timeout: Annotated[float, Field(gt=0, le=600)] = 30  # seconds for a whole request

    @field_validator("name")
    @classmethod
    def _name_or_path(cls, name: str, info: ValidationInfo) -> str:
        folder: Path = (info.context or {}).get("folder", Path())
        try:
            places = [base / Path(name).expanduser() for base in (folder, Path())]
            found = [place for place in places if place.is_file() or (place / "config.json").is_file()]
        except (OSError, RuntimeError) as error:
            raise ValueError(f"this is not a path that can be read: {error}") from None
        if name.startswith(("/", ".", "~")) or name.lower().endswith(".gguf") or (found and found[0].is_dir()):
            return str((found or places)[0].resolve())
        name = re.sub(r"^https://huggingface\.co/", "", name).rstrip("/")
        if not re.fullmatch(r"\w[\w.:/-]*", name, re.ASCII):
            raise ValueError(
                f"give an Ollama model such as {DEFAULT_MODEL}, a Hugging Face repository such as "
                "HuggingFaceTB/SmolLM2-1.7B-Instruct, or the path of a folder or GGUF file"
            )
        return name

    @property
    def path(self) -> Path | None:
        return path if (path := Path(self.name)).is_absolute() else None


class ModelSettings(LanguageModelSettings):
    calling: AnyCase[Literal["auto", "tools", "schema"]] = "auto"


class ChatSettings(LanguageModelSettings):
    max_sentences: Annotated[int, Field(ge=1, le=20)] = 4
