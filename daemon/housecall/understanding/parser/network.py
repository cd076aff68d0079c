"""Runs the trained networks with NumPy: summed feature embeddings, two bidirectional LSTM layers, and four heads.

There are two, trained alike from different seeds. One alone is too sure of a sentence unlike any that it has seen.
Each array has one row for each of them, and they step together.
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from housecall.errors import HousecallError
from housecall.understanding.parser.parse import Slot, SpeechAct

WEIGHTS = Path(__file__).with_name("weights.npz")
VERSION = 1
LAYERS = 2
ACTS = tuple(SpeechAct)
SLOTS = tuple(Slot)
TAG_COUNT = 1 + 2 * len(SLOTS)  # outside, and then the first and a later word of each slot
Floats = NDArray[np.float32]


class Probabilities(NamedTuple):
    """One row for each token."""

    starts: Floats  # that no clause begins there, and that one does
    acts: Floats
    tags: Floats
    intents: Floats


class Network:
    def __init__(self, path: Path) -> None:
        try:
            with np.load(path) as stored:
                if stored["version"] != VERSION:
                    raise ValueError("they are of another version")
                self.intents = _lines(stored["intents"])
                self.carriers = frozenset(_lines(stored["carriers"]))  # words that requests had outside their spans
                self._rows = {feature: row for row, feature in enumerate(_lines(stored["features"]))}
                self._embeddings, self._scales = stored["embeddings"], stored["scales"]
                names = ("input", "hidden", "bias")
                self._layers = [[stored[f"{name}{n}"].astype(np.float32) for name in names] for n in range(LAYERS)]
                self._head, self._head_bias = (stored[name].astype(np.float32) for name in ("head", "head_bias"))
        except Exception as error:  # a damaged archive can raise almost anything
            raise HousecallError(f"The parser's weights in {path} cannot be read ({error}). Install again.") from None

    def run(self, features: list[list[str]]) -> Probabilities:
        known = [[0, *filter(None, map(self._rows.get, token))] for token in features]  # row 0 is for every token
        rows = [row for token in known for row in token]
        starts = np.cumsum([0, *map(len, known[:-1])])
        states = np.add.reduceat(self._embeddings[:, rows] * self._scales[:, rows, None], starts, axis=1)
        states -= states.mean(axis=-1, keepdims=True)
        states /= np.sqrt((states * states).mean(axis=-1, keepdims=True) + 1e-5)
        for layer in self._layers:
            states = _both_ways(states, *layer)
        logits = np.split(states @ self._head + self._head_bias, np.cumsum([2, len(ACTS), TAG_COUNT]), axis=-1)
        return Probabilities(*(_softmax(one).mean(axis=0) for one in logits))


@cache
def trained_network() -> Network:
    """Raises `HousecallError`."""
    return Network(WEIGHTS)


def _both_ways(states: Floats, by_input: Floats, by_hidden: Floats, bias: Floats) -> Floats:
    """Both directions step together. The gates are stored as input, forget, output and cell, the first three halved."""
    size = by_hidden.shape[-2]
    inputs = (np.stack([states, states[:, ::-1]], axis=1) @ by_input + bias).transpose(2, 0, 1, 3)[..., None, :]
    hidden, cell = np.zeros((2, len(states), 2, 1, size), np.float32)
    outputs = np.empty((len(inputs), *hidden.shape), np.float32)
    for at, step in enumerate(inputs):
        gates = np.tanh(step + hidden @ by_hidden)
        sigmoids = gates[..., : 3 * size] * 0.5 + 0.5
        cell = sigmoids[..., size : 2 * size] * cell + sigmoids[..., :size] * gates[..., 3 * size :]
        hidden = outputs[at] = sigmoids[..., 2 * size :] * np.tanh(cell)
    return np.concatenate([outputs[:, :, 0, 0], outputs[::-1, :, 1, 0]], axis=-1).transpose(1, 0, 2)


def _softmax(logits: Floats) -> Floats:
    powers: Floats = np.exp(logits - logits.max(axis=-1, keepdims=True))
    powers /= powers.sum(axis=-1, keepdims=True)
    return powers


def _lines(stored: NDArray[np.uint8]) -> list[str]:
    return stored.tobytes().decode().split("\n")
