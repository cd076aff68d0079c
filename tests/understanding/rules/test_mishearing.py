"""What recognisers write for a command comes to the same as the command. Like-sounding talk comes to nothing."""

import pytest

from housecall.languages.lexicon import entries
from tests.understanding.homes import Talk, add_device

TALK = Talk("en")
add_device(TALK.home, "switch", "Tapo Plug", "Lounge", "outlet")


@pytest.mark.parametrize(
    ("heard", "said"),
    [
        ("turn of the lights", "turn off the lights"),
        ("turn the lights of in the den", "turn the lights off in the den"),
        ("Turn the light's off.", "turn the lights off"),
        ("should off the den lamp", "shut off the den lamp"),
        ("dim the lice", "dim the lights"),
        ("turn the like on please", "turn the light on please"),
        ("turn on the block", "turn on the plug"),
        ("turn tappo on", "turn tapo on"),
        ("turn ta po on", "turn tapo on"),
        ("Tim the lights", "dim the lights"),
        ("bright and lights and study", "brighten lights in study"),
        ("dim the lights and the haul", "dim the lights in the hall"),
        ("turn off the whole light", "turn off the hall light"),
        ("Make. The Den. Blue.", "make the den blue"),
        ("Lights down. Lights down.", "lights down"),
        ("Travis, lights off.", "lights off"),
    ],
)
def test_it_is_mended(heard, said):
    assert TALK.changes(heard) == TALK.changes(said) != {}


@pytest.mark.parametrize(
    "heard",
    [
        "make a copy",
        "start a blog",
        "get a life",
        "make dinner",
        "Brighton please",
        "turn on the gem",
        "turn on the highlights",
        "turn on the lights → sit down",
        "dim the lights in the",
        "turn the lights awn",
        "turn the light saw",
        "don't turn the lights of",
        "what are the lights made of",
    ],
)
def test_it_is_not_guessed_at(heard):
    assert TALK.changes(heard) == {}


def test_no_sound_alike_stands_for_two_words():
    heard = [" ".join(words) for words, role, _ in entries("en", "sounds") if role == "meant"]
    assert len(heard) == len(set(heard))
