"""The network in PyTorch, its training, and its weights as the daemon reads them."""

import logging
import math
import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from housecall.training.examples import UNKNOWN, Example
from housecall.understanding.parser.features import SPELLING
from housecall.understanding.parser.network import ACTS, LAYERS, TAG_COUNT, VERSION
from housecall.understanding.parser.parse import NO_INTENT

log = logging.getLogger(__name__)
_MOST_FEATURES = 31_000
_FEWEST_SIGHTINGS = 3
_WIDEST_TOKEN = 20  # features
_TOKENS_IN_A_BATCH = 1000
_RARE = 8  # a word that was seen this often is hidden half the time, so that unseen ones are coped with


@dataclass(frozen=True, slots=True)
class NetworkSize:
    embedding: int = 72
    hidden: int = 128


class Tagger(nn.Module):
    def __init__(self, features: int, intents: int, size: NetworkSize) -> None:
        super().__init__()
        self.embeddings = nn.EmbeddingBag(features, size.embedding, mode="sum")
        nn.init.normal_(self.embeddings.weight, std=0.05)
        self.dropout = nn.Dropout(0.15)
        self.lstm = nn.LSTM(size.embedding, size.hidden, LAYERS, dropout=0.15, bidirectional=True)
        self.widths = [2, len(ACTS), TAG_COUNT, intents]
        self.head = nn.Linear(2 * size.hidden, sum(self.widths))

    def forward(self, rows: Tensor, shown: Tensor) -> list[Tensor]:
        """Both are by position, sentence and feature."""
        offsets = nn.functional.pad(shown.sum(-1).flatten().cumsum(0)[:-1], (1, 0))
        states = self.embeddings(rows[shown], offsets).view(*rows.shape[:2], -1)
        states, _ = self.lstm(self.dropout(nn.functional.layer_norm(states, states.shape[-1:])))
        return list(self.head(self.dropout(states)).flatten(0, 1).split(self.widths, dim=1))


Weights = dict[str, Any]


