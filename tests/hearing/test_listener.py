"""Real detectors and real Whisper on synthetic speech, fed as fast as they take it."""

import re

import numpy as np
import pytest

from housecall.hearing import utterances
from housecall.hearing.commands import Candidate, Sense
from housecall.hearing.listener import WAIT_S, Listener, NotCaught
from housecall.hearing.recognisers import Confidence
from housecall.hearing.stop_words import StopWords
from housecall.hearing.utterances import SpeechModels, UtteranceDetector
from housecall.hearing.voice_detector import VoiceDetector
from housecall.hearing.wake_word import Spotter, load_wake_word
from housecall.hearing.whisper.transcription import LEAST_SCORES
from housecall.languages.language import load_language
from housecall.settings.audio import SpeechSettings, WakeSettings
from housecall.sound.samples import FRAME, RATE, resample
from housecall.speaking.tones import chime
from housecall.worker import Worker
from tests.support.speech import JOHN, LINDA, About, NoCommands, make_whisper_guess, pink_noise, plain, spoken, words

WAKE = "Hey Jarvis."
PAUSE = SpeechSettings().pause


class SoundEnded(Exception):
    pass


class Room:
    """A listener's source and audience."""

    is_behind = False

    def __init__(self, recogniser, samples, word, noise, commands):
        self.speech_ends = len(samples) / RATE
        self._samples = spoken(samples, 8)
        self._samples += pink_noise(len(self._samples) / RATE, noise)
        self._read = 0
        self.events = []
        self.worker = Worker("test")
        hearing = SpeechModels(load_wake_word(WakeSettings(word=word), "en"), recogniser, VoiceDetector())
        self.listener = Listener(
            UtteranceDetector(self, hearing, self.worker, lambda: ["lights", "lamp", "fan", "stop"]),
            self,
            commands or NoCommands(),
            PAUSE,
            StopWords(load_language("en")),
        )

    @property
    def waited(self):
        """Seconds of sound that were taken in after the speech ended."""
        return self._read / RATE - self.speech_ends

    async def frame(self, unhurried=False):
        if self._read + FRAME > len(self._samples):
            raise SoundEnded
        self._read += FRAME
        return self._samples[self._read - FRAME : self._read]

    def is_complete(self, text):
        return plain(text).split()[-1] not in ("to", "the", "2", "too", "two", "and", "uh", "oh", "ah")

    def woken(self, loudness_db):
        self.loudness_db = loudness_db
        if "woken" not in self.events:
            self.events.append("woken")

    def chime(self):
        self.events.append("chime")

    async def commands(self):
        heard = []
        with pytest.raises(SoundEnded):
            while True:
                if text := await self.listener.command():
                    heard.append(plain(text))
        return heard


@pytest.fixture
def room(whisper, monkeypatch):
    monkeypatch.setattr("housecall.hearing.utterance.DECODING_S", 250)  # so that load cannot pass for a hang
    rooms = []

    def make(*parts, word=None, voice=JOHN, noise=0, lead=0.5, commands=None):
        rooms.append(Room(whisper, spoken(lead, *parts, voice=voice), word, noise, commands))
        return rooms[-1]

    yield make
    for one in rooms:
        one.worker.close()


@pytest.mark.parametrize(("voice", "gap", "noise"), [(JOHN, 0, 0), (LINDA, 0, 0), (JOHN, 0.25, 0.02)])
async def test_a_command_in_the_same_breath_keeps_its_first_word(room, voice, gap, noise):
    here = room(WAKE, gap, "Don't turn off the lamp.", voice=voice, noise=noise)
    assert await here.listener.command() == About("don t turn off the lamp")
    assert here.events == ["woken"]
    assert here.waited < PAUSE + 0.2


@pytest.mark.parametrize("voice", [JOHN, LINDA])
async def test_row_15_one_short_word_on_the_heels_of_the_wake_word(room, voice):
    here = room("Hey Jarvis stop", voice=voice)
    assert re.fullmatch(r"st\w+", plain(await here.listener.command()))  # John swallows the p
    assert here.waited < PAUSE + 0.2


@pytest.mark.parametrize("loudness", [1, 4])
async def test_row_13_the_chime_is_not_the_command(room, loudness):
    here = room(WAKE, 0.7, resample(*chime(), RATE) * loudness, 0.7, "Turn the fan on.")
    assert await here.listener.command() == About("turn the fan on")
    assert here.events == ["woken", "chime"]


async def test_a_command_that_begins_under_the_chime_is_whole(room):
    command, notes = words("Don't turn off the lamp.").copy(), resample(*chime(), RATE)
    command[: len(notes)] += notes / 2
    assert await room(WAKE, 0.7, command).listener.command() == About("don t turn off the lamp")


async def test_the_wake_word_alone_comes_to_nothing(room):
    here = room(WAKE, noise=0.01)
    assert await here.listener.command() is None
    assert here.events == ["woken", "chime"]
    assert WAIT_S < here.waited < WAIT_S + 1


