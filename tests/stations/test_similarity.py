"""Telling one person heard in two rooms from two people, in simulated rooms."""

from itertools import permutations

import numpy as np
import pytest

from housecall.stations.similarity import compare
from tests.support.speech import JOHN, LINDA, RATE, pink_noise, spoken

SAYINGS = [(text, voice) for text in ("Turn on the light.", "Open the door.") for voice in (JOHN, LINDA)]
NEAR = {"echo_s": 0.4, "direct_db": 5, "clarity_db": 25, "gain": 1}
NEXT_ROOM = {"echo_s": 0.5, "direct_db": -3, "clarity_db": 15, "gain": 0.4}
FAR = {"echo_s": 0.7, "direct_db": -10, "clarity_db": 6, "gain": 0.2}


def heard(saying, seed, echo_s, direct_db, clarity_db, gain):
    """The command alone, and with a second before and after it."""
    sound, count = spoken(1, saying[0], 1, voice=saying[1]), int(echo_s * RATE)
    echo = np.random.default_rng(seed).standard_normal(count) * np.exp(-6.9 * np.arange(count) / count)
    echo *= 10 ** (-direct_db / 20) / np.linalg.norm(echo)
    echo[0] = 1
    sound = np.fft.irfft(np.fft.rfft(sound, 2**17) * np.fft.rfft(echo, 2**17))[: len(sound)]
    noise = pink_noise(6, 10 ** (-clarity_db / 20))[seed * 1000 :][: len(sound)]
    sound = ((sound / sound.std() + noise) * 0.05 * gain).astype(np.float32)
    return sound[RATE:-RATE], sound


@pytest.mark.parametrize("room", [NEXT_ROOM, FAR], ids=["next", "far"])
def test_both_agree_that_it_is_the_same_and_on_which_is_nearer(room):
    for saying in SAYINGS:
        near, other = heard(saying, 1, **NEAR), heard(saying, 2, **room)
        one_way, the_other_way = compare(near[0], other[1]), compare(other[0], near[1])
        assert (one_way.is_the_same, the_other_way.is_the_same) == (True, True), saying
        assert one_way.nearer_by_db < 0 < the_other_way.nearer_by_db, saying


def test_another_voice_or_another_command_is_somebody_else():
    for one, other in permutations(SAYINGS, 2):
        assert not compare(heard(one, 1, **NEAR)[0], heard(other, 2, **NEAR)[1]).is_the_same, (one, other)
