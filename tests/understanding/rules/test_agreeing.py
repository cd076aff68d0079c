"""A yes may unlock a door, so only a plain one counts."""

import pytest

from housecall.understanding.meaning import Act, Answer
from tests.understanding.homes import TALKS, talk_in


def answer_to_unlocking(said):
    talk = talk_in(said)
    return talk.read(f"{'入户门解锁' if talk is TALKS['zh'] else 'unlock the street door'} → {said}").meaning


@pytest.mark.parametrize(
    "said",
    [
        *("yes", "yes please", "okay", "sure", "go ahead", "oh yes", "um, yes", "yeah do it now", "okay then"),
        *("yes, unlock the street door", "好的", "确定", "嗯，好的", "是的，谢谢", "可以啊", "对，入户门解锁"),
    ],
)
def test_a_plain_yes(said):
    assert answer_to_unlocking(said) == Answer(yes=True)


@pytest.mark.parametrize(
    "said",
    [
        *("ok wait", "okay hold on", "yes wait", "okay actually", "sure, hang on", "yes, one second", "yes sorry"),
        *("ok google", "yes alexa", "okay housecall", "yes?", "yes? okay", "yes but not now", "yes but", "yes maybe"),
        *("hmm", "oh okay", "hmm okay", "well okay", "yes, not yet", "好 等等", "好等一下", "好的稍等", "好，但是"),
        *("嗯？", "嗯", "嗯嗯", "哦好", "确定？", "确定吗", "好的小爱同学", "大概可以"),
    ],
)
def test_hesitation_is_no_yes(said):
    meaning = answer_to_unlocking(said)
    assert meaning != Answer(yes=True)
    assert not isinstance(meaning, Act)


@pytest.mark.parametrize(
    "said", ["yes unlock the street door?", "ok google unlock the street door", "yes unlock the street door, wait"]
)
def test_nor_is_it_with_the_command_repeated(said):
    assert answer_to_unlocking(said) != Answer(yes=True)


@pytest.mark.parametrize(
    ("said", "result"),
    [
        ("open the gate → yes open the gate", "answer"),
        ("open the gate to 10 percent → yes open the gate to ten percent", "answer"),
        ("open the gate → yes open the gate to 10 percent", "open_cover(position=10, device=Driveway Gate)"),
        ("open the gate to 10 percent → yes open the gate", "open_cover(device=Driveway Gate)"),
        ("open the shades → yes open the shades to 30 percent", "open_cover(position=30)"),
        ("打开纱帘 → 对，纱帘打开到百分之三十", "open_cover(position=30, device=纱帘)"),
    ],
)
def test_a_repeated_command_is_a_yes_only_with_the_same_values(said, result):
    assert talk_in(said).result(said) == result


@pytest.mark.parametrize(
    ("said", "corrects"),
    [
        ("hall light on → no turn on the kitchen light too", False),
        ("hall light on → no, also the attic", False),
        ("hall light on → no, the attic as well", False),
        ("hall light on → no, the attic", True),
        ("打开阳台灯 → 不对，卧室的灯也打开", False),
        ("打开阳台灯 → 不对，打开卧室的灯", True),
    ],
)
def test_a_no_with_a_too_adds(said, corrects):
    assert talk_in(said).read(said).meaning.corrects is corrects


@pytest.mark.parametrize(
    ("said", "reply"), [("thanks", "You're welcome."), ("oh, thank you", "You're welcome."), ("谢谢", "不客气。")]
)
def test_thanks_need_no_model(said, reply):
    assert (talk_in(said).result(said), talk_in(said).reply(said)) == ("decline", reply)


def test_thanks_leave_it_meaning_what_it_did():
    assert TALKS["en"].result("den lamp on → thanks → turn it off") == "turn_off_light(device=Den Lamp)"


@pytest.mark.parametrize(
    ("said", "yes", "answer"),
    [
        ("turn on the desk lamp", "yes", "the second one"),
        ("turn right", "okay", "ten degrees"),
        ("打开插座", "对", "第二个"),
    ],
)
def test_a_yes_to_a_choice_asks_again(said, yes, answer):
    talk = talk_in(said)
    assert talk.result(f"{said} → {yes}") == "ask"
    assert talk.reply(f"{said} → {yes}") == talk.reply(said)
    assert talk.changes(f"{said} → {yes} → {answer}") == talk.changes(f"{said} → {answer}") != {}
