"""The native voice libraries on an emulated processor with no AVX, as Celerons and Proxmox's default are."""

import platform
import subprocess
import sys

import numpy as np
import pytest

from tests.support.speech import spoken

X86_64_V2 = "qemu64,+popcnt,+sse4.1,+sse4.2,+ssse3"
# The recognisers are only loaded: to decode would take them minutes here.
SCRIPT = """
import sys
import ctranslate2, numpy, soundfile, vosk
from housecall.hearing.voice_detector import VoiceDetector
from housecall.hearing.wake_word import load_wake_word
from housecall.settings.audio import WakeSettings
from housecall.sound.echo import BLOCK, Echo
from housecall.sound.samples import FRAME, RATE, resample

sound = numpy.load(sys.argv[1])
frames = sound[: len(sound) // FRAME * FRAME].reshape(-1, FRAME)
spotter, detector, echo = load_wake_word(WakeSettings(), "en").spotter, VoiceDetector(), Echo()
assert any([spotter.hears_it(frame) for frame in frames])
assert any(map(detector.is_voiced, frames))
echo.expect(resample(sound, RATE, 22050), 22050)
assert numpy.concatenate([echo.removed_from(sound[n * BLOCK :][:BLOCK]) for n in range(50)]).size
assert "int8" in ctranslate2.get_supported_compute_types("cpu")
"""


@pytest.mark.skipif((sys.platform, platform.machine()) != ("linux", "x86_64"), reason="it emulates this very Python")
def test_the_wake_word_is_heard_without_avx(tmp_path):
    np.save(file := tmp_path / "sound.npy", spoken(1, "Hey Jarvis.", 0.5))
    command = ["qemu-x86_64", "-cpu", X86_64_V2, sys.executable, "-c", SCRIPT, file]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
