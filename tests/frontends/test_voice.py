"""The voice frontend on real sound, with the speaker looped into the microphone and the replies scripted."""

import asyncio
import sys
import threading
import time
from contextlib import asynccontextmanager

import pytest
from rapidfuzz import fuzz

from housecall.conversation.activity import Activity
from housecall.conversation.turn import Turn
from housecall.frontends import voice_parts
from housecall.frontends.voice import VoiceFrontend
from housecall.hearing import listener, utterance
from housecall.hearing.whisper import WhisperRecogniser
from housecall.languages.language import load_language
from housecall.settings.root import Settings
from housecall.speaking.piper_voice import PiperVoice
from tests.support.pulse import eventually
from tests.support.speech import piper_model, plain, spoken, whisper_model

WAKE = "Hey Jarvis."
ONE_TURN = ["listening", "thinking", "speaking", "idle"]


class ScriptedAssistant:
    language = load_language("en")

    def __init__(self, *replies):
        self.activity, self.states, self.requests = Activity(), [], []
        self.activity.watchers.append(self.states.append)
        self._replies = list(replies)

    def check_heard(self, *sentences):
        """These turns and no others. Live sound is never cut at quite the same sample, so a word may differ."""
        heard = [plain(request.text) for request in self.requests]
        assert len(heard) == len(sentences), heard
        assert all(fuzz.ratio(*pair) > 70 for pair in zip(heard, sentences, strict=True)), heard

    def vocabulary(self):
        return ["fan", "door"]

    def is_complete(self, text):
        return True

    async def answer(self, request, on_sentence):
        with self.activity.doing("thinking"):
            self.requests.append(request)
            on_sentence(reply := self._replies.pop(0) if self._replies else "Done.")
            return Turn(request, reply, expects_answer=reply.endswith("?"))

    async def is_idle_after(self, turns):
        await eventually(lambda: len(self.requests) >= turns and self.activity.now == "idle")


@asynccontextmanager
async def running(assistant, can_listen=True, **sections):
    speech = {"engine": "whisper", "folder": whisper_model()}
    voice = VoiceFrontend(Settings(**{"speech": speech} | sections), assistant)
    voice.deaf_because = await voice.start()
    assert (voice.deaf_because is None) == can_listen
    task = asyncio.create_task(voice.run())
    try:
        yield voice
    finally:
        task.cancel()
        with pytest.raises(asyncio.CancelledError):
            await task


async def say(sound, *parts):
    await asyncio.to_thread(lambda: sound.play(spoken(0.2, *parts)))


def lifelike():
    """A voice that the wake model and the recogniser would both follow."""
    return {"engine": "piper", "file": piper_model()}


async def test_row_11_a_slow_voice_asking_a_question_is_not_its_own_answer(echoing_sound, monkeypatch):
    assistant, synthesize = ScriptedAssistant("Shall I turn off the fan?"), PiperVoice.synthesize
    async with running(assistant, voice=lifelike()):
        monkeypatch.setattr(PiperVoice, "synthesize", lambda *args: time.sleep(3) or synthesize(*args))
        monkeypatch.setattr(listener.Listener, "_is_echo", lambda *_: False)  # deafness alone must do
        await say(echoing_sound, WAKE, 0.2, "It is cold.")
        await assistant.is_idle_after(1)
    assistant.check_heard("it is cold")
    assert assistant.states == ["listening", "thinking", "speaking", "listening", "idle"]


async def test_row_12_its_own_name_does_not_wake_it_and_idle_means_ready(echoing_sound):
    assistant = ScriptedAssistant("Just say: Hey Jarvis.")
    async with running(assistant, voice=lifelike()) as voice:
        await say(echoing_sound, WAKE, 0.2, "What is your name?")
        await assistant.is_idle_after(1)
        await voice.say("Hey Jarvis.")
        await say(echoing_sound, WAKE, 0.2, "Open the door.")
        await assistant.is_idle_after(2)
    assistant.check_heard("what is your name", "open the door")
    assert assistant.states == [*ONE_TURN, "speaking", "idle", *ONE_TURN]


