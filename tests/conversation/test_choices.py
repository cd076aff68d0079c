"""An open question's choices come before any other reading."""

import pytest

HOME = """
Kitchen | light | kitchen spot 1 | on
Kitchen | light | kitchen spot 2 | on
Landing | light | First floor light | on
Nursery | light | Emma's lamp | on
Nursery | light | Emma's night light | on
"""
HOME_ZH = """
厨房 | light | 射灯1 | on
厨房 | light | 射灯2 | on
卧室 | light | 左边台灯 | on
卧室 | light | 右边台灯 | on
"""


@pytest.mark.parametrize(
    ("home", "order", "answers"),
    [
        (
            HOME,
            "turn off Emma's light",
            {
                "the first one": "Emma's lamp",
                "first": "Emma's lamp",
                "the first light": "Emma's lamp",
                "the second one": "Emma's night light",
                "spot 1": "kitchen spot 1",
                "the last one": "Emma's night light",
                "kitchen spot 1": "kitchen spot 1",
                "turn off kitchen spot 2": "kitchen spot 2",
            },
        ),
        (HOME_ZH, "关掉台灯", {"第一个": "左边台灯", "第二个": "右边台灯", "关掉射灯1": "射灯1"}),
    ],
    ids=["en", "zh"],
)
async def test_a_number_counts_among_the_choices_unless_a_whole_name_is_said(furnished, home, order, answers):
    done = {}
    async with furnished(home) as say:
        for answer in answers:
            assert (await say(order, answer)).endswith(("?", "？"))
            await say(answer, answer)
            done[answer] = " and ".join(say.done)
            say.done.clear()
    assert done == answers


async def test_a_choice_comes_before_a_routine_with_the_same_words(furnished):
    async with furnished(HOME, routines=[{"phrases": ["night light"], "steps": ["turn off kitchen spot 2"]}]) as say:
        await say("turn off Emma's light → night light → night light")
    assert say.done == ["Emma's night light", "kitchen spot 2"]
