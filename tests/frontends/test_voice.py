"""The voice frontend on real sound, with the speaker looped into the microphone and the replies scripted."""

import asyncio
import io
import sys
import threading
import time
from contextlib import asynccontextmanager, suppress

import pytest
import soundfile
from rapidfuzz import fuzz

from housecall.conversation.activity import Activity
from housecall.conversation.announcer import Announcer
from housecall.conversation.turn import Turn
from housecall.frontends.voice import engines, station
from housecall.frontends.voice.frontend import VoiceFrontend
from housecall.hearing import listener, microphone, utterance
from housecall.hearing.whisper.recogniser import WhisperRecogniser
from housecall.languages.language import load_language
from housecall.settings.root import Settings
from housecall.speaking.piper_voice import PiperVoice
from housecall_devices.home import Home
from tests.support.processes import eventually
from tests.support.speech import LINDA, About, NoCommands, make_whisper_guess, piper_model, plain, spoken, whisper_model

WAKE = "Hey Jarvis."
ENDLESS = "Blue light is scattered more than red, and so it comes from all over the sky."
ONE_TURN = ["listening", "thinking", "speaking", "idle"]


class ScriptedAssistant:
    language, area = load_language("en"), None

    def __init__(self, *replies):
        self.activity, self.states, self.requests = Activity(), [], []
        self.activity.watchers.append(self.states.append)
        self._replies = list(replies)
        self.cancelled = False
        self.played = []
        self.announcer = Announcer([], asyncio.Event(), None, Home())

    def check_heard(self, *sentences):
        """These turns and no others. Live sound is never cut at quite the same sample, so a word may differ."""
        heard = [plain(request.text) for request in self.requests]
        assert len(heard) == len(sentences), heard
        assert all(fuzz.ratio(*pair) > 70 for pair in zip(heard, sentences, strict=True)), heard

    def vocabulary(self):
        return ["fan", "door"]

    def commands(self, area):
        return NoCommands()

    def is_complete(self, text, area):
        return True

    async def answer(self, request, on_sentence=lambda _: None):
        with self.activity.doing("thinking"):
            self.requests.append(request)
            reply = self._replies.pop(0) if self._replies else "Done."
            try:
                while reply == ENDLESS:
                    on_sentence(reply)
                    await asyncio.sleep(8)
            except asyncio.CancelledError:
                self.cancelled = True
                raise
            on_sentence(reply)
            return Turn(request, reply, expects_answer=reply.endswith("?"))

    async def note_as_heard(self, turn):
        self.played.append(turn.reply)

    async def is_idle_after(self, turns):
        await eventually(lambda: len(self.requests) >= turns and self.activity.now == "idle")


@asynccontextmanager
async def running(assistant, can_listen=True, claim=None, muted=False, **sections):
    speech = {"engine": "whisper", "folder": whisper_model()}
    voice = VoiceFrontend(Settings(**{"speech": speech} | sections), assistant, claim)
    voice.set_muted(muted)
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


async def say_until_heard(sound, assistant, *parts):
    """Echo cancelling dulls a voice that talks over the speaker, so it may take a few tries."""
    before = len(assistant.requests)
    for _ in range(8):
        await asyncio.to_thread(lambda: sound.play(spoken(*parts, voice=LINDA)))
        with suppress(TimeoutError):
            return await eventually(lambda: len(assistant.requests) > before, timeout=6)
    return pytest.fail("it was never heard")


def lifelike():
    """A voice that the wake model and the recogniser would both follow."""
    return {"engine": "piper", "file": piper_model()}


async def test_row_11_a_slow_voice_asking_a_question_is_not_its_own_answer(echoing_sound, monkeypatch):
    assistant, synthesize = ScriptedAssistant("Shall I turn off the fan?"), PiperVoice.synthesize
    async with running(assistant, voice=lifelike()):
        monkeypatch.setattr(PiperVoice, "synthesize", lambda *args: time.sleep(3) or synthesize(*args))
        monkeypatch.setattr(listener.Listener, "_is_echo", lambda *_: False)  # the order of things alone must do
        await say(echoing_sound, WAKE, 0.2, "It is cold.")
        await assistant.is_idle_after(1)
    assistant.check_heard("it is cold")
    assert assistant.states == ["listening", "thinking", "speaking", "listening", "idle"]


