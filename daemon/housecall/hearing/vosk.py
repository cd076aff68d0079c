"""Vosk, which decodes while the sentence is still being spoken."""

import json
import math
import re
import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from housecall.errors import HousecallError
from housecall.hearing.commands import UNKNOWN_WORD
from housecall.hearing.opposites import opposites_of
from housecall.hearing.recognisers import Confidence, Transcript
from housecall.hearing.vosk_grammar import VoskGrammar
from housecall.languages.language import LANGUAGES, language_of, load_language
from housecall.languages.text import is_han, tokens
from housecall.sound.samples import RATE, Samples, pcm16

RENEW_AFTER_S = 60.0  # of sound, since what a decoder has learnt of its graph only grows
DECODED_AGAIN_S = 6.0  # the most sound that is decoded again to keep its context, when speech goes on after a gap
_ALTERNATIVES, _SCORED_ALTERNATIVES = 5, 40
_CLOSE_RIVAL = 2.0  # in nats
_LATTICE_BEAM = 2.0  # a small model drops the alternatives that are further behind than this
_LEAST_SHARES = {Confidence.CERTAIN: 0.9, Confidence.SURE: 0.7, Confidence.FAIR: 0}  # of the alternatives' likelihood
_LONGEST_WORD = 6  # in Chinese characters
_SPELLINGS_OF_UNKNOWN = (UNKNOWN_WORD, "<unk>", "<UNK>")
_NOISE = re.compile(r"\[\D+\]|<.+>|!sil", re.IGNORECASE)
_GAP_IN_CHINESE = re.compile("(?<=[\u3400-\u9fff]) (?=[\u3400-\u9fff])")

_Alternatives = list[tuple[list[str], float]]  # words and their log likelihood, the best first


@dataclass(eq=False)
class _Stretch:
    """Sound that is decoded as one."""

    pieces: list[Samples] = field(default_factory=list)
    was_displaced: bool = False  # by another's: it then waits for its end, or two would keep starting over

    @property
    def seconds(self) -> float:
        return sum(map(len, self.pieces)) / RATE


class VoskRecogniser:
    """One decoder serves every utterance: a small model builds its graph as it goes, so a new one is much slower."""

    def __init__(self, folder: Path) -> None:
        self.name = f"Vosk ({folder.name})"
        try:
            import vosk
        except OSError as error:  # its ARM build does not bring that library along
            raise HousecallError(f"Vosk cannot start ({error}). Try: sudo apt install libatomic1") from error
        vosk.SetLogLevel(-1)
        damaged = f"The Vosk model in {folder} is damaged. Delete it, and run `housecall setup`."
        if any(file.is_file() and not file.stat().st_size for file in folder.rglob("*.int")):
            raise HousecallError(damaged)  # as after a power cut; Vosk would crash at the first word
        try:
            self._model = vosk.Model(str(folder))
            self._make = partial(vosk.KaldiRecognizer, self._model, RATE)
            self._decoder = self._new_decoder(_ALTERNATIVES)  # a model that lacks its graph fails only here
        except Exception as error:  # it raises nothing narrower
            raise HousecallError(damaged) from error
        self._takes_a_grammar = any((place / "HCLr.fst").is_file() for place in (folder / "graph", folder))
        self._lock = threading.Lock()  # a thread that was abandoned as hung may still be decoding
        self._under_way: _Stretch | None = None
        self._taken = 0  # of its pieces
        self._decoded_s = 0.0

    def begin(self, vocabulary: Sequence[str]) -> "_Transcription":
        # A grammar would turn any other word into a listed one, so the home's names come in only through `scores`.
        return _Transcription(self)

    def begins_with(self, samples: Samples, phrase: str) -> bool:
        if not (self._takes_a_grammar and self._knows(UNKNOWN_WORD) and (words := self._spelt(phrase))):
            return True
        return any(set(words) & set(heard) for heard, _ in self._within([words, [UNKNOWN_WORD]], [samples]))

    def follow(self, stretch: _Stretch) -> None:
        with self._lock:
            if not stretch.was_displaced:
                self._catch_up(stretch)

    def finish(self, stretch: _Stretch) -> _Alternatives:
        with self._lock:
            self._catch_up(stretch)
            self._under_way = None
            return _alternatives(self._decoder)

    def scores(self, pieces: list[Samples], first_pass: _Alternatives, sentences: Sequence[str]) -> list[float]:
        """By the sound alone, in a second pass that knows only these sentences. One that it drops fits far worse."""
        spelt = [self._spelt(text) for text in sentences]
        # With as many "on" as "off" in it, the grammar drops neither before the sound has had its say.
        opposites = [self._spelt(other) for text in sentences for other in opposites_of(text)]
        listed = list({"".join(words): words for words in (*opposites, *spelt) if words}.values())
        found = self._by_sound(listed, pieces, first_pass[0][0]) if listed and self._takes_a_grammar else first_pass
        by_letters = {"".join(words): score for words, score in reversed(found)}
        return [by_letters.get("".join(words), -math.inf) if words else -math.inf for words in spelt]

    def _by_sound(self, listed: list[list[str]], pieces: list[Samples], transcript: list[str]) -> _Alternatives:
        """Without the grammar's own leaning, or the other sentences in the list would choose between two."""
        phrases = self._with_unknown(listed)
        found, grammar = self._within(phrases, pieces), VoskGrammar(phrases)
        scores = {"".join(words): score for words, score in reversed(found)}
        # If the transcript was dropped, it gets the most that it can have had, so that the others have a measure.
        least = found[-1][1] if len(found) == _SCORED_ALTERNATIVES else min(found[-1][1], found[0][1] - _LATTICE_BEAM)
        scores.setdefault("".join(transcript), least)
        return [(words, scores.get("".join(words), -math.inf) + grammar.cost(words)) for words in listed]

    def _catch_up(self, stretch: _Stretch) -> None:
        if self._under_way is not stretch:
            if self._under_way:
                self._under_way.was_displaced = True
                self._decoder.FinalResult()
            if self._decoded_s > RENEW_AFTER_S:
                self._decoder, self._decoded_s = self._new_decoder(_ALTERNATIVES), 0.0
            self._under_way, self._taken = stretch, 0
        for piece in stretch.pieces[self._taken :]:
            self._decoder.AcceptWaveform(pcm16(piece))  # where it would end the sentence is of no account
            self._decoded_s += len(piece) / RATE
        self._taken = len(stretch.pieces)

    def _with_unknown(self, phrases: list[list[str]]) -> list[list[str]]:
        """And the model's word for any other speech, if it has one."""
        return phrases + [[word] for word in _SPELLINGS_OF_UNKNOWN if self._knows(word)][:1]

    def _within(self, phrases: list[list[str]], pieces: list[Samples]) -> _Alternatives:
        decoder = self._new_decoder(_SCORED_ALTERNATIVES, json.dumps([*map(" ".join, phrases)], ensure_ascii=False))
        decoder.AcceptWaveform(pcm16(np.concatenate(pieces)))
        return _alternatives(decoder)

    def _new_decoder(self, alternatives: int, *grammar: str) -> Any:
        decoder = self._make(*grammar)
        decoder.SetMaxAlternatives(alternatives)
        return decoder

    def _spelt(self, text: str) -> list[str] | None:
        """In the model's words. None if it lacks one, which a grammar would silently leave out."""
        pieces, words = _pieces(text), []
        while pieces:
            longest = _LONGEST_WORD if is_han(pieces[0]) else 1
            size = next((size for size in range(longest, 0, -1) if self._knows("".join(pieces[:size]))), 0)
            if not size:
                return None
            words.append("".join(pieces[:size]))
            del pieces[:size]
        return words

    def _knows(self, word: str) -> bool:
        return bool(self._model.vosk_model_find_word(word) >= 0)


