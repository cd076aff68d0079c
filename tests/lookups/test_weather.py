import logging
import re
import threading
from datetime import datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from housecall.calls.call import Call
from housecall.conversation.turn import Request
from housecall.lookups.weather.days import WEEKDAYS, spans
from tests.support.lookups import WEATHER_KEY, weather_settings
from tests.support.ollama import calls, says
from tests.support.processes import free_port

each_service = pytest.mark.parametrize("service", ["open-meteo", "openweather"])
RAINY = "with an 80 percent chance of rain."
REPLIES = {
    "what's the weather": f"It's 10 degrees and rainy in Leeds. For the rest of today: rainy, 10 degrees, {RAINY}",
    "will it rain tomorrow": f"Rain is likely tomorrow. Tomorrow in Leeds: rainy, 11 degrees, {RAINY}",
    "will it snow in Beijing tonight": "Snow is unlikely. Tonight in Beijing: clear, minus 6 to minus 5 degrees.",
    "how windy will it be in paris tomorrow morning": (
        "Tomorrow morning in Paris: partly cloudy, 15 degrees, wind up to 18 kilometres an hour."
    ),
    "weather in paris texas tomorrow": "Tomorrow in Paris, Texas: clear, 31 degrees.",
    "what should I wear tomorrow": f"Tomorrow in Leeds: rainy, 11 degrees, {RAINY} Take a jacket. Take an umbrella.",
    "weather in Atlantis": "I couldn't find a place called Atlantis.",
    "weather in Paris, Ontario": "I couldn't find a place called Paris, Ontario.",
    "what was the weather yesterday": "I can't look up the weather of the past.",
    "what's the weather on february 30th": "I don't know which day you mean.",
}


@each_service
async def test_both_services_give_the_same_replies(talking, services, service):
    async with talking(weather_settings(services, service)) as say:
        replies = {text: (await say(text, None)).reply for text in REPLIES}
        too_far = (await say("what's the weather in twenty days")).reply
    assert {text: reply.partition(" That is from")[0] for text, reply in replies.items()} == REPLIES
    assert too_far == f"The forecast only reaches {15 if service == 'open-meteo' else 4} days ahead."


@each_service
async def test_in_chinese_the_capital_is_not_a_village_of_its_name(talking, services, service):
    async with talking('language = "zh"\n' + weather_settings(services, service)) as say:
        assert (await say("北京明天天气怎么样")).reply == "北京市明天晴，零下5度。"
        assert (await say("那杭州呢")).reply == "杭州明天阴，13度。"


async def test_a_week_is_told_in_brief(talking, services):
    async with talking(weather_settings(services)) as say:
        week = (await say("weather this week")).reply
        assert re.findall(r"rainy, (\d+) degrees\.", week) == ["10", "11", "12", "13", "14"]
        assert (await say("will it snow this week")).reply == (
            "Snow is unlikely. For the rest of today in Leeds: rainy, 10 degrees."
        )


async def test_a_town_with_a_namesake_is_said_with_its_region(talking, services):
    async with talking(weather_settings(services) + 'weather.units = "Fahrenheit"') as say:
        assert (await say("weather in Portland tomorrow")).reply.startswith("Tomorrow in Portland, Oregon: snowy, 50 ")


async def test_only_a_rounded_position_leaves_the_house_and_only_once(talking, services):
    place = 'place = { name = "Home Town", latitude = 53.80123, longitude = -1.54789 }'
    async with talking(weather_settings(services, place=place)) as say:
        assert services.requests == []
        await say("what's the weather")
        assert "Tomorrow in Home Town" in (await say("and tomorrow")).reply
    assert [(path, query["latitude"], query["longitude"]) for path, query in services.requests] == [
        ("/v1/forecast", "53.8", "-1.55")
    ]


async def test_with_no_home_a_town_can_be_named_afterwards(talking, services):
    async with talking(weather_settings(services, place="")) as say:
        assert "place.name" in (await say("will it rain tomorrow")).reply
        assert "Tomorrow in Paris" in (await say("in paris")).reply


@each_service
@pytest.mark.parametrize(
    ("forced", "reason"),
    [
        ((429, {"error": True, "reason": "Minutely API request limit exceeded."}), "asked too often"),
        ((502, "Bad Gateway"), "error 502"),
        ((200, "<html>Sign in to the hotel's network</html>"), "couldn't read"),
        ((200, "[" + " " * 3_000_000 + "]"), "couldn't read"),
    ],
    ids=["limit", "outage", "portal", "huge"],
)
async def test_a_fault_has_a_reason_and_passes(talking, services, service, forced, reason):
    async with talking(weather_settings(services, service)) as say:
        services.forced = forced
        assert reason in (await say("what's the weather")).reply
        services.forced = None
        assert "10 degrees" in (await say("what's the weather")).reply


