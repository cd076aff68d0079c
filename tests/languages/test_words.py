import pytest

from housecall.functions.lights import COLORS
from housecall.languages.language import LANGUAGES, load_language
from housecall.languages.lexicon import entries, expand
from housecall.languages.text import spelled, tokens


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Don’t touch the Café_Lamp-2!", "dont touch the cafe lamp 2"),
        ("we'll set 21.5°C", "we will set 21.5 ° c"),
        ("開著 的 燈，５０％", "开 着 的 灯 50 %"),
        ("打开TV", "打 开 tv"),
    ],
)
def test_tokens(text, words):
    assert tokens(text) == words.split()


def test_choices_in_a_phrase():
    assert sorted(" ".join(text.split()) for text in expand("(a|b) [c]")) == ["a", "a c", "b", "b c"]


@pytest.mark.parametrize("code", LANGUAGES)
@pytest.mark.parametrize("file", ["words", "nouns", "sounds", "phrases", "lookups"])
def test_word_data_is_folded_as_sentences_are(code, file):
    assert [words for words, _, _ in entries(code, file) if tokens(spelled(words)) != words] == []


@pytest.mark.parametrize("code", LANGUAGES)
def test_every_colour_and_topic_is_known(code):
    said = {(role, value) for _, role, value in entries(code, "words")}
    assert {value for role, value in said if role == "color"} <= COLORS.keys()
    assert {f"cannot.{value}" for role, value in said if role == "topic"} <= load_language(code).replies.keys()


def test_the_resolver_has_the_same_replies_in_each_language_and_only_questions_ask():
    english, chinese = (load_language(code).data("replies/understanding") for code in LANGUAGES)
    assert {table: set(texts) for table, texts in english.items()} == {
        table: set(texts) for table, texts in chinese.items()
    }
    for table, texts in (*english.items(), *chinese.items()):
        for text in texts.values():
            assert text.endswith(("?", "？")) if table == "ask" else not {"?", "？"} & set(text)
