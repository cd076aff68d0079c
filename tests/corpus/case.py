"""A case, and the files that list them."""

import re
from dataclasses import dataclass
from pathlib import Path

FOLDER = Path(__file__).parent


@dataclass(frozen=True)
class Case:
    said: str
    wanted: str
    setting: str = ""  # what follows "@"

    def __str__(self):
        return f"{self.said} @ {self.setting}" if self.setting else self.said


def lines_of(path):
    return [line for line in path.read_text(encoding="utf-8").splitlines() if line and not line.startswith("#")]


def read_cases(path):
    setting = ""
    for line in lines_of(path):
        if line.startswith("@"):
            setting = line[1:].strip()
        else:
            said, wanted = line.split(" = ", 1)
            yield Case(said, wanted, setting)


def value_of(text):
    if text in ("True", "False"):
        return text == "True"
    if re.fullmatch(r"-?\d+(\.\d+)?", text):
        return float(text) if "." in text else int(text)
    return text


def values_of(text):
    """From "power=True, brightness=40"."""
    return {key: value_of(value) for key, value in (pair.split("=") for pair in text.split(", ") if pair)}


def name_and_values(text):
    """From "Den Lamp {power=True}", where the braces may be left out."""
    name, _, values = text.removesuffix("}").partition(" {")
    return name, values_of(values)
