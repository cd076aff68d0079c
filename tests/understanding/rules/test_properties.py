import sys
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from housecall.languages.lexicon import grammar, nouns
from housecall.understanding.meaning import Ask
from housecall.understanding.rules.reader import LONGEST_TEXT
from tests.understanding.homes import TALKS, Talk, add_device

EN, ZH = TALKS["en"], TALKS["zh"]


def joined(glue, *choices):
    return st.tuples(*map(st.sampled_from, choices)).map(glue.join)


LIGHTS = ["the lights", "the den lamp", "all the lights", "the lights in the study", "desk lamp one", "the hall light"]
simple_english = st.one_of(
    joined(" ", ["turn on", "switch off", "dim", "brighten"], LIGHTS),
    joined(" ", ["set", "turn"], LIGHTS, ["to forty percent", "blue", "to half", "down by ten"]),
    joined(" ", ["open", "close", "raise"], ["the shades", "the left shade"]),
    joined(" ", ["start", "stop"], ["the fan", "dusty", "the kettle"]),
    st.sampled_from(["lock the street door", "unlock the shed door", "set the radiator to twenty", "make an espresso"]),
)
english = simple_english | joined(" and ", ["turn on the television", "press the chime"], ["dim the lights", "lock up"])
chinese = st.one_of(
    joined("", ["打开", "关掉", "关闭"], ["客厅灯", "卧室的灯", "电视", "窗帘", "空调", "所有的灯", "加湿器"]),
    joined("", ["把"], ["落地灯", "卧室的灯", "灯"], ["关了", "调到百分之四十", "调亮一点", "调成红色"]),
    st.sampled_from(["锁门", "扫地", "左转三十度", "打开电视然后关灯"]),
)
ENGLISH_RESTRAINTS = [
    "don't {}", "please do not {}", "never {}", "could you not {}", "I don't want you to {}", "no need to {}",
    "did you {}", "should I {}", "how do I {}", "why would you {}", "what if I {}", "did anyone {}", "is it safe to {}",
    "she told me to {}", "I forgot to {}", "I'm going to {}", "{} tomorrow", "{} in ten minutes", "{} if I leave",
    "at eight {}", "{}, never mind",
]  # fmt: skip
CHINESE_RESTRAINTS = [
    "别{}", "不要{}", "请不要{}", "不用{}", "我不想{}", "你{}了吗", "要不要{}", "怎么{}", "为什么{}", "是不是{}了",
    "他说{}", "我刚才{}", "十分钟后{}", "明天{}", "如果我走了就{}", "{}，算了",
]  # fmt: skip
ENGLISH_COURTESIES = [
    "{}.",
    "{}!",
    "Um, {}, please.",
    "hey jarvis could you {}?",
    "okay so just {} thanks",
    "{} for me now",
]
CHINESE_COURTESIES = ["{}。", "请{}", "帮我{}吧！", "呃，麻烦{}，谢谢", "能不能{}？", "{}好吗"]


@settings(max_examples=130)
@given(english, st.sampled_from(ENGLISH_RESTRAINTS))
def test_no_english_command_survives_a_restraint(command, restraint):
    assert EN.changes(command)
    assert EN.changes(restraint.format(command)) == {}
    assert EN.read(restraint.format(command)).evidence.veto


@settings(max_examples=130)
@given(chinese, st.sampled_from(CHINESE_RESTRAINTS))
def test_no_chinese_command_survives_a_restraint(command, restraint):
    assert ZH.changes(command)
    assert ZH.changes(restraint.format(command)) == {}
    assert ZH.read(restraint.format(command)).evidence.veto


@settings(max_examples=100)
@given(english, st.sampled_from(ENGLISH_COURTESIES), st.sampled_from([" ", "  ", ", ", " uh "]), st.booleans())
def test_fillers_punctuation_and_case_change_nothing(command, courtesy, gap, shouted):
    said = courtesy.format(command.replace(" ", gap))
    assert EN.result(said.upper() if shouted else said) == EN.result(command)


@settings(max_examples=100)
@given(chinese, st.sampled_from(CHINESE_COURTESIES), st.sampled_from(["", " "]))
def test_fillers_punctuation_and_spaces_change_nothing_in_chinese(command, courtesy, gap):
    assert ZH.result(courtesy.format(gap.join(command))) == ZH.result(command)


@cache
def turns_of_known_words(code):
    words = st.sampled_from(VOCABULARY[code]) | st.sampled_from(TALKS[code].rules.vocabulary()) | st.text(max_size=4)
    return st.lists(st.lists(words, max_size=7).map(" ".join), min_size=1, max_size=2)


@pytest.mark.parametrize("code", ["en", "zh"])
@settings(max_examples=200)
@given(data=st.data())
def test_any_run_of_known_words_gets_a_reply_that_can_be_spoken(code, data):
    talk = TALKS[code]
    said = " → ".join(data.draw(turns_of_known_words(code)))
    talk.changes(said)
    if (reply := talk.reply(said)) is not None:
        assert reply.endswith(("?", "？")) == isinstance(talk.read(said).meaning, Ask)


def one_phrase_for_each_sense(code):
    senses = {
        str(sorted(tags.items())): key for lexicon in (grammar(code), nouns()) for key, tags in lexicon.tags.items()
    }
    return [*senses.values(), "20", "0"]


VOCABULARY = {code: one_phrase_for_each_sense(code) for code in TALKS}


def work(talk, text):
    """Python and C function calls made while reading a sentence."""
    talk.read(text)  # fills the caches
    count = 0

    def tally(*_):
        nonlocal count
        count += 1

    sys.setprofile(tally)
    try:
        talk.read(text)
    finally:
        sys.setprofile(None)
    return count


@pytest.mark.parametrize(
    ("code", "piece"),
    [
        ("en", "dim the den lamp and "),
        ("en", "lamp "),
        ("en", "the hall and "),
        ("en", "one "),
        ("en", "on the "),
        ("en", "zorp "),
        ("en", "I'm cold turn it up "),
        ("en", "lights off except den "),
        ("zh", "关灯然后"),
        ("zh", "客厅的"),
        ("zh", "十"),
        ("zh", "锁"),
    ],
)
def test_work_grows_in_step_with_length(code, piece):
    quarter = LONGEST_TEXT // 4 // len(piece)
    assert work(TALKS[code], piece * quarter * 4) < 5.5 * work(TALKS[code], piece * quarter)


def test_work_does_not_grow_with_the_home():
    talk = Talk("en")
    small = work(talk, "turn off the reading lamp and dim the den lights")
    for number in range(1000):
        add_device(talk.home, "light", f"Bulb {number}", f"Cell {number // 10}")
    assert work(talk, "turn off the reading lamp and dim the den lights") < 1.5 * small
    assert talk.result("turn off bulb seven hundred and twelve") == "turn_off_light(device=Bulb 712)"