class Trainer:
    def __init__(self, examples: Sequence[Example], size: NetworkSize) -> None:
        counts = Counter(feature for example in examples for token in example.features for feature in token)
        kept = sorted(counts, key=lambda one: (-counts[one] / (4 if one.startswith("w2") else 1), one))
        self._features = ["", *(one for one in kept[:_MOST_FEATURES] if counts[one] >= _FEWEST_SIGHTINGS)]
        self._intents = sorted({label.intent for example in examples for label in example.labels})
        self._is_spelling = torch.tensor([feature.startswith(SPELLING) for feature in self._features])
        self._by_length = self._tensors(examples, counts)
        self._size = size

    def fit(self, passes: int, seed: int) -> Tagger:
        torch.manual_seed(seed)
        network, rng = Tagger(len(self._features), len(self._intents), self._size), random.Random(seed)
        plan = [batch for _ in range(passes) for batch in self._batches(rng)]
        optimizer = torch.optim.AdamW(network.parameters(), 4e-3, (0.9, 0.98), weight_decay=0.03, fused=True)
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimizer, lambda step: min((step + 1) / (0.03 * len(plan)), (1 - step / len(plan)) / 0.8, 1)
        )
        recent = 0.0
        for step, (length, chosen) in enumerate(plan, 1):
            loss = self._loss(network, *(tensor[:, chosen] for tensor in self._by_length[length]))
            optimizer.zero_grad()
            torch.autograd.backward(loss)
            nn.utils.clip_grad_norm_(network.lstm.parameters(), 1)
            optimizer.step()
            schedule.step()
            recent += (loss.item() - recent) / min(step, 100)
            if step % math.ceil(len(plan) / 20) == 0:
                log.info("Seed %d, step %d of %d: loss %.3f", seed, step, len(plan), recent)
        return network

    def save(self, path: Path, networks: Sequence[Weights], carriers: Sequence[str]) -> None:
        stored: Weights = {name: np.stack([one[name] for one in networks]) for name in networks[0]}
        texts = {"features": self._features, "intents": self._intents, "carriers": carriers}
        stored |= {"version": VERSION} | {name: _bytes(lines) for name, lines in texts.items()}
        with path.open("wb") as file:
            np.savez(file, **stored)  # not compressed, which would slow every start

    def _tensors(self, examples: Sequence[Example], counts: Counter[str]) -> dict[int, list[Tensor]]:
        """Sentences of one length need no padding."""
        rows = {feature: row for row, feature in enumerate(self._features)}
        acts = {None: UNKNOWN} | {act: number for number, act in enumerate(ACTS)}
        intents = {intent: number for number, intent in enumerate(self._intents)}
        groups: dict[int, list[Example]] = defaultdict(list)
        for example in examples:
            groups[len(example.words)].append(example)
        found = {}
        for length, group in groups.items():
            tokens = [token for example in group for token in example.features]
            table = np.full((len(tokens), _WIDEST_TOKEN), -1, np.int32)
            for at, token in enumerate(tokens):
                known = [0, *filter(None, map(rows.get, token))][:_WIDEST_TOKEN]
                table[at, : len(known)] = known
            labels = [
                (start, acts[label.act], tag, intents[label.intent])
                for one in group
                for start, label, tag in zip(one.starts, one.labels, one.tags, strict=True)
            ]
            rarity = torch.tensor([_RARE / (_RARE + counts[token[0]]) for token in tokens])
            tensors = (torch.from_numpy(table), torch.tensor(labels), rarity)
            found[length] = [one.view(len(group), length, -1).transpose(0, 1) for one in tensors]
        return found

    def _batches(self, rng: random.Random) -> Iterator[tuple[int, list[int]]]:
        batches = []
        for length, (rows, *_) in self._by_length.items():
            order, size = rng.sample(range(rows.shape[1]), rows.shape[1]), _TOKENS_IN_A_BATCH // max(length, 5)
            batches += [(length, order[at : at + size]) for at in range(0, len(order), size)]
        yield from rng.sample(batches, len(batches))

    def _loss(self, network: Tagger, rows: Tensor, labels: Tensor, rarity: Tensor) -> Tensor:
        is_talk = labels[..., 3:] == self._intents.index(NO_INTENT)
        is_hidden = torch.rand(rarity.shape) < rarity + 0.1 * ((labels[..., 2:3] > 0) | is_talk) + 0.01
        is_spelling = self._is_spelling[rows.clamp(min=0)]
        is_dropped = (torch.rand(rows.shape) < 0.08) | (is_spelling & is_hidden)
        logits = network(rows.long(), (rows == 0) | ((rows > 0) & ~is_dropped))
        wanted = labels.flatten(0, 1).unbind(1)
        losses = (nn.functional.cross_entropy(*pair, reduction="sum") for pair in zip(logits, wanted, strict=True))
        return torch.stack(list(losses)).sum() / _TOKENS_IN_A_BATCH


_PARTS = ("weight_ih", "weight_hh", "bias_ih", "bias_hh")


def exported(network: Tagger) -> Weights:
    weights = {name: tensor.numpy() for name, tensor in network.state_dict().items()}
    embeddings = weights["embeddings.weight"]
    scales = np.abs(embeddings).max(axis=1) / 127
    stored: Weights = {
        "embeddings": np.round(embeddings / scales[:, None]).astype(np.int8),
        "scales": scales,
        "head": weights["head.weight"].T.astype(np.float16),
        "head_bias": weights["head.bias"][None],
    }
    for layer in range(LAYERS):
        both = [{name: weights[f"lstm.{name}_l{layer}{way}"] for name in _PARTS} for way in ("", "_reverse")]
        stored[f"input{layer}"] = np.stack([_gates(one["weight_ih"]) for one in both])
        stored[f"hidden{layer}"] = np.stack([_gates(one["weight_hh"]) for one in both])
        stored[f"bias{layer}"] = np.stack([_gates((one["bias_ih"] + one["bias_hh"])[:, None]) for one in both])
    return stored


def _gates(weights: Any) -> Any:
    """So that one tanh serves all four: a sigmoid is tanh(x / 2) / 2 + 1 / 2."""
    enter, forget, cell, leave = np.split(weights, 4)
    return np.concatenate([enter / 2, forget / 2, leave / 2, cell]).T.astype(np.float16)


def _bytes(lines: Sequence[str]) -> Any:
    return np.frombuffer("\n".join(lines).encode(), np.uint8)
