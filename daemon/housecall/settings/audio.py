"""The tables `[microphone]`, `[wake]`, `[speech]` and `[voice]`."""

from typing import Annotated, Literal

from pydantic import Field, field_validator, model_validator

from housecall.settings.addresses import address_with_port
from housecall.settings.language import LanguageCode
from housecall.settings.section import AnyCase, Section, UserPath


class MicrophoneSettings(Section):
    device: str | None = Field(None, description="Words from the microphone's name. By default, the system's choice.")


class WakeSettings(Section):
    word: str | None = Field(None, description='The wake word, or "none". By default "Hey Jarvis", or 你好管家 for zh.')
    model: UserPath | None = Field(None, description="The JSON file of a microWakeWord model, in place of `word`.")
    threshold: float | None = Field(None, gt=0, lt=1, description="How sure a wake model must be. Lower wakes sooner.")
    chime: bool = Field(True, description="A soft chime when the wake word is followed by a pause.")

    @field_validator("word")
    @classmethod
    def _can_be_said(cls, word: str | None) -> str | None:
        if word is not None and not any(letter.isalpha() for letter in word):
            raise ValueError('give a phrase to say, or "none" to do without a wake word')
        return word


class SpeechSettings(Section):
    engine: AnyCase[Literal["vosk", "whisper", "sherpa"]] = "vosk"
    model: str | None = Field(None, min_length=1, description="A model of the engine, or a Hugging Face repository.")
    folder: UserPath | None = Field(None, description="A folder that holds the engine's model, in place of `model`.")
    wyoming: Annotated[str, address_with_port(10300)] | None = Field(
        None, description="HOST:PORT of a Wyoming server, in place of `engine`."
    )
    pause: float = Field(0.5, ge=0.2, le=3, description="Seconds of silence that end a complete command.")
    languages: list[LanguageCode] = Field(
        default_factory=list, description="Those that may be spoken besides `language`. Whisper is then the default."
    )

    @model_validator(mode="before")
    @classmethod
    def _whisper_for_two(cls, given: object) -> object:
        return {"engine": "whisper"} | given if isinstance(given, dict) and given.get("languages") else given

    @model_validator(mode="after")
    def _can_take_them(self) -> "SpeechSettings":
        if self.engine == "vosk" and len(set(self.languages)) > 1:
            raise ValueError('a Vosk model knows one language: for two, set engine = "whisper"')
        return self

    def spoken(self, language: str) -> list[str]:
        """The usual one first."""
        return [language] if self.engine == "vosk" else list(dict.fromkeys([language, *self.languages]))


class VoiceSettings(Section):
    engine: AnyCase[Literal["pyttsx3", "piper"]] = "pyttsx3"
    name: str | None = Field(None, min_length=1, description="A voice of the engine, such as en_US-john-medium.")
    file: UserPath | None = Field(None, description="A Piper voice's .onnx file, in place of `name`.")
    wyoming: Annotated[str, address_with_port(10200)] | None = Field(
        None, description="HOST:PORT of a Wyoming server, in place of `engine`."
    )
    speed: float = Field(1, ge=0.5, le=2)
    output: str | None = Field(None, description="Words from the speaker's name. By default, the system's choice.")
    interruptible: bool = Field(True, description='Whether the wake word or "stop" cuts a reply short.')
    reply_port: int | None = Field(
        None, ge=1, le=65535, description="Where ESPHome satellites fetch replies. By default, any free port."
    )

    def speaking(self, language: str, usual: str) -> "VoiceSettings":
        """`name` and `file` are for the usual language. Another has the engine's own voice for it."""
        return self if language == usual else self.model_copy(update={"name": None, "file": None})

    @field_validator("name")
    @classmethod
    def _is_no_path(cls, name: str | None) -> str | None:
        if name is not None and name.lower().endswith(".onnx"):
            raise ValueError("a voice's file goes in `file`, not in `name`")
        return name