class _Transcription:
    def __init__(self, recogniser: VoskRecogniser) -> None:
        self._recogniser = recogniser
        self._pieces: list[Samples] = []
        self._stretch = _Stretch()
        self._settled: list[str] = []  # the words of the stretches before it
        self._found: _Alternatives = []  # for all the sound, unless more has come since

    def feed(self, samples: Samples) -> None:
        if self._found and self._stretch.seconds > DECODED_AGAIN_S:
            self._stretch, self._settled = _Stretch(), self._found[0][0]
        self._found = []
        self._pieces.append(samples)
        self._stretch.pieces.append(samples)
        self._recogniser.follow(self._stretch)

    def decode(self, opening: str = "", closely: bool = False) -> Transcript:
        if not self._pieces:
            return Transcript()
        self._found = self._found or [
            (self._settled + words, score) for words, score in self._recogniser.finish(self._stretch)
        ]
        best = self._found[0][1]
        behind = {as_written(words): best - score for words, score in reversed(self._found)}
        text, *rivals = sorted(behind, key=lambda one: behind[one])
        share = 1 / sum(math.exp(-gap) for gap in behind.values())
        confidence = next(level for level, least in _LEAST_SHARES.items() if share >= least)
        return Transcript(text, confidence, tuple(rivals), tuple(one for one in rivals if behind[one] < _CLOSE_RIVAL))

    def scores(self, lead: str, sentences: Sequence[str]) -> list[float] | None:
        return self._recogniser.scores(self._pieces, self._found, [f"{lead} {text}" for text in sentences])


def _alternatives(decoder: Any) -> _Alternatives:
    found = json.loads(decoder.FinalResult()).get("alternatives", [])
    return [(_without_noises(one["text"].split()), one["confidence"]) for one in found] or [([], 0.0)]


def _pieces(text: str) -> list[str]:
    """Words as Vosk writes them, or single Chinese characters."""
    pieces = []
    for piece in re.findall(r"\[unk\]|[\u3400-\u9fff]|(?:(?![\u3400-\u9fff])[\w'])+", text.lower()):
        pieces.append(_number_words(text).get(piece, piece) if piece.isdecimal() else piece)
    return pieces


def _number_words(text: str) -> dict[str, str]:
    """For the 2 of "Lamp 2"."""
    numbers = load_language(language_of(tokens(text), LANGUAGES[0])).data("numbers")["small"]
    return {str(value): word for word, value in reversed(numbers.items())}


def _without_noises(words: Sequence[str]) -> list[str]:
    marked = [UNKNOWN_WORD if word.lower() in _SPELLINGS_OF_UNKNOWN else word for word in words]
    return [word for word in marked if word == UNKNOWN_WORD or not _NOISE.fullmatch(word)]


def as_written(words: Sequence[str]) -> str:
    """The mark of an unknown word stays: without it, "turn off the [unk] light" would mean any light."""
    said = _without_noises(words)
    return "" if set(said) == {UNKNOWN_WORD} else _GAP_IN_CHINESE.sub("", " ".join(said))
