import asyncio

import numpy as np
import pytest

from housecall.frontends.voice.replies import Reply, ReplyPlayer
from housecall.hearing.frame_buffer import FrameBuffer
from housecall.settings.audio import VoiceSettings
from housecall.speaking.pyttsx3_voice import Pyttsx3Voice
from housecall.speaking.speaker import Speaker
from housecall.speaking.tts import TextToSpeech
from housecall.stations.link import SoundCard
from housecall.stations.own_voice import OwnVoice
from tests.support.processes import eventually
from tests.support.pulse import pitch_and_length, tone

NOTE = tone(440, 0.5, 22050), 22050


async def played(sound, name=None, sink=None):
    with sound.recording(sink) as so_far:
        assert await Speaker(name).play(*NOTE)
        await eventually(lambda: pitch_and_length(so_far())[1] > 0.49)  # its end is not cut off
        return pitch_and_length(so_far())


async def test_a_speaker_is_chosen_by_words_of_its_name(sound):
    assert await played(sound, "shelf usb", "other") == pytest.approx((440, 0.5), rel=0.05)


async def test_sound_is_converted_for_a_speaker_that_takes_only_48_khz_stereo(sound, speakerphone):
    assert await played(sound) == pytest.approx((440, 0.5), rel=0.05)


async def test_a_missing_speaker_costs_one_log_line(sound, caplog):
    speaker = Speaker("Garden")
    assert [await speaker.play(*NOTE) for _ in range(3)] == [False] * 3
    (line,) = caplog.messages
    assert 'No speaker has "Garden" in its name' in line
    assert "Shelf_USB_Speaker" in line


async def test_a_speaker_that_vanishes_in_mid_sound_works_when_it_is_back(sound, caplog):
    speaker = Speaker(None)
    with sound.recording() as so_far:
        playing = asyncio.create_task(speaker.play(tone(440, 20), 16000))
        await eventually(lambda: so_far().any())
    sound.process.kill()
    assert not await playing
    assert "The speaker cannot be used" in caplog.text
    sound.stop()
    sound.start()
    assert await speaker.play(*NOTE)


async def test_cancelling_stops_the_sound(sound):
    speaker = Speaker(None)
    with sound.recording() as so_far:
        playing = asyncio.create_task(speaker.play(tone(440, 60), 16000))
        await eventually(lambda: so_far().any())
        playing.cancel()
        await eventually(lambda: not so_far()[-8000:].any(), timeout=30)


async def on_the_speaker(sounds):
    return await SoundCard(Speaker(None)).play(sounds, Reply())


async def test_half_the_volume_is_a_quarter_of_the_amplitude(sound):
    replies = ReplyPlayer(FrameBuffer(), SoundCard(Speaker(None)), None, OwnVoice(), interruptible=True)
    replies.volume = 50
    with sound.recording() as so_far:
        await replies.chime(NOTE)
        await eventually(lambda: so_far().any())
        assert np.abs(so_far()).max() == pytest.approx(0.3 / 4, rel=0.1)


async def test_a_soft_cue_fills_the_wait_for_the_first_sentence(sound):
    tts = TextToSpeech(VoiceSettings(), "en")

    async def sentences():
        await eventually(lambda: so_far().any() and not so_far()[-4000:].any())
        cues.append(so_far())
        yield "One."

    cues = []
    with sound.recording() as so_far:
        await tts.speak(sentences(), on_the_speaker)
    tts.close()
    assert pitch_and_length(cues[0]) == pytest.approx((587, 0), abs=5)


async def test_the_first_sentence_is_heard_before_the_second_is_written(sound):
    tts = TextToSpeech(VoiceSettings(), "en")

    async def sentences():
        yield "One."
        await eventually(lambda: so_far().any() and not so_far()[-8000:].any())
        pause.append(len(so_far()))
        yield "Two."

    pause = []
    with sound.recording() as so_far:
        assert await tts.speak(sentences(), on_the_speaker)
        await eventually(lambda: np.abs(so_far()[pause[0] :]).max(initial=0) > 0.1)
    tts.close()


@pytest.mark.parametrize(("languages", "spoken_in"), [(["en", "zh"], ["en", "zh", "en"]), (["en"], ["en"] * 3)])
async def test_the_voice_follows_the_language_of_each_sentence(monkeypatch, languages, spoken_in):
    used, synthesize = [], Pyttsx3Voice.synthesize
    monkeypatch.setattr(
        Pyttsx3Voice, "synthesize", lambda voice, text: used.append(voice._options) or synthesize(voice, text)
    )
    tts = TextToSpeech(VoiceSettings(name="en-gb"), *languages)
    sounds = [await tts._sound_of(text) for text in ("Done.", "Living Room Ceiling Light 已打开。", "42")]
    tts.close()
    assert all(sounds)
    assert [(one["language"], one["voice"]) for one in used] == [
        (code, "en-gb" if code == "en" else None) for code in spoken_in
    ]
