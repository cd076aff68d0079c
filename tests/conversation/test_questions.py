"""Questions about several devices, about what is running, and in another unit."""

import json
from dataclasses import replace

import pytest

from housecall.calls.call import Call, Origin
from tests.support.switchboard import entity

HOME = """
Hall | lock | Front Door | locked
Kitchen | lock | Back Door | unlocked
Hall | binary_sensor/window | Hall Window | closed
Loft | binary_sensor/window | Loft Window | open
Hall | light | Hall Light | off
Loft | light | Loft Light | on
Kitchen | light | Pendant | off
"""
HOME_ZH = """
玄关 | lock | 前门 | locked
厨房 | lock | 后门 | unlocked
玄关 | binary_sensor/window | 玄关窗户 | closed
阁楼 | binary_sensor/window | 阁楼窗户 | open
玄关 | light | 玄关灯 | off
阁楼 | light | 阁楼灯 | on
"""
NOT_LOCKED = "No. Back Door is unlocked. Front Door is locked."
ANSWERS = {
    HOME: {
        "are the doors locked": NOT_LOCKED,
        "did I lock up": NOT_LOCKED,
        "did I lock the doors": NOT_LOCKED,
        "is the house locked": NOT_LOCKED,
        "is everything locked": NOT_LOCKED,
        "are the front door and the back door locked": NOT_LOCKED,
        "are the doors unlocked": "Yes. Back Door is unlocked. Front Door is locked.",
        "is any door unlocked": "Yes. Back Door is unlocked.",
        "is any door locked": "Yes. Front Door is locked.",
        "is the front door locked": "Yes. Front Door is locked.",
        "are the windows closed": "No. Loft Window is open. Hall Window is closed.",
        "is any window open": "Yes. Loft Window is open.",
        "which windows are open": "Loft Window is open.",
        "are all the lights off": "No. Loft Light is on. Hall Light and Pendant are off.",
        "are all the lights on": "No. Hall Light and Pendant are off. Loft Light is on.",
        "are the hall light and the loft light on": "No. Hall Light is off. Loft Light is on.",
        "is the hall light or the loft light on": "Yes. Loft Light is on.",
        "are any lights on": "Yes. Loft Light is on.",
        "how many lights are off": "2 of 3. Hall Light and Pendant are off.",
    },
    HOME_ZH: {
        "门锁好了没有": "没有。后门没锁。前门锁着。",
        "门都锁了吗": "没有。后门没锁。前门锁着。",
        "锁门了吗": "没有。后门没锁。前门锁着。",
        "窗户关了吗": "没有。阁楼窗户开着。玄关窗户关着。",
        "有没有窗户开着": "是的。阁楼窗户开着。",
        "所有的灯都关了吗": "没有。阁楼灯开着。玄关灯关着。",
        "灯都开着吗": "没有。玄关灯关着。阁楼灯开着。",
        "哪些灯没关": "阁楼灯开着。",
        "有几盏灯开着": "2个里有1个。阁楼灯开着。",
    },
    HOME.replace("unlocked", "locked").replace("open", "closed"): {
        "are the doors locked": "Yes. They are all locked.",
        "is any window open": "No. They are all closed.",
        "which windows are open": "None. They are all closed.",
    },
    HOME.replace("unlocked", "?").replace("open", "offline"): {
        "did I lock up": "I can't be sure. The state of Back Door is unknown. Front Door is locked.",
        "is any window open": "I can't be sure. Loft Window is offline. Hall Window is closed.",
        "how many doors are locked": "At least 1 of 2. Front Door is locked. The state of Back Door is unknown.",
    },
    HOME + "Shed | lock | Shed Door | ?": {
        "are the doors locked": "No. Back Door is unlocked. The state of Shed Door is unknown. Front Door is locked.",
    },
    "\n".join(f"Hall | light | Spot {number} | {'on' if number < 10 else 'off'}" for number in range(1, 31)): {
        "are all the lights off": "No. 9 lights are on, among them Spot 1, Spot 2 and Spot 3. 21 others are off.",
    },
    """
    Kitchen | switch | Dishwasher | on
    Kitchen | sensor/power | Dishwasher power | 0 W
    Kitchen | switch | Dryer plug | on
    Kitchen | sensor/power | Dryer power | 1.2 kW
    Kitchen | switch | Pump | on
    Kitchen | sensor/power | Pump house power | 900 W
    Kitchen | switch | Washer | on
    Kitchen | sensor/power | Washer power | offline
    Kitchen | switch | Kettle | off
    Kitchen | fan | Tower Fan | on
    """: {
        "is the dishwasher still running": "No. Dishwasher is switched on, but drawing next to no power.",
        "is the dishwasher on": "Yes. Dishwasher is on.",
        "is the dryer running": "Yes. Dryer plug is running.",
        "is the pump running": "I can't be sure. Pump is switched on.",
        "is the washer still going": "I can't be sure. Washer is switched on.",
        "is the kettle running": "No. Kettle is off.",
        "is the fan running": "Yes. Tower Fan is on.",
    },
    """
    厨房 | switch | 洗碗机插座 | on
    厨房 | sensor/power | 洗碗机插座功率 | 0.4 W
    厨房 | switch | 洗衣机 | on
    厨房 | sensor/power | 洗衣机功率 | 350 W
    厨房 | sensor/temperature | 厨房温度 | 25 °C
    """: {
        "洗碗机还在运行吗": "没有。洗碗机插座通着电，但几乎没有耗电。",
        "洗衣机还在工作吗": "是的。洗衣机在运行。",
        "厨房温度是多少华氏度": "厨房温度是77华氏度。",
    },
}


