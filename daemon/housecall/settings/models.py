"""The two language models: `[model]` turns a sentence into calls, and `[chat]` answers everything else."""

import re
from pathlib import Path
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from pydantic import Field, HttpUrl, ValidationInfo, field_validator, model_validator

from housecall.settings.section import AnyCase, Section

DEFAULT_MODEL = "qwen3:0.6b"
_EFFORTS = {
    "ollama": ("none", "low", "medium", "high"),
    "openai": ("none", "minimal", "low", "medium", "high", "xhigh", "max"),
    "anthropic": ("none", "low", "medium", "high", "xhigh", "max"),
}
# Their reasoning models refuse `temperature`, and OpenAI's `max_tokens` too. Other servers may know only those.
_STRICT_HOSTS = re.compile(r"(.+\.)?(api\.openai\.com|openai\.azure\.com|api\.anthropic\.com)")


class LanguageModelSettings(Section):
    api: AnyCase[Literal["ollama", "openai", "anthropic"]] = "ollama"
    url: str | None = None  # for Ollama, in place of OLLAMA_HOST
    key_variable: str | None = None  # the environment variable or systemd credential that holds the key for `url`
    name: str = DEFAULT_MODEL  # an Ollama name, a Hugging Face repository, or the absolute path of a folder or GGUF
    enabled: bool = True
    timeout: Annotated[float, Field(gt=0, le=600)] = 30  # seconds for a whole request
    reasoning_effort: AnyCase[Literal["none", "minimal", "low", "medium", "high", "xhigh", "max"]] | None = None
    send_temperature: bool | None = None
    token_limit_key: AnyCase[Literal["max_tokens", "max_completion_tokens"]] | None = None

    @field_validator("url")
    @classmethod
    def _base_url(cls, url: str | None, info: ValidationInfo) -> str | None:
        """Services publish their address with or without `/v1`, or with the whole path of a request."""
        if url is None:
            return None
        try:
            parts = HttpUrl(url)
        except ValueError:
            raise ValueError("give an address such as http://192.168.1.20:11434 or https://api.openai.com/v1") from None
        if parts.username or parts.password or parts.query is not None or parts.fragment is not None:
            raise ValueError("an address here takes no login, ? or #. For a key, use key_variable")
        base = re.sub(r"/(chat/completions|v1/messages|api/chat)$", "", str(parts).rstrip("/"))
        if info.data.get("api") == "openai":
            return base if base.count("/") > 2 else f"{base}/v1"
        return base.removesuffix("/v1")

    @field_validator("key_variable")
    @classmethod
    def _not_the_key_itself(cls, variable: str | None) -> str | None:
        if variable is not None and not re.fullmatch(r"[A-Z_][A-Z0-9_]*", variable):
            raise ValueError("give the name of a variable, in capitals, such as OPENAI_API_KEY, and not the key itself")
        return variable

    @model_validator(mode="after")
    def _nothing_is_assumed(self) -> Self:
        """Neither what is said at home nor a key goes to an address that the table does not name."""
        if self.api != "ollama" and not (self.url and self.name and "name" in self.model_fields_set):
            raise ValueError(f"with api = \"{self.api}\", give the server's url and the model's name there")
        if self.key_variable and not self.url:
            raise ValueError("with key_variable, give the url that the key is for")
        return self

    @model_validator(mode="after")
    def _parameters_fit_the_api(self) -> Self:
        if self.reasoning_effort not in (None, *_EFFORTS[self.api]):
            raise ValueError(f'with api = "{self.api}", reasoning_effort is one of {", ".join(_EFFORTS[self.api])}')
        if self.send_temperature is not None and self.api == "ollama":
            raise ValueError('send_temperature is only for api = "openai" or "anthropic"')
        if self.token_limit_key and self.api != "openai":
            raise ValueError('token_limit_key is only for api = "openai"')
        return self

    @field_validator("name")
    @classmethod
    def _name_or_path(cls, name: str, info: ValidationInfo) -> str:
        if info.data.get("api") != "ollama":
            return name  # only that server knows what it stands for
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
        return path if self.api == "ollama" and (path := Path(self.name)).is_absolute() else None

    @property
    def sends_temperature(self) -> bool:
        return not self._is_at_a_strict_host if self.send_temperature is None else self.send_temperature

    @property
    def uses_max_completion_tokens(self) -> bool:
        return self.token_limit_key == "max_completion_tokens" if self.token_limit_key else self._is_at_a_strict_host

    @property
    def _is_at_a_strict_host(self) -> bool:
        return bool(_STRICT_HOSTS.fullmatch(urlsplit(self.url or "").hostname or ""))


class ModelSettings(LanguageModelSettings):
    calling: AnyCase[Literal["auto", "tools", "schema"]] = "auto"


class ChatSettings(LanguageModelSettings):
    max_sentences: Annotated[int, Field(ge=1, le=20)] = 4
