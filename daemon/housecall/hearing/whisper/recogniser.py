"""Whisper on CTranslate2, with a prompt of the home's names."""

import os
import re
import struct
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import ctranslate2
import numpy as np

from housecall.errors import HousecallError
from housecall.hearing.whisper.scorer import SentenceScorer
from housecall.hearing.whisper.tokens import Tokens
from housecall.hearing.whisper.transcription import Guess, Sound, WhisperTranscription
from housecall.hearing.whisper.weights import Weights
from housecall.hearing.whisper.windows import WORD_OR_TWO_S, Windows
from housecall.languages.language import load_language
from housecall.languages.text import simplified, singular
from housecall.languages.text import tokens as words_of
from housecall.sound.samples import RATE, Samples

_PROMPT_TOKENS = 80
_BEAMS = 3
_MOST_TOKENS = 220
_PADDING_TOKENS = 4
_TOKENS_PER_S = 12  # more than anyone says, in either language
_CLOSE_RIVAL = 2.0  # in log probability of the whole sentence
# Whisper's sense of English favours short and common sentences: in noise, "the lights" beats "basement light".
_FOR_EACH_BYTE = 0.4
_FOR_A_PLURAL = 1.3  # of a word in the prompt, which draws it to the singular
_LEAST_WAKE_CHANCE = 0.05
_OPENING_S = 1.1  # about, with the sound before it
_ODDS_OF_THE_USUAL = 2
_ENDINGS = ".?!。？！"
_REPEATS = re.compile(r"(.{8,}?)\1{2,}")
_NOT_SPEECH = re.compile(r"\[.*?\]|\(.*?\)|（.*?）|♪")


@dataclass(frozen=True, slots=True)
class _Style:
    start: list[str]
    comma: str
    stop: str


