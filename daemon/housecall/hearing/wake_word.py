"""The wake word: spotted in the sound by a small model, or looked for in the transcript."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pymicro_wakeword import MicroWakeWord, MicroWakeWordFeatures, Model

from housecall.errors import HousecallError
from housecall.hearing.sounds_like import after_phrase, after_remains
from housecall.settings.audio import WakeSettings
from housecall.sound.samples import Samples, pcm16

_DEFAULT = {"en": "Hey Jarvis", "zh": "你好管家"}
_SETTLING_FRAMES = 10  # a model stays sure for a while after the word


class Spotter:
    def __init__(self, model: MicroWakeWord, threshold: float | None) -> None:
        self._model = model
        self._model.probability_cutoff = threshold or model.probability_cutoff
        self._features = MicroWakeWordFeatures()
        self._frames_since_sure = _SETTLING_FRAMES

    def hears_it(self, frame: Samples) -> bool:
        """True once for each saying. It must be given every frame."""
        verdicts = [self._model.process_streaming(step) for step in self._features.process_streaming(pcm16(frame))]
        is_new = self._frames_since_sure >= _SETTLING_FRAMES
        self._frames_since_sure = 0 if any(verdicts) else self._frames_since_sure + 1
        return is_new and any(verdicts)


@dataclass(frozen=True)
class WakeWord:
    phrase: str | None  # None: everything that is said is meant for the daemon
    spotter: Spotter | None = None

    def ahead_of(self, vocabulary: Sequence[str]) -> list[str]:
        return [self.phrase, *vocabulary] if self.phrase else list(vocabulary)

    def removed_from(self, text: str, *, spotted: bool) -> str:
        if not self.phrase:
            return text
        rest = after_remains(text, self.phrase) if spotted else after_phrase(text, self.phrase, anywhere=False)
        return text if rest is None else rest


def load_wake_word(wake: WakeSettings, language: str) -> WakeWord:
    word = wake.word or _DEFAULT[language]
    name = re.sub("^ok_", "okay_", "_".join(re.findall(r"[^\W_]+", word.casefold())))
    if wake.model:
        model = _from_file(wake.model)
    elif name in {builtin.value for builtin in Model}:
        model = MicroWakeWord.from_builtin(Model(name))
    else:
        return WakeWord(None if name == "none" else word)
    return WakeWord(model.wake_word, Spotter(model, wake.threshold))


def _from_file(file: Path) -> MicroWakeWord:
    description = file.with_suffix(".json")
    try:
        described = json.loads(description.read_bytes())
        with (description.parent / described["model"]).open("rb") as weights:
            if weights.read(8)[4:] != b"TFL3":  # TensorFlow Lite would crash on it
                raise ValueError(f"{described['model']} is not a .tflite model")
        if not described["wake_word"].strip():
            raise ValueError("its wake_word is empty")
        return MicroWakeWord.from_config(description)
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise HousecallError(
            f"The wake model {description} cannot be used ({error}). Under [wake], `model` must name "
            "a microWakeWord JSON file with its .tflite file beside it."
        ) from error
