"""The units in systemd/, with this machine's paths in the place of their guesses."""

import glob
import re
from collections.abc import Mapping, Sequence
from importlib.metadata import files
from pathlib import Path

from housecall.cli.service.files import ManagedFile
from housecall.errors import HousecallError


class ServiceUnit:
    """Its variables have a file of their own, which only the user can read: any of them may be a secret."""

    def __init__(self, stem: str) -> None:
        self.name = f"{stem}.service"
        self.file, self.variables_file = ManagedFile(self.name), ManagedFile(f"{stem}.env")

    @property
    def in_the_way(self) -> list[Path]:
        return [file.path for file in (self.file, self.variables_file) if file.exists and not file.is_untouched]

    def write(self, command: Sequence[str], variables: Mapping[str, str]) -> None:
        text, assignments = unit_text(self.name, command, self.variables_file.path), variables_text(variables)
        self.variables_file.write(assignments, mode=0o600)
        self.file.write(text)

    def remove(self) -> None:
        self.file.remove()
        self.variables_file.remove()


def unit_text(name: str, command: Sequence[str], variables_file: Path) -> str:
    for word in (*command, str(variables_file)):
        if re.search(r"[\x00-\x1f\x7f\ud800-\udfff]", word):
            raise HousecallError(f"A unit cannot hold {word!r}: it has a control character, or is not UTF-8.")
    if set(command[0]) & set("$'\"\\"):  # systemd takes these in an argument, but not in the program's own path
        command = ["/usr/bin/env", *command]
    pattern = glob.escape(str(variables_file)).replace("\\", "\\\\").replace("%", "%%")
    own = [f"EnvironmentFile={pattern}", f"ExecStart={' '.join(map(_word, command))}"]
    lines = [f"# To change this unit, install it again, or use: systemctl --user edit {name}"]
    for line in _shipped(name).splitlines():
        if line.startswith("ExecStart="):
            lines += own
        elif not line.startswith(("#", "Environment=")):
            lines.append(line)
    return "\n".join([*lines, "", ""])


def variables_text(variables: Mapping[str, str]) -> str:
    for name, value in variables.items():
        if not re.fullmatch(r"\w+", name, re.ASCII) or re.search(r"[\ud800-\udfff]", value):
            raise HousecallError(f"systemd cannot be given the variable {name!r}. Put that setting in the file.")
    escaped = {name: re.sub(r'["\\$`]', r"\\\g<0>", value) for name, value in variables.items()}
    return "".join(f'{name}="{value}"\n' for name, value in sorted(escaped.items()))


def _word(word: str) -> str:
    if re.fullmatch(r"[\w@+=:,./-]+", word, re.ASCII):
        return word
    escaped = re.sub(r'["\\]', r"\\\g<0>", word).replace("%", "%%").replace("$", "$$")
    return f'"{escaped}"' if word != ";" else r"\;"


def _shipped(name: str) -> str:
    """A wheel installs the checkout's folder under share/."""
    if (in_checkout := Path(__file__).parents[4] / "systemd" / name).is_file():
        return in_checkout.read_text(encoding="utf-8")
    return next(file for file in files("housecall") or () if file.match(f"housecall/systemd/{name}")).read_text()
