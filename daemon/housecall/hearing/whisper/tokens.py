"""Text to Whisper's tokens and back, from the vocabulary that every CTranslate2 model folder holds."""

import json
import re
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path

# Tokens spell bytes in visible characters: those that are not visible themselves are moved up past 255.
_VISIBLE = [*range(33, 127), *range(161, 173), *range(174, 256)]
_MOVED = [byte for byte in range(256) if byte not in _VISIBLE]
_SPELLING = {byte: chr(byte) for byte in _VISIBLE} | {byte: chr(256 + place) for place, byte in enumerate(_MOVED)}
_BYTE = {letter: byte for byte, letter in _SPELLING.items()}
_PIECE = re.compile(r"'(?:s|t|re|ve|m|ll|d)| ?[^\W\d_]+| ?\d+| ?(?:[^\s\w]|_)+|\s+")


class Tokens:
    def __init__(self, folder: Path) -> None:
        if (folder / "vocabulary.json").is_file():
            tokens = json.loads((folder / "vocabulary.json").read_bytes())
        else:
            tokens = (folder / "vocabulary.txt").read_text(encoding="utf-8").splitlines()
        self._tokens: list[str] = tokens
        self._rank: dict[str, int] = {token: rank for rank, token in enumerate(tokens)}

    def encode(self, text: str) -> list[str]:
        """Pieces never join letters with signs, so a name cannot spell a control token such as <|translate|>."""
        return [token for piece in _PIECE.findall(text) for token in self._merge(piece)]

    def decode(self, tokens: Iterable[str]) -> str:
        spelt = "".join(token for token in tokens if not token.startswith("<|"))
        return bytes(_BYTE[letter] for letter in spelt).decode(errors="ignore")

    def numbers(self, tokens: Iterable[str]) -> list[int]:
        return [self._rank[token] for token in tokens]

    def spellings(self, number: int) -> list[int]:
        """That token, in any letter case."""
        token = self._tokens[number]
        space = _SPELLING[32] * token.startswith(_SPELLING[32])
        word = token.removeprefix(space)
        others = (space + case(word) for case in (str.lower, str.capitalize, str.upper)) if word.isascii() else ()
        return list({number, *(self._rank[other] for other in others if other in self._rank)})

    def _merge(self, piece: str) -> list[str]:
        parts = [_SPELLING[byte] for byte in piece.encode(errors="ignore")]
        while pairs := [(self._rank[a + b], at) for at, (a, b) in enumerate(pairwise(parts)) if a + b in self._rank]:
            _, at = min(pairs)
            parts[at : at + 2] = [parts[at] + parts[at + 1]]
        return parts