@pytest.mark.parametrize("home", ANSWERS, ids=range(len(ANSWERS)))
async def test_the_answer_is_true_of_all_that_was_asked_about(furnished, home):
    async with furnished(home) as say:
        assert {question: await say(question, question) for question in ANSWERS[home]} == ANSWERS[home]
    assert not say.done


@pytest.mark.parametrize("arguments", [{}, {"kind": "lock"}, {"kind": "door"}])
async def test_a_call_about_locks_with_no_room_is_about_the_whole_home(furnished, arguments):
    async with furnished(HOME) as say:
        assert await say(calls=(Call("get_state", arguments | {"state": "locked"}, Origin.MCP),)) == NOT_LOCKED


async def test_a_plugs_own_sensor_is_found_whatever_it_is_called(furnished):
    async with furnished("Hall | switch | Dryer | on\nHall | sensor/power | Load | 800 W") as say:
        say.home.put(replace(say.home.get("d1"), part_of="d0"))
        assert await say("is the dryer running") == "Yes. Dryer is running."


def announce(spy, *entities):
    for topic, config in entities:
        spy.publish(topic, json.dumps(config), retain=True)


async def test_a_temperature_is_given_in_the_unit_that_was_asked_for(talking, spy):
    topics = {"curr_temp_t": "~/now", "temp_cmd_t": "~/target/set", "temp_stat_t": "~/target"}
    announce(spy, entity("climate", "nursery", "Nursery thermostat", temp_unit="F", **topics))
    spy.publish("nursery/now", "77", retain=True)
    spy.publish("nursery/target", "59", retain=True)
    async with talking() as say:
        replies = [
            (await say(question, question)).reply
            for question in (
                "what is the temperature in the nursery in celsius",
                "what is the temperature in the nursery in fahrenheit",
                "what is the nursery thermostat set to in celsius",
            )
        ]
    assert replies == [
        "It is 25 degrees Celsius at Nursery thermostat.",
        "It is 77 degrees Fahrenheit at Nursery thermostat.",
        "Nursery thermostat is set to 15 degrees Celsius.",
    ]


@pytest.mark.parametrize("name", ["Studio", "Bay"])
async def test_the_verb_tells_a_light_from_a_blind_of_the_same_name(furnished, name):
    async with furnished(f"{HOME}Studio | light | {name} | off\nStudio | cover/blind | {name} | closed") as say:
        light, blind = (device for device in say.home.devices if device.name == name)
        await say(f"turn on the {name}")
        assert [*say.home.state(light).values(), *say.home.state(blind).values()] == [True, "closed"]
        assert await say(f"is the {name} on") == f"Yes. {name} is on."
        assert await say(calls=(Call("get_state", {"device": name, "state": "open"}),)) == f"No. {name} is closed."
        await say(f"open the {name} → switch off the {name}")
        assert [*say.home.state(light).values(), *say.home.state(blind).values()] == [False, "open"]
