import pytest

from housecall.hearing.stop_words import StopWords
from housecall.languages.language import load_language


@pytest.mark.parametrize(
    ("language", "heard", "saying", "stops"),
    [
        ("en", "Stop!", "The sky is blue.", True),
        ("en", "Okay, stop, stop, please.", "", True),
        ("en", "That’s enough.", "", True),
        ("en", "Be quiet.", "I stopped the blind.", True),
        ("en", "Stop.", "I stopped the blind.", False),
        ("en", "Stop.", "Call Christopher about the glass top.", True),
        ("en", "Don't stop.", "", False),
        ("en", "Stop the fan.", "", False),
        ("en", "Thank you.", "", False),
        ("en", "", "", False),
        ("zh", "好了 别 说 了", "天空是蓝色的。", True),
        ("zh", "停。", "窗帘已停止。", False),
        ("zh", "不要停", "", False),
    ],
)
def test_only_a_bare_stop_that_is_no_echo_counts(language, heard, saying, stops):
    assert StopWords(load_language(language)).are_all_of(heard, while_saying=saying) == stops
