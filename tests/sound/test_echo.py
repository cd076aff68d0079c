from itertools import pairwise

import numpy as np
import pytest

from housecall.hearing.wake_word import load_wake_word
from housecall.settings.audio import WakeSettings
from housecall.sound.echo import Echo
from housecall.sound.echo_path import BLOCK, EchoPath
from housecall.sound.samples import FRAME, RATE
from housecall.speaking.tones import chime
from tests.support.speech import LINDA, pink_noise, spoken

REPLY = "Sunlight holds every colour, and the air scatters the short blue waves far more than the long red ones."


@pytest.fixture(scope="module")
def reply():
    return spoken(REPLY, voice=LINDA)[: 4 * RATE]


def in_a_room(sound, delay_s):
    response = np.random.default_rng(0).normal(0, 0.03, 3200) * np.exp(-np.arange(3200) / 700)
    response[0] = 1
    return spoken(delay_s, np.convolve(sound, response))[: len(sound)] + pink_noise(len(sound) / RATE, 0.001)


def cleaned(echo, heard):
    return np.concatenate([echo.removed_from(block) for block in heard.reshape(-1, BLOCK)])


def subtracted(path, heard):
    blocks = heard.reshape(-1, BLOCK)
    halves = np.array([path.without_echo(*pair) for pair in pairwise(blocks)])
    return (halves[:-1, BLOCK:] + halves[1:, :BLOCK]).ravel()


@pytest.mark.parametrize("delay_s", [0.05, 0.3])
def test_the_wake_word_is_spotted_under_an_equally_loud_echo(reply, delay_s):
    heard, word = in_a_room(reply, delay_s), spoken("Hey Jarvis.")
    heard[2 * RATE :][: len(word)] += word / word.std() * heard.std()
    (echo := Echo()).expect(reply, RATE)
    sound = spoken(1, cleaned(echo, heard), 1)
    spotter = load_wake_word(WakeSettings(), "en").spotter
    assert sum(map(spotter.hears_it, sound[: len(sound) // FRAME * FRAME].reshape(-1, FRAME))) == 1
    assert sound[2 * RATE : 3 * RATE - BLOCK].std() < heard.std() / 10


def test_it_learns_afresh_when_the_speaker_stumbles(reply):
    heard = np.concatenate([in_a_room(reply, 0.1)[:RATE], in_a_room(reply, 0.25)[RATE:]])
    assert subtracted(EchoPath(reply), heard)[-RATE:].std() < heard[-RATE:].std() / 4


def test_with_no_echo_a_voice_is_left_as_it_is(reply):
    heard = spoken(0.5, "Open the door.", 4)[: len(reply)]
    assert subtracted(EchoPath(reply), heard) == pytest.approx(heard[BLOCK:-BLOCK], abs=1e-5)


def test_a_sound_that_stops_unannounced_leaves_no_echo_of_the_subtraction(reply):
    heard = in_a_room(reply, 0.1)
    heard[2 * RATE :] = 0
    assert not subtracted(EchoPath(reply), heard)[2 * RATE :].any()


def test_no_sample_is_lost_across_sounds_and_afterwards_nothing_is_changed(reply):
    echo, heard = Echo(), pink_noise(1)
    lengths = []
    for _ in range(2):
        echo.expect(reply, RATE)
        lengths.append(len(cleaned(echo, heard)))
    echo.cut_short()
    last = cleaned(echo, heard)
    assert sum(lengths) + len(last) == 3 * RATE
    assert np.array_equal(last[-RATE // 4 :], heard[-RATE // 4 :])


def test_a_word_that_begins_with_the_chime_is_not_silenced():
    word, echo = spoken("Open the door.", 1)[: 40 * BLOCK], Echo()
    echo.expect(*chime())
    assert np.array_equal(cleaned(echo, word), word)
