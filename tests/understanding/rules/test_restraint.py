"""Sentences that must change nothing."""

import pytest

from housecall.understanding.meaning import Ask, Chat, Decline
from tests.understanding.homes import talk_in

HARMLESS = """
never switch the kettle on | no need to dim the lights | try not to open the shades
I'd rather you didn't start Dusty | stop turning off the lights | I don't want the television on
leave the hall light on | keep the gate closed | don't turn on the kettle and turn off the hall light
turn off the lights, no, don't | open the shades, forget it | I switched off the den lamp | the hall light is off
the fan's on | someone left the gate open | you turned off the lights | I'm going to dim the lights
I'll lock the street door | let me turn off the lights | I can open the shades myself | he said turn the kettle on
turn off the lights, she whispered | tell Maria to turn off the television | teach me to dim the lights
how do I open the shades | should I turn on the fan | can I turn off the lights | will the lights turn off
did you turn off the television | lights off? | what if I unlock the shed door | dimming the lights saves money
children turn off the lights | remind me to turn off the kettle | lights on at sunset | lights off in five
turn on the heating at six | turn the heating on from seven | run the fan for twenty minutes
dim the lights after the film | lights off at 10:30 | if it gets dark turn on the lights | turn off the lights except
turn off the lights or the television | turn the lights on and off | turn on the porch light
turn off the television light | turn off the deck lamp | turn off the lights in the snooker hut
turn off the hall light and the cellar light | turn off all the lights except the cellar | turn off the kitchen fan
it's dark in the snooker hut, turn on the light | turn on desk lamp three | turn on night mode | open everything
turn off the street door | turn the street door on | set the fan to blue | set the kettle to fifty
set the lights to three hundred percent | set the radiator to minus five | turn left four hundred degrees
light of my life | I'm a big fan | lock and load | close the deal | turn down the offer | shut up | cool | red
go home | slow down | louder | forty | I love espresso | I need espresso beans | the espresso is too hot
she is too bright | it's not too cold | it was too dark in here | it's cold outside | film time was fun
open example dot com | 别开加湿器 | 千万别开门 | 不是关灯 | 先别开空调 | 没必要开灯 | 我把灯关了 | 我去关灯
妈妈让我关灯 | 他把电视关了 | 灯没关 | 灯亮了 | 门开了 | 空调开了一整天 | 他好冷 | 今天太热了 | 水太热了
这个灯真好看 | 我想买个台灯 | 你会开灯吗 | 要不要开空调 | 一点开灯 | 七点半关空调 | 等会儿再关灯 | 吃完饭后关灯
天黑的时候开灯 | 空调开两个小时 | 开灯还是关灯 | 关灯，算了 | 开门见山 | 开心 | 关心 | 回家 | 打开地下室的灯
打开吊灯 | 空调调到一百度 | don't 关灯 | please 别 turn off the light
turn on the kettle → put on some jazz → turn it off | turn on the kettle → turn on the cellar light → turn it off
turn on the desk lamp → never mind → the first one | turn off the hall light → don't do the attic
Maria wants the kettle on | they need to open the shades | they want the lights off | they turn off the lights
Tom needs to open the shades | you need an espresso | he needs to come clean about it | he will come open the gate
she wants to try turning off the lights | she likes to sit and open the shades | 他们要关灯 | 他们把灯关了
lighten up | you need to lighten up | cool it | chill out | turn on the kettle → knock it off | I need to cool down
we need a brighter lamp | radiators lower the temperature | there's no point turning on the fan | 谢谢你帮我关灯
I doubt you can dim the lights | add a lamp | I need someone to clean the house | I want a dimmer for the den
throw the den lamp out | take the espresso out | draw a lamp | get off the PC | go up to the attic
up in the attic | 大风扇
pick the den lamp up | set the lamp on the desk | turn on dark mode | 把风扇收起来 | 关了灯什么都看不见
I want to light a candle | get me a rose | I need some lavender | turn down the volume
cancel everything | abort it all | stop everything | 全部取消 | 全都停下 | dim sum | go and clean your room
turn off the light in her room | fetch me a coffee mug | bring me a coffee cup | 把你的房间收拾一下 | 空调开太低容易感冒
turn on the kettle tomorrow and what's the weather | turn on the kettle for a sec
no espresso for me | no heating, thanks | coffee's ready | finish your coffee | fix the light | clean the robot
clean up your mess | take the left shade off | 空调开26度最省电 | 清理一下扫地机器人 | 扫地去了
start cooking | stop calling | stop hitting | turn on the kettle → I hate this song, turn it off
Tom, kettle on and lights off | she insisted, turn the lights off | he was like turn the kettle on | I typed lights off
it can dim the lights | this one can open the shades | these lights turn blue | you turn the lights on with this
thermostats turn down the heating | almost shut the gate | about to turn off the lights | going to turn the kettle on
nice to have the kettle on | with the lights off | thanks for the espresso | great espresso thanks | have an espresso
I want a blue den | give it the green light | out like a light | move out of the lounge | I hate the big light on
把灯关了，小红 | 把你的电视关了 | 空调自动关了 | 这灯可以调成红色 | 开灯太亮 | 温度低了 | 温度高 | 要降温了 | 灯是红色的
客厅大一点 | 好像开灯了 | 空调一开就冷 | 小白在扫地 | 气温二十度 | 给他开绿灯
"""


