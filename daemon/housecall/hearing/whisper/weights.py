"""The arrays in a CTranslate2 `model.bin`. Each is read when it is wanted, so that none is held in memory twice."""

import os
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float32]

_VERSION = 6
_TYPES = ("<f4", "i1", "<i2", "<i4", "<f2", "<u2")  # the last is bfloat16


class Weights:
    def __init__(self, path: Path) -> None:
        """Raises `ValueError` for a file of another version."""
        self._file = file = path.open("rb")  # it stays the same file if `housecall setup` replaces the model
        if _number(file, "I") != _VERSION:
            raise ValueError("its format is not that of CTranslate2 3 or 4")
        _name(file), _number(file, "I")
        self._arrays: dict[str, tuple[int, list[int], str]] = {}
        for _ in range(_number(file, "I")):
            name, shape = _name(file), [_number(file, "I") for _ in range(_number(file, "B"))]
            kind, size = _TYPES[_number(file, "B")], _number(file, "I")
            self._arrays[name] = file.tell(), shape, kind
            file.seek(size, 1)
        for _ in range(_number(file, "I")):
            alias = _name(file)
            self._arrays[alias] = self._arrays[original := _name(file)]
            if f"{original}_scale" in self._arrays:
                self._arrays[f"{alias}_scale"] = self._arrays[f"{original}_scale"]

    def __del__(self) -> None:
        self._file.close()

    def __contains__(self, name: str) -> bool:
        return name in self._arrays

    def __getitem__(self, name: str) -> Array:
        return self.rows(name, 0, self.length(name))

    def length(self, name: str) -> int:
        return next(iter(self._arrays[name][1]), 1)

    def rows(self, name: str, start: int, count: int) -> Array:
        """As they are stored. A quantised row is still to be divided by its scale."""
        offset, shape, kind = self._arrays[name]
        size = int(np.prod(shape[1:])) * np.dtype(kind).itemsize
        stored = np.frombuffer(os.pread(self._file.fileno(), count * size, offset + start * size), kind)
        values = (stored.astype(np.uint32) << 16).view(np.float32) if kind == "<u2" else stored.astype(np.float32)
        return values.reshape(-1, *shape[1:])

    def scales(self, name: str) -> Array:
        """One for each row."""
        scales = self[f"{name}_scale"] if f"{name}_scale" in self else np.ones(1, np.float32)
        return np.broadcast_to(scales, self.length(name))

    def products(self, name: str, inputs: Array, rows_at_once: int) -> Iterator[tuple[int, Array]]:
        """`inputs` times the transposed matrix, some columns at a time, each with the number of its first."""
        scales = self.scales(name)
        for start in range(0, len(scales), rows_at_once):
            part = scales[start : start + rows_at_once]
            product = inputs @ self.rows(name, start, len(part)).T
            product /= part
            yield start, product


def _number(file: BinaryIO, form: str) -> int:
    return int(struct.unpack(f"<{form}", file.read(struct.calcsize(form)))[0])


def _name(file: BinaryIO) -> str:
    return file.read(_number(file, "H"))[:-1].decode()
