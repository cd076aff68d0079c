import pytest
from hypothesis import given
from hypothesis import strategies as st

from housecall.hearing.sounds_like import after_phrase, after_remains


@pytest.mark.parametrize(
    ("phrase", "text", "rest"),
    [
        ("你好管家", "你好管家，打开客厅灯", "打开客厅灯"),
        ("你好管家", "你好 管家 打开 卧室 的 台 灯", "打开 卧室 的 台 灯"),
        ("你好管家", "嗯你好,官家关灯", "关灯"),
        ("你好管家", "您好管家关灯", "关灯"),
        ("你好管家", "李豪光佳，關燈", "關燈"),
        ("你好管家", "你好管家。", ""),
        ("你好管家", "你好，关灯", None),
        ("你好管家", "你好大家，关灯", None),
        ("你好管家", "你好管理员", None),
        ("你好管家", "管家把灯关了", None),
        ("小乐小乐", "小月小月开灯", "开灯"),
        ("小智小智", "小子小志开灯", "开灯"),
        ("Hey 小智", "hey小志开灯", "开灯"),
        ("Housecall", "Um, house call, lights off.", "lights off."),
        ("OK Chloé", "Okay, Chloe: -5 degrees", "-5 degrees"),
        ("computer", "The commuter trains are off", None),
        ("hello house", "Hello, how's it going", None),
    ],
)
def test_a_phrase_is_found_by_its_sound(phrase, text, rest):
    assert after_phrase(text, phrase) == rest


@pytest.mark.parametrize(
    ("phrase", "text", "rest"),
    [
        ("Hey Jarvis", "Hey Travis, turn on the light", "turn on the light"),
        ("Hey Jarvis", "a jervis is the door locked", "is the door locked"),
        ("Hey Jarvis", "Hey Jarvis is the door locked", "is the door locked"),
        ("Hey Jarvis", "Jarvis. Don't open it.", "Don't open it."),
        ("Hey Jarvis", "hey jar vis all off", "all off"),
        ("Hey Jarvis", "so anyway I said hey Jarvis lights off", "lights off"),
        ("Hey Jarvis", "Don't turn off Harris lamp", None),
        ("Okay Nabu", "ok na boo on with the fan", "on with the fan"),
        ("Hey Mycroft", "hey my croft off", "off"),
        ("Alexa", "Alexa, a bit more", "a bit more"),
        ("Alexa", "all lights off", None),
    ],
)
def test_the_remains_of_a_spotted_word_go_and_the_command_stays(phrase, text, rest):
    assert after_remains(text, phrase) == rest


@given(st.text(max_size=60), st.text(min_size=1, max_size=12).filter(lambda phrase: any(map(str.isalpha, phrase))))
def test_whatever_is_left_is_an_end_of_the_text(text, phrase):
    for rest in (after_phrase(text, phrase), after_remains(text, phrase)):
        assert rest is None or text.endswith(rest)