async def test_row_12_its_own_name_does_not_wake_it_and_idle_means_ready(echoing_sound):
    assistant = ScriptedAssistant("Just say: Hey Jarvis.")
    async with running(assistant, voice=lifelike()) as voice:
        await say(echoing_sound, WAKE, 0.2, "What is your name?")
        await assistant.is_idle_after(1)
        await voice.local.say("Hey Jarvis.")
        await say(echoing_sound, WAKE, 0.2, "Open the door.")
        await assistant.is_idle_after(2)
    assistant.check_heard("what is your name", "open the door")
    assert assistant.states == [*ONE_TURN, "speaking", "idle", *ONE_TURN]


async def test_row_13_chime_then_command_then_an_answer_without_the_wake_word(echoing_sound, monkeypatch):
    monkeypatch.setattr(listener, "WAIT_S", 120)  # on a busy machine, this test is slower to speak than a person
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
    assert assistant.played == ["Which one?", "Done."]


async def test_row_18_a_stalled_decoder_loses_no_sound_and_a_hung_one_is_left_behind(sound, monkeypatch, caplog):
    assistant, transcribe, release = ScriptedAssistant(), WhisperRecogniser.guess, threading.Event()
    stalls = []

    def stalling(*args, **options):
        if stalls:
            release.wait(stalls.pop())
        return None if release.is_set() else transcribe(*args, **options)

    monkeypatch.setattr(WhisperRecogniser, "guess", stalling)
    async with running(assistant) as voice:
        with monkeypatch.context() as patch:
            patch.setattr(utterance, "DECODING_S", 0.5)
            stalls.append(None)
            await say(sound, WAKE, "Open the door.")
            await eventually(lambda: assistant.states[-1:] == ["idle"])
        assert "Speech recognition failed: no answer" in caplog.text
        assert list(voice.faults) == ["recogniser"]

        stalls.append(2)
        await say(sound, WAKE, "Turn off the lights,", 0.4, "and open the door.")
        await assistant.is_idle_after(1)
        assert (voice.is_healthy(), voice.faults) == (True, {})
        release.set()
    assistant.check_heard("turn off the lights and open the door")


async def test_a_model_that_comes_late_is_taken_up_and_a_missing_speaker_stops_nothing(
    sound, tmp_path, monkeypatch, caplog
):
    monkeypatch.setattr(engines, "RETRY_S", 0.1)
    assistant, speech = ScriptedAssistant(), {"engine": "whisper", "folder": tmp_path / "model"}
    async with running(assistant, can_listen=False, speech=speech, voice={"output": "Garden"}) as voice:
        assert "holds no Whisper model" in voice.deaf_because
        caplog.set_level("INFO")
        (tmp_path / "model").symlink_to(whisper_model())
        await eventually(lambda: 'Listening for "Hey Jarvis"' in caplog.text)
        for turns in (1, 2):
            await say(sound, WAKE, "Open the door.")
            await assistant.is_idle_after(turns)
        await eventually(lambda: voice.faults)
        assert (list(voice.faults), assistant.played) == (["speaker"], [])
    assert caplog.text.count("The speaker cannot be used") == caplog.text.count("holds no Whisper model") == 1


@pytest.mark.parametrize(
    ("words", "heard"), [(["Stop!"], "stop"), ([WAKE, 0.2, "Open the door."], "open the door")], ids=["stop", "wake"]
)
async def test_a_reply_is_cut_short_and_its_writing_cancelled(sound, words, heard):
    assistant = ScriptedAssistant(ENDLESS)
    async with running(assistant):
        await say(sound, WAKE, 0.2, "Why is the sky blue?")
        await eventually(lambda: assistant.activity.now == "speaking")
        await say(sound, "Turn off the lights.", 1)  # nothing else is taken meanwhile
        await say_until_heard(sound, assistant, *words)
        await assistant.is_idle_after(2)
    assistant.check_heard("why is the sky blue", heard)
    assert assistant.cancelled
    assert assistant.states.count("speaking") == (1 if heard == "stop" else 2)  # "stop" is met with silence


async def test_between_rings_stop_needs_no_wake_word_even_if_the_reminder_has_it(echoing_sound, monkeypatch, caplog):
    monkeypatch.setattr(station, "RINGS_EVERY_S", 300)
    caplog.set_level("INFO")
    assistant = ScriptedAssistant()
    async with running(assistant) as voice:
        await eventually(lambda: "Listening for" in caplog.text)
        with echoing_sound.recording() as so_far:
            ringing = asyncio.create_task(voice.local.ring("Stop the oven."))
            await eventually(lambda: assistant.activity.now == "speaking" and not so_far()[-16000:].any())
        assert not assistant.requests
        await say_until_heard(echoing_sound, assistant, "Stop!")
        await ringing
    assistant.check_heard("stop")


