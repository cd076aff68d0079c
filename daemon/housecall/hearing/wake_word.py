"""The wake word: spotted in the sound by a small model, or looked for in the transcript."""

import re
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pymicro_wakeword import MicroWakeWord, MicroWakeWordFeatures, Model

from housecall.errors import HousecallError
from housecall.hearing.sounds_like import after_phrase, after_remains
from housecall.languages.language import load_language
from housecall.settings.audio import WakeSettings
from housecall.sound.samples import Samples, pcm16

_SETTLING_FRAMES = 10  # a model stays sure for a while after the word
_TRIAL = "import sys, pymicro_wakeword as w; w.MicroWakeWord.from_config(sys.argv[1])"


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
    word = wake.word or load_language(language).data("voice")["wake_word"]
    name = re.sub("^ok_", "okay_", "_".join(re.findall(r"[^\W_]+", word.casefold())))
    if wake.model:
        model = _from_file(wake.model.with_suffix(".json"))
    elif name in {builtin.value for builtin in Model}:
        model = MicroWakeWord.from_builtin(Model(name))
    else:
        return WakeWord(None if name == "none" else word)
    return WakeWord(str(model.wake_word).strip() or model.id, Spotter(model, wake.threshold))


def _from_file(description: Path) -> MicroWakeWord:
    # TensorFlow Lite crashes on a damaged model, so another process tries it first.
    trial = subprocess.run([sys.executable, "-P", "-c", _TRIAL, description], capture_output=True, text=True)
    if trial.returncode:
        cause = "its .tflite file is missing or damaged" if trial.returncode < 0 else trial.stderr.splitlines()[-1]
        raise HousecallError(
            f"The wake model {description} cannot be used ({cause}). Under [wake], `model` must name "
            "a microWakeWord JSON file that has its .tflite file beside it."
        )
    return MicroWakeWord.from_config(description)