async def test_a_service_that_hangs_or_is_away(talking, services):
    services.flowing.clear()
    async with talking(weather_settings(services) + "weather.timeout = 0.2") as say:
        assert (await say("what's the weather")).reply == "Open-Meteo didn't answer in time."
    async with talking(weather_settings(services).replace(str(services.server_port), str(free_port()))) as say:
        assert (await say("what's the weather")).reply == "I couldn't reach Open-Meteo."


@pytest.mark.parametrize(("key", "reply"), [(WEATHER_KEY, "10 degrees"), ("stale0key", "didn't accept the key")])
async def test_a_key_is_in_no_log(talking, services, monkeypatch, caplog, tmp_path, key, reply):
    monkeypatch.delenv("OPENWEATHER_API_KEY")
    async with talking(weather_settings(services, "openweather")) as say:
        assert "OPENWEATHER_API_KEY" in (await say("what's the weather")).reply
    assert services.requests == []
    (tmp_path / "OPENWEATHER_API_KEY").write_text(f"{key}\r\n")
    monkeypatch.setenv("CREDENTIALS_DIRECTORY", str(tmp_path))
    caplog.set_level(logging.DEBUG)
    async with talking(weather_settings(services, "openweather")) as say:
        turn = await say("what's the weather")
    assert reply in turn.reply
    assert set(services.asked("appid")) == {key}
    assert "httpcore" in caplog.text
    assert key not in f"{caplog.text} {turn.as_json()} {turn.explanation}"


WITH_MODELS = "model.enabled = true\nmodel.calling = 'tools'\nchat.enabled = true\n"


async def test_only_judgement_needs_a_model_and_places_are_looked_up_side_by_side(talking, services, fake_ollama):
    fake_ollama.on_chat = says("Hangzhou is warmer, at 12 degrees.")
    async with talking(WITH_MODELS + weather_settings(services)) as say:
        await say("will it rain tomorrow", None)
        assert fake_ollama.chats == []
        services.meeting = threading.Barrier(2)
        turn = await say("is Hangzhou warmer than Beijing")
    assert turn.reply.startswith("Hangzhou is warmer, at 12 degrees.")
    assert [source.name for source in turn.sources] == ["Open-Meteo"]
    assert "minus 6 degrees" in fake_ollama.chats[-1]["messages"][-1]["content"]


@pytest.mark.parametrize(
    ("text", "place", "sent"),
    [
        ("how would you rate paris for rain", "Paris", ["Paris"]),
        ("how would you rate our odds for rain", "Paris", ["Leeds"]),
        ("how would you rate our odds in Hangzhou for rain", "Paris", []),
        ("it's so cold in Beijing today, can you recommend a film", "Beijing", []),
    ],
)
async def test_a_model_sends_out_no_place_that_was_not_asked_about(talking, services, fake_ollama, text, place, sent):
    fake_ollama.on_tools = calls(("get_weather", {"place": place, "day": "Tomorrow"}))
    async with talking(WITH_MODELS + weather_settings(services)) as say:
        await say(text)
    assert services.asked("name") == sent


async def test_a_program_may_give_a_date(talking, services):
    arguments = {"place": "Paris", "day": str(services.today + timedelta(days=9))}
    async with talking(weather_settings(services)) as say:
        turn = await say.assistant.answer(Request("a routine", calls=(Call("get_weather", arguments),)))
    day = services.today + timedelta(days=9)
    assert turn.reply == f"On {day:%A, %B} {day.day} in Paris: partly cloudy, 23 degrees."


@pytest.mark.parametrize(
    ("day", "dates"),
    [
        ("friday", [30]),
        ("wednesday", [28]),
        ("monday", [2]),
        ("next friday", [6]),
        ("weekend", [31, 1]),
        ("next weekend", [7, 8]),
        ("next week", [2, 3, 4, 5, 6]),
        ("00-03", [3]),
        ("in 4 days evening", [1]),
    ],
)
def test_days_as_seen_from_wednesday_the_28th(day, dates):
    assert [span.start.day for span in spans(day, datetime(2026, 1, 28, 9))] == dates


@given(st.datetimes(datetime(2020, 1, 1), datetime(2040, 1, 1)), st.sampled_from(WEEKDAYS))
def test_a_weekday_is_the_next_of_its_name_and_tonight_is_never_over(now, day):
    (span,) = spans(day, now)
    assert span.start.weekday() == WEEKDAYS.index(day)
    assert now < span.end <= now + timedelta(days=7)
    assert now < spans("today night", now)[0].end < now + timedelta(hours=26)