class WhisperRecogniser:
    def __init__(self, folder: Path, *languages: str) -> None:
        """The usual language comes first."""
        self.name = f"Whisper ({folder.name})"
        try:
            self._tokens = Tokens(folder)
            threads = 0 if "OMP_NUM_THREADS" in os.environ else min(4, os.cpu_count() or 1)  # 0 takes that variable
            self._model = ctranslate2.models.Whisper(str(folder), compute_type="int8", intra_threads=threads)
            self._scorer = SentenceScorer(Weights(folder / "model.bin"), self._tokens.spellings)
        except MemoryError as error:
            raise HousecallError(f"{self.name} is too large for this machine's memory, or is damaged.") from error
        except (OSError, RuntimeError, ValueError, struct.error) as error:
            raise HousecallError(
                f"The Whisper model in {folder} is damaged ({error}). Delete it, and run `housecall setup`."
            ) from error
        if languages != ("en",) and not self._model.is_multilingual:
            raise HousecallError(f"{self.name} knows only English. Choose a model without `.en` under [speech].")
        self.windows = Windows(self._model)
        self._languages = languages
        self._styles = {code: _style_of(code, self._model.is_multilingual) for code in languages}
        endings = [tokens[0] for mark in _ENDINGS if len(tokens := self._tokens.encode(mark)) == 1]
        self._endings = self._tokens.numbers(["<|endoftext|>", *endings])

    def begin(self, vocabulary: Sequence[str]) -> WhisperTranscription:
        return WhisperTranscription(self, vocabulary)

    def begins_with(self, samples: Samples, phrase: str) -> bool:
        sound = Sound(samples, self.windows.fitted(samples), [phrase], self._languages[0])
        start = self._tokens.numbers(self._prompt(sound)[:-1])
        said = self._tokens.numbers(self._tokens.encode(f" {phrase}"))
        (result,) = self._model.align(sound.encoded, start, [said], len(samples) * 100 // RATE)
        return bool(np.prod(result.text_token_probs) >= _LEAST_WAKE_CHANCE)

    def language_of(self, samples: Samples, opening: str) -> str:
        """The wake word is left out, since it is the same in either."""
        usual, *others = self._languages
        if not others or len(words := samples[int(_OPENING_S * RATE) * bool(opening) :]) < RATE // 4:
            return usual
        (found,) = self._model.detect_language(self.windows.fitted(words))
        chances = {token.strip("<|>"): chance for token, chance in found}
        return max(self._languages, key=lambda code: chances[code] * (_ODDS_OF_THE_USUAL if code == usual else 1))

    def guess(self, sound: Sound, opening: str) -> Guess:
        prompt = self._prompt(sound)
        most_tokens = min(_MOST_TOKENS, 8 + int(_TOKENS_PER_S * len(sound.samples) / RATE))
        (result,) = self._model.generate(
            sound.encoded,
            [prompt + self._written(opening)],
            beam_size=_BEAMS,
            num_hypotheses=_BEAMS,
            max_length=most_tokens + max(most_tokens, len(prompt)),  # at most half may be new
            return_scores=True,
        )
        text, *rivals = map(self._text, result.sequences)
        best, *others = (score * len(tokens) for score, tokens in zip(result.scores, result.sequences, strict=True))
        close = [rival for rival, score in zip(rivals, others, strict=True) if best - score < _CLOSE_RIVAL]
        ran_away = len(result.sequences[0]) >= most_tokens or bool(_REPEATS.search(text + " "))
        padded_score = best / max(1, len(result.sequences[0]) - len(self._written(opening)) + _PADDING_TOKENS)
        return Guess(sound, text, result.scores[0], tuple(rivals), tuple(close), ran_away, padded_score)

    def scores(self, sound: Sound, lead: str, sentences: Sequence[str]) -> list[float]:
        prompt = [*self._prompt(sound), *self._written(lead.strip())]
        is_a_start = lead.strip()[-1:] in _ENDINGS
        texts = [_in_its_case(text.rstrip(f"{_ENDINGS},， "), is_a_start) for text in sentences]
        said = [self._tokens.numbers(self._written(text)[:_MOST_TOKENS]) for text in texts]
        scores = self._scorer.scores(np.array(sound.encoded)[0], self._tokens.numbers(prompt), said, self._endings)
        prompted = {word for name in sound.vocabulary[:_PROMPT_TOKENS] for word in words_of(name)}
        return [score + _allowance(text, prompted) for score, text in zip(scores, texts, strict=True)]

    def _prompt(self, sound: Sound) -> list[str]:
        """The model copies the prompt's style: a list with commas suits a word or two, but breaks up a sentence."""
        style = self._styles[sound.language]
        if not sound.vocabulary:
            return style.start
        first, *others = sound.vocabulary
        tokens, as_list = self._tokens.encode(f" {first}")[:_PROMPT_TOKENS], len(sound.samples) / RATE < WORD_OR_TWO_S
        for place, name in enumerate(others):
            comma = style.comma if as_list or place == 0 else ""
            more = self._tokens.encode(f"{comma} {name if name.isupper() else name.lower()}")
            if len(tokens) + len(more) > _PROMPT_TOKENS:
                break
            tokens += more
        return ["<|startofprev|>", *tokens, *self._tokens.encode(style.stop), *style.start]

    def _written(self, text: str) -> list[str]:
        return self._tokens.encode(f" {text}" if text and text[0].isascii() else text)

    def _text(self, tokens: list[str]) -> str:
        return simplified(" ".join(_NOT_SPEECH.sub("", self._tokens.decode(tokens)).split()))


def _style_of(language: str, is_multilingual: bool) -> _Style:
    task = [f"<|{language}|>", "<|transcribe|>"] if is_multilingual else []
    marks = load_language(language).data("voice")
    return _Style(["<|startoftranscript|>", *task, "<|notimestamps|>"], marks["comma"], marks["stop_mark"])


def _allowance(text: str, prompted: set[str]) -> float:
    words = words_of(text)
    has_a_plural = any(word not in prompted and singular(word) in prompted for word in words)
    return _FOR_EACH_BYTE * len("".join(words).encode()) + _FOR_A_PLURAL * has_a_plural


def _in_its_case(text: str, is_a_start: bool) -> str:
    is_a_name = text.partition(" ")[0].partition("'")[0].isupper()  # "I", "TV"
    return text if is_a_name else (str.upper if is_a_start else str.lower)(text[:1]) + text[1:]