async def test_the_wake_word_may_be_said_again(room):
    assert await room(WAKE, 1.5, WAKE, 1.5, WAKE, 0.1, "Open the door.").commands() == [About("open the door")]


@pytest.mark.parametrize("rest", ["except the lamp.", "in ten minutes."])
@pytest.mark.parametrize("noise", [0, 0.02])
async def test_a_natural_pause_after_a_complete_command_does_not_end_it(room, rest, noise):
    text = await room(WAKE, 0.2, "Turn off the lights,", 0.45, rest, noise=noise).listener.command()
    assert text == About(f"turn off the lights {rest}")


@pytest.mark.parametrize(
    ("pause", "rest", "whole"),
    [
        (0.8, "except the lamp.", "turn off the lights except the lamp"),
        (0.8, "and listen to", ""),
        (1.2, "Not now.", ""),
    ],
)
async def test_what_follows_a_longer_pause_amends_the_command(room, pause, rest, whole):
    listener = room(WAKE, 0.2, "Turn off the lights,", pause, rest).listener
    assert await listener.command() == About("turn off the lights")
    assert await listener.afterthought() == About(whole)


async def test_words_before_a_wake_word_that_interrupts_are_never_the_command(room):
    listener = room("Turn off the lights and", WAKE, 0.2, "Open the door.").listener
    await listener.interruption(lambda: "")
    assert await listener.command() == About("open the door")


async def test_a_phrase_in_the_transcript_interrupts_too(room):
    listener = room("Hello computer, open the door.", word="Hello Computer").listener
    await listener.interruption(lambda: "")
    assert await listener.command() == About("open the door")


async def test_its_own_wake_word_and_stop_interrupt_nothing(room):
    with pytest.raises(SoundEnded):
        await room(WAKE, 1, "Stop!", voice=LINDA).listener.interruption(lambda: "Say: Hey Jarvis, stop.")


async def test_row_14_an_unfinished_command_is_given_longer(room):
    text = await room(WAKE, 0.2, "Set the lamp to", 0.9, "forty.").listener.command()
    assert text == About("set the lamp to forty")


@pytest.mark.parametrize(("said", "is_studied"), [("Turn off the lights.", False), ("Set the lamp to", True)])
async def test_only_words_that_call_for_a_long_pause_get_a_closer_look(room, monkeypatch, said, is_studied):
    monkeypatch.delitem(LEAST_SCORES, Confidence.CERTAIN)
    listener = room(WAKE, 0.2, said).listener
    await listener.command()
    assert listener.latest.was_studied == is_studied


async def test_what_is_said_well_after_a_command_is_not_joined_to_it(room):
    assert await room(WAKE, 0.2, "Turn off the lights.", 0.9, "Open the door.").commands() == [
        About("turn off the lights")
    ]


async def test_what_came_in_during_a_slow_decoding_is_looked_at(room):
    here = room(WAKE, 0.2, "Turn off the lights,", 0.9, "and open the door.")
    here.is_behind = True
    assert await here.listener.command() == About("turn off the lights and open the door")


async def test_talk_without_the_wake_word_is_not_even_decoded(room, whisper, monkeypatch):
    monkeypatch.setattr(whisper, "begin", None)
    here = room("Turn off the lights.", 1, "Open the door.", pink_noise(2))
    assert (await here.commands(), here.events) == ([], [])


async def test_talk_just_before_the_wake_word_is_left_out(room):
    assert await room("Turn off the lights.", 0.3, WAKE, 0.2, "Open the door.").commands() == [About("open the door")]


async def test_speech_past_the_limit_is_refused_and_not_cut_short(room, monkeypatch):
    monkeypatch.setattr(utterances, "LONGEST_S", 3)
    with pytest.raises(NotCaught) as refusal:
        await room(WAKE, *["Turn off the lights,"] * 4).listener.command()
    assert refusal.value.why == "too_long"


async def test_speech_that_makes_no_words_is_unclear(room, monkeypatch):
    make_whisper_guess(monkeypatch)
    with pytest.raises(NotCaught) as refusal:
        await room("Open the door.").listener.answer()
    assert refusal.value.why == "unclear"


async def test_another_built_in_word(room):
    here = room(WAKE, 0.2, "Turn off the lights.", 1, "Alexa.", 0.2, "Open the door.", word="alexa")
    assert await here.commands() == [About("open the door")]


async def test_any_phrase_is_found_in_the_transcript(room):
    here = room(
        *("Turn off the lights.", 1),
        *("Hello computer, open the door.", 1),
        *("Hello computer.", 1.5, "Turn the fan on."),
        word="Hello Computer",
    )
    assert await here.commands() == [About("open the door"), About("turn the fan on")]
    assert here.events == ["woken", "chime"]


