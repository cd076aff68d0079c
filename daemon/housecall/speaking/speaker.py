"""Playing sound on the chosen output, in a rate and channel count that it takes."""

import logging
import threading
import time

import numpy as np

from housecall.sound.echo import Echo
from housecall.sound.portaudio import close_stream, open_stream
from housecall.sound.samples import Samples, resample
from housecall.worker import Worker

log = logging.getLogger(__name__)

GRACE_S = 5.0
_STEP_S = 0.05


class Speaker:
    """It is opened for each sound, so that it may come and go, and other programs may use it meanwhile."""

    def __init__(self, name: str | None, echo: Echo | None = None) -> None:
        self._name, self._echo = name, echo
        self._worker = Worker("speaker")
        self.fault: str | None = None

    async def play(self, samples: Samples, rate: int) -> bool:
        """Returns when the sound has ended, and stops it if cancelled. False, and a log line, if it was not played."""
        stop = threading.Event()
        try:
            await self._worker.run(lambda: self._play(samples, rate, stop), len(samples) / rate + GRACE_S)
        except Exception as error:
            if str(error) != self.fault:
                log.warning("The speaker cannot be used, so replies are not spoken: %s", error)
            self.fault = str(error)
        else:
            self.fault = None
        finally:
            stop.set()
        return self.fault is None

    def close(self) -> None:
        self._worker.close()

    def _play(self, samples: Samples, rate: int, stop: threading.Event) -> None:
        stream = open_stream(self._name, "output", rate)
        try:
            ends = time.monotonic() + len(samples) / rate
            converted = resample(samples, rate, int(stream.samplerate))
            # Closing discards what is still in the device's buffer, so silence pushes the sound through it.
            padded = np.pad(converted, (0, int((stream.latency + _STEP_S) * stream.samplerate)))
            frames = np.repeat(padded[:, None], stream.channels, axis=1)
            step = int(_STEP_S * stream.samplerate)
            if self._echo:
                self._echo.expect(samples, rate)
            for start in range(0, len(frames), step):
                if stop.is_set():
                    return
                stream.write(frames[start : start + step])
            stop.wait(ends + stream.latency - time.monotonic())
        finally:
            close_stream(stream)
            if self._echo:
                self._echo.cut_short()
