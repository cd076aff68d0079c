import sys

import pytest

from housecall.sound import portaudio

FAILS_AT_IMPORT = "raise type('PortAudioError', (Exception,), {})('PulseAudio_Initialize: no server')"
FAILS_LATER = """
class PortAudioError(Exception): ...
def _exit_handler(): ...
def query_devices(): raise PortAudioError('PortAudio not initialized')
"""


@pytest.mark.parametrize("library", [FAILS_AT_IMPORT, FAILS_LATER], ids=["at import", "later"])
def test_a_sound_system_that_does_not_start_is_a_fault_to_wait_out(tmp_path, monkeypatch, library):
    (tmp_path / "sounddevice.py").write_text(library)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setitem(sys.modules, "sounddevice", None)  # so that whatever was there comes back
    del sys.modules["sounddevice"]
    monkeypatch.setattr(portaudio, "_sounddevice", portaudio._sounddevice.__wrapped__)
    with pytest.raises(portaudio.SoundFault, match="sound system did not start"):
        portaudio.find_device(None, "input")


def test_a_sound_server_is_used_while_it_runs_though_alsas_default_goes_round_it(sound, tmp_path, monkeypatch):
    (conf := tmp_path / "alsa.conf").write_text("pcm.default { type null }\npcm.pulse { type pulse }\n")
    monkeypatch.setenv("ALSA_CONFIG_PATH", str(conf))

    def chosen(name=None):
        portaudio._rescan()
        return {portaudio.find_device(name, direction)["name"] for direction in ("input", "output")}

    assert (chosen(), chosen("default")) == ({"pulse"}, {"default"})
    sound.stop()
    assert chosen() == {"default"}
