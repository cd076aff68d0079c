import pytest
from hypothesis import given
from hypothesis import strategies as st

from housecall.lookups.excerpts import shortened
from tests.support.lookups import weather_settings
from tests.support.ollama import calls, says
from tests.support.processes import free_port

PAGE = {"url": "https://www.travel.example/peru", "title": "Peru", "content": "Lima is the capital of Peru ..."}


@pytest.mark.parametrize(
    ("found", "reply"),
    [
        (
            {"results": [{"url": None, "content": ""}, PAGE]},
            "Lima is the capital of Peru. That is from travel.example.",
        ),
        ({"results": [PAGE], "answers": ["Lima"]}, "Lima. That is from SearXNG."),
        ({"answers": [{"answer": "Lima", "url": "https://a.example/"}]}, "Lima. That is from a.example."),
        (
            {"infoboxes": [{"id": "https://en.wikipedia.org/wiki/Lima", "content": "A city."}]},
            "A city. That is from wikipedia.org.",
        ),
        ({}, "I found nothing on the web about the capital of Peru."),
        ({"unresponsive_engines": [["brave", "timeout"]]}, "SearXNG got no answer from its search engines."),
    ],
)
async def test_the_best_passage_is_read_with_its_source(talking, services, found, reply):
    services.found = found
    async with talking(f'search.url = "{services.url}/search/"') as say:
        assert (await say("look up the capital of Peru")).reply == reply


async def test_faults_say_their_fix(talking, services):
    async with talking(f'search.url = "{services.url}"') as say:
        services.formats.remove("json")
        assert "add json to search.formats" in (await say("look up otters")).reply
        services.forced = 429, "Too Many Requests"
        assert "limiter.toml" in (await say("look up otters")).reply
    services.flowing.clear()
    async with talking(f'search = {{ url = "{services.url}", timeout = 0.2 }}') as say:
        assert (await say("look up otters")).reply == "SearXNG didn't answer in time."


async def test_a_query_stays_text(talking, services):
    async with talking(f'search.url = "{services.url}"') as say:
        await say("search the web for !!g salt & pepper :fr #1&format=csv")
    assert services.requests == [
        ("/search", {"q": "g salt & pepper fr #1&format=csv", "format": "json", "language": "en"})
    ]


async def test_a_model_may_search_and_answers_from_the_passages(talking, services, fake_ollama):
    services.found = {"results": [PAGE | {"content": "Ana Ruiz won the marathon."}]}
    fake_ollama.on_tools = calls(("search_web", {"query": "marathon winner"}))
    fake_ollama.on_chat = says("Ana Ruiz did.")
    models = "rules = false\nmodel.enabled = true\nmodel.calling = 'tools'\nchat.enabled = true"
    async with talking(f'search.url = "{services.url}"\n{models}') as say:
        turn = await say("who won the marathon")
    assert services.asked("q") == ["marathon winner"]
    assert turn.reply.startswith("Ana Ruiz did.")
    assert "travel.example" in turn.reply
    assert "[1] travel.example: Ana Ruiz won" in fake_ollama.chats[-1]["messages"][-1]["content"]


@given(st.text(), st.integers(30, 300))
def test_an_excerpt_is_one_short_line(text, longest):
    said = shortened(text, longest)
    assert said.isprintable()
    assert said.endswith((".", "。"))
    assert len(said.encode()) <= longest + 3


async def test_a_proxy_is_for_the_weather_alone_and_what_cannot_be_followed_is_named(talking, services, monkeypatch):
    for name in ("NO_PROXY", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
    for name in ("ALL_PROXY", "all_proxy"):
        monkeypatch.setenv(name, f"socks4://127.0.0.1:{free_port()}")
    async with talking(f'{weather_settings(services)}search.url = "{services.url}"') as say:
        assert "proxy" in (await say("what's the weather")).reply
        assert "found nothing" in (await say("search the web for otters")).reply
        services.forced = 308, ""
        assert "another address" in (await say("search the web for otters")).reply
