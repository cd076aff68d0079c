"""The folder that `housecall dataset` fills."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from housecall.errors import HousecallError
from housecall.evaluation import sharegpt
from housecall.evaluation.cases import as_toml
from housecall.evaluation.examples import TrainingExample
from housecall.evaluation.recipe import HELD_OUT, TRAIN, Recipe

CASES, TRAINING = f"{HELD_OUT}.toml", "housecall_lora.yaml"
_MERGING, _REGISTER = "housecall_merge.yaml", "dataset_info.json"
_FILES = (f"{TRAIN}.json", f"{HELD_OUT}.json", CASES, TRAINING, _MERGING, _REGISTER)


class DatasetFolder:
    def __init__(self, path: Path, may_replace: bool) -> None:
        """Raises `HousecallError` now for what would stop the writing later."""
        self._path = path
        self._mode = "w" if may_replace else "x"
        try:
            path.mkdir(parents=True, exist_ok=True)
            if not may_replace and (there := [name for name in _FILES if (path / name).exists()]):
                raise HousecallError(f"{path} already has {', '.join(there)}. Name another folder, or add --force.")
            self._registered = _registered(path / _REGISTER)
        except FileExistsError:
            raise HousecallError(f"{path} is a file. Name a folder.") from None
        except OSError as error:
            raise HousecallError(f"{error.filename}: {error.strerror}.") from None

    def write(
        self,
        train: Sequence[TrainingExample],
        held_out: Sequence[TrainingExample],
        recipe: Recipe,
        language: str,
        for_ollama: bool,
    ) -> None:
        def rows(examples: Sequence[TrainingExample]) -> str:
            exchanges = (exchange for example in examples for exchange in example.exchanges[recipe.calling])
            return _json([sharegpt.row(exchange, for_ollama) for exchange in exchanges])

        register = self._registered | {name: sharegpt.entry(f"{name}.json") for name in (TRAIN, HELD_OUT)}
        cases = as_toml([example.case for example in held_out], language)
        texts = rows(train), rows(held_out), cases, recipe.training(), recipe.merging(), _json(register)
        for name, text in zip(_FILES, texts, strict=True):
            try:
                with (self._path / name).open(self._mode, encoding="utf-8") as file:
                    file.write(text)
            except OSError as error:
                raise HousecallError(f"{self._path / name}: {error.strerror}.") from None


def _registered(path: Path) -> dict[str, Any]:
    """The user's other data sets, which stay."""
    try:
        entries = json.loads(path.read_bytes()) if path.exists() else {}
    except (ValueError, RecursionError):
        entries = None
    if not isinstance(entries, dict):
        raise HousecallError(f"{path} is not a JSON object, so nothing can be added to it. Mend it or move it away.")
    return entries


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, indent=2) + "\n"
