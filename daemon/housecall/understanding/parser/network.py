"""Runs the trained networks with NumPy: summed feature embeddings, two bidirectional LSTM layers, and four heads.

There are two, trained alike from different seeds. One alone is too sure of a sentence unlike any that it has seen.
Each array has one row for each of them. The second is spared where the first has no doubt at all.
"""

from functools import cache
from itertools import accumulate, chain, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from housecall.errors import HousecallError
from housecall.understanding.parser.features import SPELLING
from housecall.understanding.parser.parse import Slot, SpeechAct

WEIGHTS = Path(__file__).with_name("weights.npz")
VERSION = 1
LAYERS = 2
ACTS = tuple(SpeechAct)
SLOTS = tuple(Slot)
TAG_COUNT = 1 + 2 * len(SLOTS)  # outside, and then the first and a later word of each slot
Floats = NDArray[np.float32]
_BEYOND_DOUBT = 0.99  # for every label of every token
_HALF = np.float32(0.5)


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
        widths = [2, len(ACTS), TAG_COUNT, len(self.intents)]
        self._heads = [0, *accumulate(widths[:-1])]
        self._head_of = np.repeat(range(len(widths)), widths)

    def knows(self, token: list[str]) -> bool:
        """Whether it has seen the word, or anything marks it."""
        return token[0] in self._rows or any(not one.startswith((SPELLING, "pause")) for one in token)

    def run(self, features: list[list[str]]) -> Probabilities:
        known = [[0, *filter(None, map(self._rows.get, token))] for token in features]  # row 0 is for every token
        rows, starts = np.array([*chain(*known)]), [0, *accumulate(map(len, known[:-1]))]
        found = self._one(0, rows, starts)
        if np.maximum.reduceat(found, self._heads, axis=1).min() < _BEYOND_DOUBT:
            found = (found + self._one(1, rows, starts)) / 2
        return Probabilities(*(found[:, start:end] for start, end in pairwise([*self._heads, None])))

    def _one(self, network: int, rows: NDArray[np.int64], starts: list[int]) -> Floats:
        """The probabilities of all four heads, side by side."""
        states = np.add.reduceat(self._embeddings[network, rows] * self._scales[network, rows, None], starts)
        states -= states.sum(axis=1, keepdims=True) / states.shape[1]
        states /= np.sqrt((states * states).sum(axis=1, keepdims=True) / states.shape[1] + 1e-5)
        for layer in self._layers:
            states = _both_ways(states, *(weights[network] for weights in layer))
        logits = states @ self._head[network] + self._head_bias[network]
        powers: Floats = np.exp(logits - np.maximum.reduceat(logits, self._heads, axis=1)[:, self._head_of])
        powers /= np.add.reduceat(powers, self._heads, axis=1)[:, self._head_of]
        return powers


@cache
def trained_network() -> Network:
    """Raises `HousecallError`."""
    return Network(WEIGHTS)


def _both_ways(states: Floats, by_input: Floats, by_hidden: Floats, bias: Floats) -> Floats:
    """Both directions step together. The gates are stored as input, forget, output and cell, the first three halved."""
    size = by_hidden.shape[-2]
    inputs = states @ by_input + bias
    inputs[1] = inputs[1, ::-1]
    gates = np.empty((2, 1, 4 * size), np.float32)
    sigmoids = gates[..., : 3 * size]
    enter, forget, leave, new = (gates[..., at : at + size] for at in range(0, 4 * size, size))
    hidden, cell = np.zeros((2, 2, 1, size), np.float32)
    outputs = np.empty((len(states), *hidden.shape), np.float32)
    for step, output in zip(inputs.transpose(1, 0, 2)[:, :, None], outputs, strict=True):  # in place, for speed
        np.tanh(step + hidden @ by_hidden, out=gates)
        sigmoids *= _HALF
        sigmoids += _HALF
        cell = forget * cell + enter * new
        hidden = np.multiply(leave, np.tanh(cell), out=output)
    return np.concatenate([outputs[:, 0, 0], outputs[::-1, 1, 0]], axis=1)


def _lines(stored: NDArray[np.uint8]) -> list[str]:
    return stored.tobytes().decode().split("\n")
