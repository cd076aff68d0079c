import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from housecall.languages.language import load_language
from housecall.speaking.sentences import LONGEST_SENTENCE, Sentences

ABBREVIATIONS = load_language("en").data("models")["chat"]["abbreviations"]
CALL = '{"name": "turn_on_light", "arguments": {"device": "a \\"}\\" b. c"}}'


def spoken(*chunks):
    splitter = Sentences(ABBREVIATIONS)
    return [sentence for chunk in chunks for sentence in splitter.feed(chunk)] + splitter.finish()


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("One. Two! Three? Four", ["One.", "Two!", "Three?", "Four"]),
        ("It is 21.5 °C. Warm.", ["It is 21.5 °C.", "Warm."]),
        ("-5 is cold. 3.14 is pi.", ["-5 is cold.", "3.14 is pi."]),
        ("1.5 litres is enough.", ["1.5 litres is enough."]),
        ("Dr. Who met J. K. Smith in the U.S. once.", ["Dr. Who met J. K. Smith in the U.S. once."]),
        ("Fruit, e.g. pears. It's Bob's. Yes.", ["Fruit, e.g. pears.", "It's Bob's.", "Yes."]),
        ('He said "Go." She went.', ['He said "Go."', "She went."]),
        ("See example.org now.", ["See example.org now."]),
        ("42. That is the answer.", ["42.", "That is the answer."]),
        ("2 * 3 < 7 in C#.", ["2 × 3 < 7 in C#."]),
        ("现在21.5度。明天呢？不知道！", ["现在21.5度。", "明天呢？", "不知道！"]),
        ("你好!今天好.再见", ["你好!", "今天好.", "再见"]),
        (
            "# Tips\n\n**Rest** well:\n- Sleep _early_\n* Eat `less`\n---\n",
            ["Tips.", "Rest well:", "Sleep early.", "Eat less."],
        ),
        ("1. Boil it.\n2) Pour it. 3. Drink.", ["Boil it.", "Pour it.", "Drink."]),
        ("## 做法\n1、烧水\n2.泡茶\n", ["做法。", "烧水。", "泡茶。"]),
        ("**Yes.** See [the guide](http://a.b/c?d).", ["Yes.", "See the guide."]),
        ("| a | b |\n|---|:-:|\n", ["a, b."]),
        ("Hi 👋🏽! Nice 👨‍👩‍👧 day ☀️.", ["Hi!", "Nice day."]),
        ("<think>Hm. They ask.\n</think>\n\nBlue.", ["Blue."]),
        ("Blue. <THINK>Or is it. Let me", ["Blue."]),
        ("Blue. <thi", ["Blue."]),
        ("they ask about the sky</think>Blue.", ["Blue."]),
        (f"Right. {CALL} Next.", ["Right.", "Next."]),
        (f"[{CALL},\n{CALL}]", []),
        (f"<tool_call>\n{CALL}\n</tool_call>", []),
        (f"```json\n{CALL}\n```\nThere.", ["There."]),
        ('{"name": "turn_on_light", "argu', []),
        ("[turn_on_light(brightness=50)]", []),
        ("Bye.<|im_end|>", ["Bye."]),
    ],
)
def test_only_whole_sentences_of_words_are_spoken_however_the_reply_is_cut(reply, expected):
    assert spoken(reply) == expected
    assert spoken(*reply) == expected


def test_a_sentence_is_out_as_soon_as_its_end_is_certain():
    splitter = Sentences()
    assert [splitter.feed(chunk) for chunk in ("It is blue", ".", " Light", " scatters", "。")] == [
        [],
        [],
        ["It is blue."],
        [],
        ["Light scatters。"],
    ]


def test_a_run_with_no_full_stop_is_spoken_in_parts_and_loses_nothing():
    for run, glue in (("and on, and on " * 100, " "), ("很长" * 500, "")):
        parts = spoken(run)
        assert max(map(len, parts)) <= LONGEST_SENTENCE
        assert glue.join(parts).replace(",", "") == run.strip().replace(",", "")


def cut(text, places):
    edges = [0, *sorted(place % (len(text) + 1) for place in places), len(text)]
    return [text[start:end] for start, end in itertools.pairwise(edges)]


CUTS = st.lists(st.integers(0, 2000), max_size=12)
WORDS = st.sampled_from(["blue", "sky", "21.5", "Dr. Lee", "3,000", "it's", "温度", "50%"])
SENTENCES = st.builds(
    lambda words, end: f"The {' '.join(words)} here{end}", st.lists(WORDS, min_size=1), st.sampled_from(".!?。")
).filter(lambda sentence: len(sentence) < 200)
SECRETS = st.sampled_from(
    ["", "<think>Secret. More {\n</think>", CALL, f"<tool_call>{CALL}</tool_call>", "```\nsecret. x\n```", "🙂"]
)


@given(st.lists(st.tuples(SECRETS, SENTENCES), max_size=5), st.sampled_from(["", "<think>Secret. So", '{"a. b']), CUTS)
def test_sentences_come_back_whole_from_among_what_must_not_be_spoken(parts, unclosed, places):
    reply = "".join(f"{secret} {sentence} " for secret, sentence in parts) + unclosed
    assert spoken(*cut(reply, places)) == [sentence for _, sentence in parts]


@given(st.lists(st.text(max_size=6) | st.sampled_from([*'.。\n{}"*`<>1 ', "<think>", "```"])).map("".join), CUTS)
def test_any_text_gives_the_same_clean_sentences_wherever_it_is_cut(reply, places):
    sentences = spoken(*cut(reply, places))
    assert sentences == spoken(reply)
    for sentence in sentences:
        assert any(map(str.isalnum, sentence))
        assert not set(sentence) & set("*`{}\n")
