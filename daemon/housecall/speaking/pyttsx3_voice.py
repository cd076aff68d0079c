"""The system's voice through pyttsx3, in a process of its own.

pyttsx3 prints to stdout, allows one engine on one thread for the life of a process, and can crash or hang.
None of that reaches the daemon from there, and a process can be replaced.
"""

import io
import json
import logging
import subprocess
import sys
import threading
from contextlib import suppress

import numpy as np
import soundfile

from housecall.errors import HousecallError
from housecall.languages.language import load_language
from housecall.sound.samples import RATE, Samples
from housecall.speaking.respelling import Respelling

log = logging.getLogger(__name__)

PATIENCE_S = 20.0


class Pyttsx3Voice:
    name = "pyttsx3"

    def __init__(self, voice: str | None, language: str, speed: float) -> None:
        preferred = load_language(language).data("voice")["espeak"]
        self._options = {"voice": voice, "language": language, "preferred": preferred, "speed": speed}
        self._respelling = Respelling(language)
        self._start()

    def synthesize(self, text: str) -> tuple[Samples, int]:
        if not text.strip():  # which pyttsx3 refuses
            return np.zeros(0, np.float32), RATE
        if self.process.poll() is not None:
            self.close()
            self._start()
        sound = self._exchange(self._respelling.of(text))
        samples, rate = soundfile.read(io.BytesIO(sound), dtype="float32", always_2d=True)
        return samples.mean(axis=1), rate

    def close(self) -> None:
        self.process.kill()
        self.process.wait()
        for pipe in (self.process.stdin, self.process.stdout):
            with suppress(OSError):
                assert pipe
                pipe.close()

    def _start(self) -> None:
        command = [sys.executable, "-P", "-m", "housecall.speaking.pyttsx3_process"]
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
        self._exchange(self._options)

    def _exchange(self, request: object) -> bytes:
        assert self.process.stdin and self.process.stdout
        deadline = threading.Timer(PATIENCE_S, self.process.kill)
        deadline.daemon = True
        deadline.start()
        try:
            self.process.stdin.write(json.dumps(request).encode() + b"\n")
            self.process.stdin.flush()
            header = json.loads(self.process.stdout.readline())
            sound = self.process.stdout.read(header["bytes"])
        except (OSError, ValueError):
            header, sound = {"error": "it crashed or hung"}, b""
        finally:
            deadline.cancel()
        if "error" in header:
            self.close()
            raise HousecallError(f"pyttsx3 cannot speak: {header['error']}. On Linux it needs the package espeak-ng.")
        if "warning" in header:
            log.warning("%s", header["warning"])
        return sound
