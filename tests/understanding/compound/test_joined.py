"""Two requests in one sentence, with no model."""

import pytest

from tests.schedules.household import Time, household, language_of

CODES = pytest.mark.parametrize("code", ["en", "zh"])
# Said: the calls that are made, in order.
BOTH = """
what's the weather and lock the shed door = get_weather lock_door
turn off the hall light and tell me the weather = turn_off_light get_weather
what's the weather in paris turn on the kettle = get_weather turn_on_switch
turn on the kettle, what's the weather in Paris and Leeds, and lock the shed door = turn_on_switch get_weather get_weather lock_door
what's the weather and lock the shed door at 11 pm = get_weather schedule
what's the weather and turn on the desk lamp → the first = turn_on_light
what's the weather and turn on the kettle → turn it off = turn_off_switch
what's the weather and turn on the kettle → and tomorrow = get_weather
tell me if it's going to snow and turn on the kettle = get_weather turn_on_switch
what time is it and turn on the kettle = get_time turn_on_switch
search the web for otters and turn on the kettle = search_web turn_on_switch
set a timer for five minutes and what's the weather = set_timer get_weather
set a timer for five minutes → cancel the timer and turn on the kettle = cancel_schedule turn_on_switch
is the street door locked and what's the weather = get_state get_weather
set a timer and turn on the kettle = turn_on_switch
set a timer and turn on the kettle → three minutes = set_timer
明天天气怎么样，七点叫我起床 = get_weather set_alarm
turn on the kettle and set a timer → three minutes = set_timer
remind me to call mum at five and turn on the kettle = set_reminder turn_on_switch
remind me at five to call mum and also turn on the kettle = set_reminder turn_on_switch
今天天气怎么样把阳台灯打开 = get_weather turn_on_light
关掉阳台灯然后告诉我天气 = turn_off_light get_weather
打开风扇顺便查一下明天天气 = turn_on_fan get_weather
打开风扇，现在几点 = turn_on_fan get_time
十分钟后提醒我关火，顺便把风扇打开 = set_reminder turn_on_fan
""".strip()  # noqa: E501
NO_ORDER_FOR_NOW = """
is it warm enough to go out and turn off the lights | should i take an umbrella and close the left shade
search the web for how to unplug it and turn off the kettle | remind me at five to call mum and turn off the lights
remind me to lock the shed door at nine and turn off the lights | what's the weather and don't lock the shed door
what's the weather and lock the shed door, never mind | every morning tell me the weather and open the left shade
turn on the kettle and tell me the weather when i get home | what's the weather and is the kettle on
google smart plugs that turn on and turn off the kettle | check if it's snowing and close the left shade
cancel the alarm and the kettle on
明天早上告诉我天气然后打开风扇 | 今天天气怎么样别开风扇 | 今天冷吗，要不要开空调 | 十分钟后提醒我关火，把风扇打开
""".strip().replace("\n", " | ")


def looking_up(services):
    weather = {"service": "open-meteo", "url": services.url, "geocoding_url": services.url}
    return {"demo": True, "weather": weather, "place": {"name": "Leeds"}, "search": {"url": services.url}}


@CODES
async def test_both_are_done_and_an_order_that_may_be_none_is_not(broker, services, monkeypatch, code):
    Time(monkeypatch)
    wanted = dict(line.split(" = ") for line in BOTH.splitlines() if language_of(line) == code)
    found, turns = {}, []
    async with household(broker, code, **looking_up(services)) as family:
        family.assistant.watchers.append(turns.append)
        for said in wanted:
            await family.afresh(said)
            found[said] = " ".join(call.name for call in turns[-1].calls)
        assert found == wanted
        for said in (said for said in NO_ORDER_FOR_NOW.split(" | ") if language_of(said) == code):
            await family.afresh(said)
            assert family.done == [], said


@pytest.mark.parametrize(
    ("code", "sentences"),
    [
        ("en", ["what's the weather and turn on the kettle", "turn on the kettle and tell me the weather"]),
        ("zh", ["今天天气怎么样，打开加湿器", "打开加湿器然后告诉我天气"]),
    ],
)
async def test_with_the_weather_off_the_command_runs_and_the_reply_says_why_there_is_none(broker, code, sentences):
    async with household(broker, code, demo=True) as family:
        for said in sentences:
            assert "weather.service" in await family.afresh(said)
            assert len(family.done) == 1, said
