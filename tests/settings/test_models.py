import pytest

from housecall.errors import HousecallError
from housecall.settings.loading import load_settings


def chat(**table):
    return load_settings(flags={"chat": table}).chat


@pytest.mark.parametrize(
    ("api", "typed", "base"),
    [
        (" OpenAI", "https://example.test", "https://example.test/v1"),
        ("openai", " HTTPS://Example.test/v1/ ", "https://example.test/v1"),
        ("openai", "http://[::1]:8080/v1/chat/completions", "http://[::1]:8080/v1"),
        ("openai", "https://example.test/v1beta/openai/", "https://example.test/v1beta/openai"),
        ("anthropic", "https://example.test/v1", "https://example.test"),
        ("anthropic", "https://example.test/anthropic/v1/messages", "https://example.test/anthropic"),
        ("ollama", "http://attic.test:11434/", "http://attic.test:11434"),
    ],
)
def test_an_address_as_services_publish_it(api, typed, base):
    assert chat(api=api, url=typed, name="m").url == base


@pytest.mark.parametrize("name", ["/models/tuned.gguf", "@cf/meta/llama", "tuned.gguf"])
def test_another_server_s_model_is_never_taken_for_a_file_here(name):
    settings = chat(api="openai", url="http://example.test", name=name)
    assert (settings.name, settings.path) == (name, None)


@pytest.mark.parametrize(
    ("table", "advice"),
    [
        ({"api": "openai", "name": "m"}, "chat: .*the server's url"),
        ({"api": "anthropic", "url": "https://example.test"}, "chat: .*the model's name"),
        ({"api": "claude"}, "chat.api: .*'anthropic'"),
        ({"key_variable": "MY_KEY"}, "the url that the key is for"),
        ({"url": "attic.test:11434"}, "chat.url: give an address such as http://"),
        ({"url": "http://me:hunter2@example.test"}, "use key_variable"),
        ({"url": "http://example.test?key=hunter2"}, "use key_variable"),
        ({"url": "http://example.test", "key_variable": "gsk_hunter2"}, "not the key itself"),
    ],
)
def test_a_mistake_is_named_and_no_secret_is_shown(table, advice):
    with pytest.raises(HousecallError, match=advice) as raised:
        chat(**table)
    assert "hunter2" not in str(raised.value)
