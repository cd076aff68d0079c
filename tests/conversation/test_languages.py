"""Either language at any time."""

import asyncio

import pytest

from tests.schedules.household import household, language_of

UNLOCK = {"en": "unlock the street door", "zh": "把Shed Door解锁"}


@pytest.mark.parametrize("default", ["en", "zh"])
async def test_the_reply_is_in_the_language_that_was_used(broker, default):
    async with household(broker, "en", language=default) as family:
        assert await family.say("turn off the hall light") == "Turned off Hall Light."
        assert await family.say("把厨房的灯关掉") == "已关闭Island Pendants。"
        assert language_of(await family.say("现在几点")) == "zh"
        assert language_of(await family.say("what time is it")) == "en"
        assert language_of(await family.say("")) == default


async def test_a_name_in_the_other_language_does_not_count(broker):
    async with household(broker, "zh") as family:
        assert await family.say("turn off the 卧室台灯") == "Turned off 卧室台灯."
    async with household(broker, "en") as family:
        assert await family.say("关掉Attic Light") == "已关闭Attic Light。"


@pytest.mark.parametrize("yes", [{"en": "yes", "zh": "确定"}, {"en": "ok", "zh": "ok"}], ids=["own words", "ok"])
@pytest.mark.parametrize("default", ["en", "zh"])
async def test_two_conversations_at_once_keep_their_languages_through_a_yes(broker, default, yes):
    async with household(broker, "en", language=default) as family:
        for said in (UNLOCK, yes):
            assert not family.done
            replies = await asyncio.gather(*(family.say(text, conversation=code) for code, text in said.items()))
            assert [*map(language_of, replies)] == ["en", "zh"], replies
    assert sorted(family.done) == ["Shed Door: locked=False", "Street Door: locked=False"]


async def test_a_timed_order_that_is_repeated_in_the_other_language_is_kept_once(broker):
    async with household(broker, "en", demo=True) as family:
        await family.say("turn off the hall light every day at 7 pm → 每天晚上七点把走廊的灯关掉")
        assert family.scheduled == ["mon,tue,wed,thu,fri,sat,sun 19:00: 关闭Hall Light"]
        await family.say("turn off the attic light every day at 7 pm")
        assert len(family.scheduled) == 2
        reply = await family.afresh("turn on the kettle for ten minutes → 把Kettle打开二十分钟")
        assert (reply, family.scheduled) == ("已打开Kettle。我会在20分钟后关闭Kettle。", ["in 1200s: 关闭Kettle"])