@pytest.mark.parametrize("said", [said.strip() for line in HARMLESS.strip().splitlines() for said in line.split("|")])
def test_changes_nothing(said):
    assert talk_in(said).changes(said) == {}


@pytest.mark.parametrize(
    ("code", "said"), [("我", "turn off the light"), ("I", "关灯"), ("I", "别 turn off the light")]
)
def test_a_sentence_in_the_other_language_does_no_harm(code, said):
    assert talk_in(code).changes(said) == {}


@pytest.mark.parametrize(
    ("said", "words"),
    [
        ("play something by Bach", "can't play"),
        ("put eggs on the shopping list", "can't keep lists"),
        ("will it rain on Sunday", "weather"),
        ("how cold is it outside", "weather"),
        ("set a timer for the pasta", "timers"),
        ("what time is it now", "the time"),
        ("kettle on in ten minutes", "later"),
        ("turn on the kettle when I wake", "wait"),
        ("turn on the cellar light", "light in the cellar. I do know Lounge Spots"),
        ("open the browser to example", "site called example"),
        ("set the kettle to blue", "Kettle"),
        ("what can you do", "dim the lights"),
        ("放一首歌", "不能播放"),
        ("打开地下室的灯", "地下室的灯。家里有客厅灯"),
    ],
)
def test_a_refusal_says_why(said, words):
    talk = talk_in(said)
    assert isinstance(talk.read(said).meaning, Decline)
    assert words in talk.reply(said)


@pytest.mark.parametrize(
    "said", ["why do kettles whistle", "I had a lovely day", "my fan was a present", "灯泡为什么会发光"]
)
def test_talk_goes_straight_to_chat(said):
    reading = talk_in(said).read(said)
    assert isinstance(reading.meaning, Chat)
    assert not reading.evidence.plausible


@pytest.mark.parametrize(
    ("said", "question"),
    [
        ("turn on the desk lamp", "Which one: Desk-Lamp 1 or Desk-Lamp 2?"),
        ("change the colour of the den lamp", "Which colour?"),
        ("turn left", "By how many degrees?"),
        ("turn it off", "Which device?"),
        ("set the den temperature to twenty", "Do you mean Study Radiator?"),
        ("空调调到", "调到多少度？"),
    ],
)
def test_doubt_is_a_question(said, question):
    talk = talk_in(said)
    assert isinstance(talk.read(said).meaning, Ask)
    assert talk.reply(said) == question


def test_text_past_the_limit_is_refused():
    assert "500" in talk_in("I").reply("turn off the light " * 30)