async def test_with_no_wake_word_all_speech_counts_but_noise_does_not(room):
    knock = np.hanning(400).astype(np.float32)
    assert await room(pink_noise(2, 0.1), knock, 1, "Open the door.", word="None").commands() == [
        About("open the door")
    ]


async def test_with_no_wake_word_the_end_of_a_long_speech_is_no_command(room, monkeypatch):
    monkeypatch.setattr(utterances, "LONGEST_S", 2)
    here = room(*["And then she said,"] * 2, "turn off the lights.", 2, "Open the door.", word="none")
    assert await here.commands() == [About("open the door")]


@pytest.mark.parametrize("parts", [["The floor lamp."], [WAKE, 0.2, "The floor lamp."]])
async def test_an_answer_needs_no_wake_word_and_may_repeat_the_question(room, parts):
    here = room(*parts)
    here.listener.resume(after_saying="The desk lamp or the floor lamp?")
    assert await here.listener.answer() == About("the floor lamp")


@pytest.mark.parametrize(("lead", "echo"), [(0, "turn off the fan?"), (1, "Shall I turn off the fan?")])
async def test_a_late_echo_of_the_question_is_no_answer(room, lead, echo):
    here = room(echo, lead=lead)
    here.listener.resume(after_saying="Shall I turn off the fan?")
    assert await here.listener.answer() is None


async def test_a_late_echo_with_the_wake_word_in_it_is_no_command(room):
    here = room(WAKE, 0.1, "Open the door.", lead=0.1)
    here.listener.resume(after_saying="Try saying: Hey Jarvis, open the door.")
    assert await here.commands() == []


@pytest.mark.parametrize("gap", [0.3, 0.45, 0.6])
async def test_a_short_noise_and_a_gap_after_the_wake_word_lose_nothing(room, gap):
    text = await room(WAKE, 0.2, "Uh.", gap, "Don't open the door.").listener.command()
    assert plain(text).split()[-5:] == ["don", "t", "open", "the", "door"]


@pytest.mark.parametrize("gap", [0.1, 1.5])
async def test_a_wake_that_is_followed_by_unclear_speech_is_never_met_with_silence(room, monkeypatch, gap):
    make_whisper_guess(monkeypatch)
    with pytest.raises(NotCaught):
        await room(WAKE, gap, "Lights.").listener.command()


async def test_a_false_wake_is_dropped_without_a_sound(room, monkeypatch):
    here = room("The weather was lovely,", 1, "Open the door.")
    spotted = iter([False] * round((0.5 + len(words("The weather was lovely,")) / RATE) * RATE / FRAME) + [True])
    monkeypatch.setattr(Spotter, "hears_it", lambda *_: next(spotted, False))
    assert (await here.commands(), here.events) == ([], ["woken"])


async def test_a_name_that_sounds_like_the_wake_word_is_dropped(room):
    here = room("Hey Charles.", 0.3, "Open the door.")
    assert (await here.commands(), here.events) == ([], ["woken"])


async def test_once_the_talk_behind_it_has_stopped_a_soft_word_counts(room):
    talk = np.tile(words("And now the weather for the rest of the week.", LINDA), 2) / 2
    here = room(talk, 0.1, WAKE, 0.8, words("Don't") / 3, 0.3, "open the door.", lead=0)
    assert await here.commands() == [About("don't open the door")]


async def test_a_command_too_soft_to_tell_from_the_talk_behind_it_is_not_met_with_silence(room):
    talk = np.tile(words("And now the weather for the rest of the week, with rain from the west.", LINDA), 5) / 6
    wake = spoken(5, WAKE)
    talk[: len(wake)] += wake
    with pytest.raises(NotCaught):
        await room(talk, lead=0).listener.command()


async def test_the_end_of_a_command_is_found_while_a_television_talks_on(room):
    television = np.tile(words("And now the weather for the rest of the week, with rain from the west.", LINDA), 8) / 6
    command = spoken(5, WAKE, 0.2, "Open the door.")
    television[: len(command)] += command
    here = room(television, lead=0)
    assert "open the door" in plain(await here.listener.command())
    assert here.waited + here.speech_ends < len(command) / RATE + 2


async def test_a_clear_command_for_one_device_gets_its_whole_pause_since_a_time_may_follow(room, monkeypatch):
    monkeypatch.setitem(LEAST_SCORES, Confidence.SURE, -1)
    commands = NoCommands()
    commands.read = lambda text: Candidate(text, Sense.CHANGES, ("door",), is_narrow=True)
    here = room(WAKE, 0.2, "Open the door.", commands=commands)
    assert await here.listener.command() == About("open the door")
    assert here.listener.latest.silence_s >= PAUSE


async def test_a_faint_voice_is_heard_as_a_loud_one_is(room):
    assert await room(spoken(WAKE, 1, "Open the door.") / 100).listener.command() == About("open the door")
