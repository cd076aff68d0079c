"""How likely Whisper finds each of many sentences, for one sound.

CTranslate2 scores a sentence at a time, reads the sound and the prompt again for each, and leaves out whether the
speech ends there. This runs the decoder once over a tree of all their tokens.
"""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from housecall.hearing.whisper.weights import Array, Weights

_ROWS_AT_ONCE = 2048  # of the vocabulary, whose whole matrix would take 100 MiB
_EMBEDDINGS = "decoder/embeddings/weight"
_PROJECTION = "decoder/projection/weight"


class _Tree:
    """Rows of tokens, in which a common beginning is kept once."""

    def __init__(self) -> None:
        self.tokens: list[int] = []
        self.paths: list[list[int]] = []  # for each node, those that lead to it, and itself
        self._nodes: dict[tuple[int, int], int] = {}

    def add(self, tokens: Sequence[int]) -> list[int]:
        path: list[int] = []
        for token in tokens:
            path.append(node := self._nodes.setdefault((path[-1] if path else -1, token), len(self.tokens)))
            if node == len(self.tokens):
                self.tokens.append(token)
                self.paths.append(list(path))
        return path

    def mask(self) -> Array:
        mask = np.full((len(self.tokens),) * 2, -np.inf, np.float32)
        for node, path in enumerate(self.paths):
            mask[node, path] = 0
        return mask


class SentenceScorer:
    def __init__(self, weights: Weights, spellings: Callable[[int], Sequence[int]]) -> None:
        """`spellings` gives the tokens that say the same as one does, as a word with and without its capital."""
        self._weights, self._spellings = weights, spellings
        self._heads = int(weights["decoder/num_heads"][0])

    def scores(
        self, sound: Array, prompt: Sequence[int], sentences: Sequence[Sequence[int]], endings: Sequence[int]
    ) -> list[float]:
        """The log probability that `prompt` goes on with each sentence, and then with one of `endings`, if given."""
        tree, first = _Tree(), len(prompt) - 1
        paths = [tree.add([*prompt, *sentence])[first:] for sentence in sentences]
        states = self._decode(tree, sound)[first:]
        totals = self._log_totals(states)

        def after(node: int, tokens: Sequence[int]) -> float:
            return float(np.logaddexp.reduce(self._rows(_PROJECTION, tokens) @ states[node]) - totals[node])

        own = {node: after(tree.paths[node][-2] - first, self._spellings(tree.tokens[node]))
               for node in range(first + 1, len(tree.tokens))}  # fmt: skip
        ends = np.logaddexp.reduce(states @ self._rows(_PROJECTION, endings).T, axis=1) - totals if endings else None
        return [
            sum(own[node] for node in path[1:]) + (0 if ends is None else float(ends[path[-1] - first]))
            for path in paths
        ]

    def _decode(self, tree: _Tree, sound: Array) -> Array:
        places = self._weights["decoder/position_encodings/encodings"][[len(path) - 1 for path in tree.paths]]
        states, mask, number = self._rows(_EMBEDDINGS, tree.tokens) + places, tree.mask(), 0
        while f"{(layer := f'decoder/layer_{number}')}/ffn/linear_0/weight" in self._weights:
            own, across, ahead = (f"{layer}/{part}" for part in ("self_attention", "attention", "ffn"))
            queries, keys, values = np.split(self._linear(f"{own}/linear_0", self._norm(own, states)), 3, axis=1)
            states += self._linear(f"{own}/linear_1", self._attend(queries, keys, values, mask))
            queries = self._linear(f"{across}/linear_0", self._norm(across, states))
            keys, values = np.split(self._linear(f"{across}/linear_1", sound), 2, axis=1)
            states += self._linear(f"{across}/linear_2", self._attend(queries, keys, values))
            hidden = self._linear(f"{ahead}/linear_0", self._norm(ahead, states))
            states += self._linear(f"{ahead}/linear_1", _gelu(hidden))
            number += 1
        return self._norm("decoder", states)

    def _log_totals(self, states: Array) -> NDArray[np.float32]:
        """What makes each state's logits into log probabilities."""
        totals = np.full(len(states), -np.inf, np.float32)
        for _, logits in self._weights.products(_PROJECTION, states, _ROWS_AT_ONCE):
            logits -= (top := logits.max(axis=1))[:, None]
            totals = np.logaddexp(totals, top + np.log(np.exp(logits, out=logits).sum(axis=1)))
        return totals

    def _attend(self, queries: Array, keys: Array, values: Array, mask: Array | None = None) -> Array:
        queries, keys, values = (
            one.reshape(len(one), self._heads, -1).swapaxes(0, 1) for one in (queries, keys, values)
        )
        weights = (queries * queries.shape[2] ** -0.5) @ keys.swapaxes(1, 2)
        if mask is not None:
            weights += mask
        weights -= weights.max(axis=2, keepdims=True)
        np.exp(weights, out=weights)
        mixed = weights @ values / weights.sum(axis=2, keepdims=True)
        return np.asarray(mixed.swapaxes(0, 1).reshape(mixed.shape[1], -1))

    def _linear(self, name: str, inputs: Array) -> Array:
        outputs = inputs @ self._weights[f"{name}/weight"].T
        outputs /= self._weights.scales(f"{name}/weight")
        outputs += self._weights[f"{name}/bias"]
        return outputs

    def _norm(self, name: str, states: Array) -> Array:
        centred = states - states.mean(axis=1, keepdims=True)
        centred /= np.sqrt(np.square(centred).mean(axis=1, keepdims=True) + 1e-5)
        return np.asarray(
            centred * self._weights[f"{name}/layer_norm/gamma"] + self._weights[f"{name}/layer_norm/beta"]
        )

    def _rows(self, name: str, tokens: Sequence[int]) -> Array:
        rows = np.concatenate([self._weights.rows(name, token, 1) for token in tokens])
        return np.asarray(rows / self._weights.scales(name)[list(tokens), None])


def _gelu(values: Array) -> Array:
    return np.asarray(0.5 * values * (1 + np.tanh(0.7978846 * values * (1 + 0.044715 * values * values))))
