"""A copy of the project as a user would have it, away from the one under test."""

import shutil
from pathlib import Path

ROOT = Path(__file__).parents[2]


def copy_checkout(target):
    for name in ("daemon", "devices", "config", "scripts", "systemd"):
        shutil.copytree(ROOT / name, target / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, target)
    return target
