import asyncio
import signal
import time
from contextlib import asynccontextmanager, suppress
from functools import partial

import numpy as np
import pytest

from housecall.hearing import frame_buffer
from housecall.hearing import microphone as module
from housecall.hearing.frame_buffer import Overrun, SoundLost
from housecall.hearing.microphone import Microphone
from housecall.sound.portaudio import SoundFault
from housecall.sound.samples import FRAME
from tests.support.processes import eventually
from tests.support.pulse import pitch_and_length, tone


@asynccontextmanager
async def kept_open(name=None):
    microphone = Microphone(name)
    keeping = asyncio.create_task(microphone.keep_open())
    try:
        yield microphone
    finally:
        keeping.cancel()
        microphone.close()


async def hears_a_note(microphone, sound, sink="mic"):
    await microphone.has_opened.wait()
    await asyncio.to_thread(sound.play, tone(440, 0.5), sink)
    frames = []
    while not (np.any(frames) and not np.any(frames[-8:])):
        with suppress(SoundLost):
            frames.append(await microphone.frame())
    assert {len(frame) for frame in frames} == {FRAME}
    return pitch_and_length(np.concatenate(frames)) == pytest.approx((440, 0.5), rel=0.2)


async def test_a_microphone_is_chosen_by_words_of_its_name(sound):
    async with kept_open("usb MICROPHONE") as microphone:
        assert await hears_a_note(microphone, sound, "other")


async def test_one_that_takes_only_48_khz_stereo_is_converted(sound, speakerphone):
    async with kept_open() as microphone:
        assert await hears_a_note(microphone, sound)


async def test_an_unknown_name_lists_the_microphones_and_is_no_ill_health(sound):
    microphone = Microphone("Garden")
    with pytest.raises(SoundFault, match=r'No microphone has "Garden".*"Desk_USB_Microphone"'):
        await microphone.open()
    assert microphone.is_healthy()


async def test_a_microphone_that_comes_late_is_taken_up(sound, caplog, monkeypatch):
    monkeypatch.setattr(module, "RETRY_S", 0.05)
    sound.stop()
    async with kept_open() as microphone:
        await eventually(lambda: "No microphone was found" in caplog.text)
        await asyncio.to_thread(sound.start)
        assert await hears_a_note(microphone, sound)
    assert caplog.text.count("No microphone was found") == 1


@pytest.mark.parametrize("fault", [signal.SIGKILL, signal.SIGSTOP], ids=["vanishes", "stalls"])
async def test_row_17_silence_from_the_device_is_logged_reported_and_mended(sound, caplog, monkeypatch, fault):
    monkeypatch.setattr(module, "STALL_S", 1)
    monkeypatch.setattr(module, "RETRY_S", 0.05)
    async with kept_open() as microphone:
        await microphone.has_opened.wait()
        sound.process.send_signal(fault)
        with pytest.raises(SoundLost):
            await microphone.frame()  # from the opening
        with pytest.raises(SoundLost):
            while True:
                await microphone.frame()
        assert "stopped sending sound" in caplog.text
        assert not microphone.is_healthy()

        if fault == signal.SIGSTOP:
            sound.process.send_signal(signal.SIGCONT)
        else:
            sound.stop()
            await asyncio.to_thread(sound.start)
        await eventually(microphone.is_healthy)
        assert await hears_a_note(microphone, sound)


async def test_row_18_the_buffer_is_bounded_and_says_when_it_lost_sound(sound, caplog, monkeypatch):
    monkeypatch.setattr(frame_buffer, "BUFFER_S", 0.5)
    microphone = Microphone(None)
    await microphone.open()
    await eventually(lambda: caplog.text.count("behind the microphone") >= 2)
    assert microphone.is_healthy()
    microphone.close()
    with pytest.raises(SoundLost):
        await microphone.frame()
    kept = 0
    while microphone.is_behind:
        kept += len(await microphone.frame())
    assert kept <= 16000


async def test_sound_that_a_busy_machine_dropped_is_known_to_be_lost(sound, monkeypatch, caplog):
    """PulseAudio keeps what is not fetched in time, so the flag that a sound card would raise is forced."""
    stalls, open_stream = [], module.open_stream

    def overflowing(callback, block, length, times, status):
        if stalls:
            time.sleep(stalls.pop())
            status.input_overflow = True
        callback(block, length, times, status)

    monkeypatch.setattr(module, "open_stream", lambda *args: open_stream(*args[:-1], partial(overflowing, args[-1])))
    async with kept_open() as microphone:
        assert await hears_a_note(microphone, sound)
        stalls.append(0.5)
        await eventually(lambda: "too busy to capture" in caplog.text)
        with pytest.raises(Overrun):
            await microphone.frame()
        assert await hears_a_note(microphone, sound)
