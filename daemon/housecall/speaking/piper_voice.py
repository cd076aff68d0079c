"""Piper's neural voices."""

import os
from pathlib import Path

import numpy as np

from housecall.errors import HousecallError
from housecall.sound.samples import Samples
from housecall.speaking.respelling import Respelling


class PiperVoice:
    def __init__(self, file: Path, speed: float, language: str) -> None:
        self.name = f"Piper ({file.stem})"
        if not file.is_file():
            raise HousecallError(f"The Piper voice {file} is not there. Run `housecall setup` to fetch it.")
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # or onnxruntime reports to its maker, from the moment it loads
        try:
            import piper
        except ImportError as error:
            raise HousecallError("Piper is not installed. Install Housecall's extra `piper`.") from error
        try:
            self._piper = piper.PiperVoice.load(file)
        except Exception as error:  # onnxruntime's errors share no narrower base
            raise HousecallError(f"The Piper voice {file} is damaged ({error}). Fetch it again.") from error
        self._style = piper.SynthesisConfig(length_scale=self._piper.config.length_scale / speed, volume=0.8)
        self._respelling = Respelling(language)

    def synthesize(self, text: str) -> tuple[Samples, int]:
        parts = [chunk.audio_float_array for chunk in self._piper.synthesize(self._respelling.of(text), self._style)]
        return np.concatenate([np.zeros(0, np.float32), *parts], dtype=np.float32), self._piper.config.sample_rate

    def close(self) -> None:
        """It holds nothing but memory."""