async def test_a_room_that_heard_it_worse_neither_acts_nor_answers(sound):
    assistant, scores = ScriptedAssistant(), []

    async def claim(score):
        scores.append(score)
        return len(scores) > 1

    async with running(assistant, claim=claim):
        await say(sound, spoken(WAKE, 0.2, "Turn the fan on.") / 4)
        await eventually(lambda: assistant.states == ["listening", "idle"])
        await say(sound, WAKE, 0.2, "Open the door.")
        await assistant.is_idle_after(1)
    assistant.check_heard("open the door")
    assert scores[1] - scores[0] == pytest.approx(12, abs=2)


async def test_a_muted_microphone_is_not_even_open_and_the_room_still_speaks(sound):
    def is_capturing():
        return bool(sound.pactl("list", "short", "source-outputs").stdout)

    assistant = ScriptedAssistant()
    async with running(assistant, muted=True) as voice:
        await voice.local.say("Dinner.")
        assert (is_capturing(), voice.is_healthy(), voice.faults) == (False, True, {})
        voice.set_muted(False)
        await eventually(is_capturing)
        await say(sound, 1, WAKE, 0.2, "Open the door.")
        await assistant.is_idle_after(1)
        voice.set_muted(True)
        await eventually(lambda: not is_capturing())
    assert assistant.states == ["speaking", "idle", *ONE_TURN]


async def test_muting_during_a_question_holds_up_no_announcement(sound):
    assistant = ScriptedAssistant("Do you mean the fan in the kitchen?")
    async with running(assistant) as voice:
        assistant.activity.watchers.append(lambda now: now == "speaking" and voice.set_muted(True))
        await say(sound, WAKE, 0.2, "Turn the fan on.")
        await assistant.is_idle_after(1)
        await voice.local.say("Dinner.")
    assert assistant.states[-3:] == ["idle", "speaking", "idle"]


async def test_after_the_sound_server_is_killed_in_mid_sentence_nothing_stale_is_heard(sound, monkeypatch):
    monkeypatch.setattr(microphone, "RETRY_S", 0.05)
    assistant = ScriptedAssistant()
    async with running(assistant) as voice:
        speaking = asyncio.create_task(say(sound, WAKE, 0.2, *["Turn off the lights,"] * 8))
        await eventually(lambda: assistant.activity.now == "listening")
        sound.process.kill()
        await asyncio.gather(speaking, return_exceptions=True)
        await eventually(lambda: "microphone" in voice.faults)
        sound.stop()
        await asyncio.to_thread(sound.start)
        await eventually(lambda: not voice.faults and assistant.activity.now == "idle")
        await say(sound, WAKE, 0.2, "Open the door.")
        await assistant.is_idle_after(1)
    assistant.check_heard("open the door")


async def test_with_no_microphone_it_says_so_and_stays_healthy(sound):
    sound.stop()
    async with running(ScriptedAssistant(), can_listen=False) as voice:
        await asyncio.sleep(0)
        assert "No microphone was found" in voice.deaf_because
        assert voice.is_healthy()


async def test_without_the_extra_it_says_what_to_install(monkeypatch):
    for module in ("frontends.voice.parts", "frontends.voice.engines", "hearing.utterances"):
        monkeypatch.delitem(sys.modules, f"housecall.{module}", raising=False)
    monkeypatch.setitem(sys.modules, "numpy", None)
    async with running(ScriptedAssistant(), can_listen=False) as voice:
        await asyncio.sleep(0)
        assert "extra `voice`" in voice.deaf_because


async def test_row_28_speech_that_makes_no_words_is_a_turn_with_what_was_heard(sound, monkeypatch):
    assistant = ScriptedAssistant()
    async with running(assistant):
        make_whisper_guess(monkeypatch)
        await say(sound, WAKE, 0.2, "Open the door.")
        await assistant.is_idle_after(1)
    (request,) = assistant.requests
    assert request.text == ""
    assert " ".join(request.spoken.rivals[0].split()[-3:]) == About("open the door")
    assert request.spoken.stage_ms.keys() == {"pause", "recognition"}
    assert 2 < soundfile.info(io.BytesIO(request.spoken.wav())).duration < 5
