import subprocess

import pytest

from housecall.speaking.respelling import Respelling


def syllables(text):
    """As espeak-ng would say it, without tones and pauses."""
    sounds = subprocess.check_output(["espeak-ng", "-qx", "-v", "cmn-latn-pinyin", "--", text], text=True)
    return "".join(filter(str.isalpha, sounds))


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("现在21.5度", "现在二十一点五度"),
        ("用了0.25", "用了零点二五"),
        ("3.105", "三点一零五"),
        ("最低-3°C", "最低零下三度"),
        ("是-4", "是负四"),
        ("18-25℃", "十八到二十五度"),
        ("湿度45.5%", "湿度百分之四十五点五"),
        ("7:05和8:00", "七点零五分和八点"),
        ("105瓦", "一百零五瓦"),
        ("1305瓦", "一千三百零五瓦"),
        ("1050瓦", "一千零五十瓦"),
        ("3005瓦", "三千零五瓦"),
        ("3500和120", "三千五百和一百二十"),
        ("2026年", "二零二六年"),
    ],
)
def test_chinese_figures_are_said_as_a_person_says_them(written, said):
    assert syllables(Respelling("zh").of(written)) == syllables(said)


def test_english_is_left_as_it_is():
    assert Respelling("en").of("It is -3.5°C at 7:05.") == "It is -3.5°C at 7:05."