async def test_row_13_chime_then_command_then_an_answer_without_the_wake_word(echoing_sound):
    assistant = ScriptedAssistant("Which one?")
    async with running(assistant):
        with echoing_sound.recording() as so_far:
            await say(echoing_sound, WAKE)
            await eventually(lambda: not so_far()[-3200:].any())
            quiet_at = len(so_far())
            await eventually(lambda: so_far()[quiet_at:].any())  # the chime
        await say(echoing_sound, 0.7, "Turn the fan on.")
        await eventually(lambda: assistant.states[-2:] == ["speaking", "listening"])
        await say(echoing_sound, "The kitchen.")
        await assistant.is_idle_after(2)
    assistant.check_heard("turn the fan on", "the kitchen")
    assert assistant.states == [*ONE_TURN[:-1], *ONE_TURN]
    assert {request.conversation for request in assistant.requests} == {"spoken"}


async def test_row_18_a_stalled_decoder_loses_no_sound_and_a_hung_one_is_left_behind(sound, monkeypatch, caplog):
    assistant, transcribe, release = ScriptedAssistant(), WhisperRecogniser.transcribe, threading.Event()
    stalls = []

    def stalling(*args):
        if stalls:
            release.wait(stalls.pop())
        return "" if release.is_set() else transcribe(*args)

    monkeypatch.setattr(WhisperRecogniser, "transcribe", stalling)
    async with running(assistant) as voice:
        with monkeypatch.context() as patch:
            patch.setattr(utterance, "DECODING_S", 0.5)
            stalls.append(None)
            await say(sound, WAKE, "Open the door.")
            await eventually(lambda: assistant.states[-1:] == ["idle"])
        assert "Speech recognition failed: no answer" in caplog.text

        stalls.append(2)
        await say(sound, WAKE, "Turn off the lights,", 0.4, "and open the door.")
        await assistant.is_idle_after(1)
        assert voice.is_healthy()
        release.set()
    assistant.check_heard("turn off the lights and open the door")


async def test_a_model_that_comes_late_is_taken_up_and_a_missing_speaker_stops_nothing(
    sound, tmp_path, monkeypatch, caplog
):
    monkeypatch.setattr(voice_parts, "RETRY_S", 0.1)
    assistant, speech = ScriptedAssistant(), {"engine": "whisper", "folder": tmp_path / "model"}
    async with running(assistant, can_listen=False, speech=speech, voice={"output": "Garden"}) as voice:
        assert "holds no Whisper model" in voice.deaf_because
        caplog.set_level("INFO")
        (tmp_path / "model").symlink_to(whisper_model())
        await eventually(lambda: 'Listening for "Hey Jarvis"' in caplog.text)
        for turns in (1, 2):
            await say(sound, WAKE, "Open the door.")
            await assistant.is_idle_after(turns)
    assert caplog.text.count("The speaker cannot be used") == caplog.text.count("holds no Whisper model") == 1


async def test_with_no_microphone_it_says_so_and_stays_healthy(sound):
    sound.stop()
    async with running(ScriptedAssistant(), can_listen=False) as voice:
        await asyncio.sleep(0)
        assert "No microphone was found" in voice.deaf_because
        assert voice.is_healthy()


async def test_without_the_extra_it_says_what_to_install(monkeypatch):
    monkeypatch.delitem(sys.modules, "housecall.frontends.voice_parts")
    monkeypatch.delitem(sys.modules, "housecall.hearing.ear")
    monkeypatch.setitem(sys.modules, "numpy", None)
    async with running(ScriptedAssistant(), can_listen=False) as voice:
        await asyncio.sleep(0)
        assert "extra `voice`" in voice.deaf_because
