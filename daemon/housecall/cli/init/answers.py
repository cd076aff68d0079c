"""The answers, and the settings file that they come to."""

import json
import os
import tomllib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from housecall.errors import HousecallError
from housecall.languages.language import DEFAULT_LANGUAGE, LANGUAGES
from housecall.settings.faults import describe
from housecall.settings.layers import Layer, read_layers
from housecall.settings.root import Settings
from housecall.store.whole_file import set_aside, write_whole

PAGE_PORT = 8470


@dataclass(frozen=True, slots=True)
class Answers:
    language: str | None = None
    broker: str | None = None
    username: str | None = None
    password: str | None = None
    ca_file: str | None = None
    area: str | None = None
    microphone: str | None = None
    speaker: str | None = None
    no_audio: bool = False
    no_model: bool = False
    hub: str | None = None
    hub_ca_file: str | None = None
    token_file: str | None = None

    @classmethod
    def of(cls, settings: Settings) -> "Answers":
        broker, hub = settings.broker, settings.homeassistant
        return cls(
            settings.language,
            broker.address if broker else None,
            broker.username if broker else None,
            broker.password.get_secret_value() if broker and broker.password else None,
            str(broker.ca_file.resolve()) if broker and broker.ca_file else None,
            settings.area,
            settings.microphone.device,
            settings.voice.output,
            not settings.audio,
            not settings.model.enabled,
            hub.url,
            str(hub.ca_file.resolve()) if hub.ca_file else None,
            hub.token_file.name if hub.token_file else None,
        )

    def settings(self) -> Settings:
        """As they would be read back from the file. Raises `HousecallError`, which says what to mend."""
        try:
            values = tomllib.loads(self.text().encode().decode())
            return Settings.model_validate(values)
        except UnicodeEncodeError:
            raise HousecallError("That is not UTF-8 text. Type it again, or check the terminal's encoding.") from None
        except ValidationError as error:
            raise HousecallError(describe(error, values, [Layer("That will not do", values)])) from None

    def text(self) -> str:
        others = [code for code in LANGUAGES if code != (self.language or DEFAULT_LANGUAGE)]
        lines = [
            "# Housecall's settings, begun by `housecall init`. After a change, `housecall doctor` checks them.",
            "",
            "version = 1",
            _line("language", self.language, DEFAULT_LANGUAGE, " ".join(f'or "{code}"' for code in others)),
            _line("area", self.area, "Living Room", "the room that the microphone is in"),
            *["audio = false   # neither listen nor speak"] * self.no_audio,
            *["model.enabled = false   # the parser alone", "chat.enabled = false"] * self.no_model,
        ]
        if self.broker:
            lines += ["", "[broker]", _line("address", self.broker), _line("username", self.username, "housecall")]
            lines += [_line("password", self.password, "...", "or leave it to HOUSECALL_BROKER__PASSWORD")]
            lines += [_line("ca_file", self.ca_file)] if self.ca_file else []
        if self.hub:
            lines += ["", "[homeassistant]", _line("url", self.hub)]
            lines += [_line("token_file", self.token_file, "homeassistant.token", "beside this file, for you alone")]
            lines += [_line("ca_file", self.hub_ca_file)] if self.hub_ca_file else []
        by_name = "words from its name; without this, the system's choice"
        lines += ["", "[microphone]", _line("device", self.microphone, "USB", by_name)]
        lines += ["", "[voice]", _line("output", self.speaker, "USB", by_name)]
        lines += ["", "[web]", f"port = {PAGE_PORT}   # the page, on this machine only"]
        return "\n".join([*lines, ""])


def _line(key: str, value: str | None, example: str = "", remark: str = "") -> str:
    # JSON's escapes are TOML's, but for DEL, which JSON lets stand.
    quoted = json.dumps(value or example, ensure_ascii=False).replace("\x7f", r"\u007f")
    return f"{'' if value else '# '}{key} = {quoted}{f'   # {remark}' if remark else ''}"


class SettingsFile:
    """Answers go to a draft beside it as they are given, and the draft takes its place at the end."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.draft = path.with_name(f"{path.name}.unfinished")
        self.token_file = path.with_name(f"{path.stem}.homeassistant-token")

    def exists(self) -> bool:
        return os.path.lexists(self.path)

    def earlier_answers(self) -> Answers:
        for path in (self.draft, self.path):
            with suppress(HousecallError, ValidationError):
                values = read_layers(path, {})[0].values
                return Answers.of(Settings.model_validate(values, context={"folder": path.absolute().parent}))
        return Answers()

    def note(self, answers: Answers) -> None:
        write_whole(self.draft, answers.text())

    def finish(self, answers: Answers, may_replace: bool) -> Path | None:
        """Where the file that it replaced now is."""
        self.note(answers)
        if self.exists() and not may_replace:
            raise HousecallError(f"{self.path} has appeared meanwhile, and stays. The answers are in {self.draft}.")
        try:
            kept = set_aside(self.path) if self.exists() else None
            self.draft.rename(self.path)
        except OSError as error:
            raise HousecallError(f"Could not write {self.path}: {error.strerror}.") from None
        return kept
