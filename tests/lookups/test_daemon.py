"""All three through the real daemon and broker."""

import re
import tomllib

import pytest

from housecall.settings.root import Settings
from tests.support.checkout import ROOT
from tests.support.daemon import ask_over_mqtt, housecall, run_daemon
from tests.support.houses import HOME
from tests.support.lookups import weather_settings
from tests.support.processes import wait_until

SAID = {
    "en": (
        "It's so cold in Beijing today, I want to stay at home, can you recommend some good films?",
        "It's so cold in Beijing today, I want to go out, should I wear more?",
        "It's so cold in Beijing today, I want to travel to Hangzhou, will it be warmer?",
        "search the web for otters",
        "what does error E4 on the dishwasher mean",
    ),
    "zh": (
        "今天北京好冷，我想待在家里，帮我推荐几部好看的电影？",
        "今天北京好冷，我想出门，要穿多点么？",
        "今天北京好冷，我想去杭州旅游，会不会更暖和些？",
        "上网查一下水獭",
        "洗碗机显示E4是什么意思",
    ),
}


@pytest.mark.parametrize(
    ("code", "service", "coat"), [("en", "openweather", "winter coat"), ("zh", "open-meteo", "羽绒服")]
)
def test_weather_search_and_documents(broker, spy, services, tmp_path, empty_cache, code, service, coat):
    (tmp_path / "papers").mkdir()
    (manual := tmp_path / "papers/dishwasher.md").write_text("E4: Water is leaking.")
    services.found = {"results": [{"url": "https://zoo.example/otters", "content": "Otters swim."}]}
    more = f'language = "{code}"\nsearch.url = "{services.url}"\ndocuments.folder = "papers"\n'
    (config := tmp_path / "home.toml").write_text(weather_settings(services, service) + more + HOME)
    films, clothes, trip, web, fault = SAID[code]
    with run_daemon("--broker", broker.address, "--config", config):
        assert spy.wait_for("housecall/status") == "online"
        ask_over_mqtt(spy, films)
        assert services.requests == []
        assert coat in ask_over_mqtt(spy, clothes)["text"]
        assert {*services.asked("lat"), *services.asked("latitude")} == {"39.91"}
        assert re.search(r"\b6\b.*\b12\b", ask_over_mqtt(spy, trip)["text"], re.ASCII)
        assert {*services.asked("lat"), *services.asked("latitude")} == {"39.91", "30.29"}
        found = ask_over_mqtt(spy, web)
        assert (found["text"].count("zoo.example"), "Otters swim" in found["text"]) == (1, True)
        assert found["citations"] == [{"name": "zoo.example", "location": "https://zoo.example/otters"}]
        cited = wait_until(lambda: ask_over_mqtt(spy, fault).get("citations"), 120)
        assert [source["location"] for source in cited] == [str(manual)]


def test_while_they_are_off_none_of_their_machinery_is_loaded():
    done = housecall("ask", "--demo", "--no-model", "will it rain", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert "weather.service" in done.stdout
    assert "housecall.understanding.resolver.weather" in done.stderr
    assert not re.findall(r"pypdf|lookups\.(?:service|web|documents|weather\.tool)\S*", done.stderr)


def test_the_example_turns_all_three_on():
    settings = Settings.model_validate(tomllib.loads((ROOT / "config/lookups.toml").read_text(encoding="utf-8")))
    assert all((settings.weather.service, settings.search.url, settings.documents.folder))
