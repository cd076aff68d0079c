"""What holds for any text. The assistant's own interpreter is used, since only that has every tool."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from housecall.languages.language import LANGUAGES, load_language
from housecall.languages.lexicon import entries
from housecall.languages.text import sentence_of, spelled, without_gaps
from housecall.understanding.meaning import LONGEST_TEXT, Act, Ask, Context, Decline, Unsure
from tests.corpus.bench import benches
from tests.corpus.case import Case
from tests.corpus.setting import setting_of
from tests.support.work import calls_made
from tests.understanding.homes import add_device
from tests.understanding.reader import Reader, shared_reader

FREE_TEXT = {"set_reminder": "text", "set_timer": "name", "search_web": "query", "announce": "text"}
OPENINGS = {
    "en": ["", "", "turn on the ", "remind me in an hour to ", "search the web for ", "announce "],
    "zh": ["", "", "打开", "一小时后提醒我", "上网查一下"],
}
AWKWARD = st.text("aZ09 .,:/'’-−½%°&$ëﬁİ灯開，？\u0301\u200b\ufeff\n\x00", max_size=30)


@settings(max_examples=300)
@given(st.text(max_size=30) | AWKWARD)
def test_the_places_of_words_lie_in_the_text_in_order(text):
    sentence = sentence_of(text)
    assert len(sentence.words) == len(sentence.places)
    assert all(sentence.words)
    assert all(0 <= start < end <= len(text) for start, end in sentence.places)
    # The words of one piece, such as "we'll", share its place.
    assert all(a == b or a[1] <= b[0] for a, b in zip(sentence.places, sentence.places[1:], strict=False))
    assert all(sentence.verbatim(at, len(sentence.words)) in text for at in range(len(sentence.words)))


def one_phrase_for_each_sense(code):
    files = ("words", "nouns", "phrases", "weather")
    return [*{entry[1:]: spelled(entry[0]) for file in files for entry in entries(code, file)}.values(), "20", "0"]


def check(reading, text):
    if parse := reading.parse:
        edges = [0, *(edge for one in parse.clauses for edge in (one.start, one.end)), len(parse.sentence.words)]
        assert edges[::2] == edges[1::2]
        for clause in parse.clauses:
            inner = [clause.start, *(edge for span in clause.spans for edge in (span.start, span.end)), clause.end]
            assert inner == sorted(inner)
            assert all(span.start < span.end for span in clause.spans)
    match reading.meaning:
        case Ask(said) | Decline(said) | Unsure(said):
            reply = load_language(reading.language).say(said)
            assert reply.endswith(("?", "？")) == isinstance(reading.meaning, Ask), reply
        case Act(calls) if text:
            pieces = (piece for call in calls for piece in call.arguments.get(FREE_TEXT.get(call.name), "").split())
            assert all(piece in without_gaps(text) for piece in pieces)  # a time may have stood between two


@pytest.mark.parametrize("code", LANGUAGES)
async def test_any_text_is_read_to_well_formed_spans_and_a_reply_that_can_be_spoken(code):
    async with benches() as bench_for:
        bench = await bench_for(setting_of(Case("", "", f"{code}; with own functions")))
        interpreter = bench.assistant.dialogue.decider.interpreter
        known = st.sampled_from(one_phrase_for_each_sense(code)) | st.sampled_from(interpreter.vocabulary())
        rest = st.lists(known | st.text(max_size=4), max_size=7).map(" ".join) | st.text() | AWKWARD
        sentences = st.tuples(st.sampled_from(OPENINGS[code]), rest).map("".join)

        @settings(max_examples=200)
        @given(sentences, sentences)
        def converse(first, second):
            check(reading := interpreter.read(first, bench.setting.area, Context()), first)
            check(interpreter.read(second, bench.setting.area, reading.context), None)  # it may quote either

        converse()


@pytest.mark.parametrize(
    ("code", "piece"),
    [
        ("en", "dim the den lamp and "),
        ("en", "lamp "),
        ("en", "the hall and "),
        ("en", "one "),
        ("en", "on the "),
        ("en", "zorp "),
        ("en", "I'm cold turn it up "),
        ("en", "lights off except den "),
        ("zh", "关灯然后"),
        ("zh", "客厅的"),
        ("zh", "十"),
        ("zh", "锁"),
    ],
)
def test_work_grows_in_step_with_length(code, piece):
    read, quarter = shared_reader(code).read, LONGEST_TEXT // 4 // len(piece)
    assert calls_made(read, piece * quarter * 4) < 5.5 * calls_made(read, piece * quarter)


def test_work_does_not_grow_with_the_home():
    reader, said = Reader("en"), "turn off the reading lamp and dim the den lights"
    small = calls_made(reader.read, said)
    for number in range(1000):
        add_device(reader.home, "light", f"Bulb {number}", f"Cell {number // 10}")
    assert calls_made(reader.read, said) < 1.5 * small
    assert reader.names(reader.read("turn off bulb seven hundred and twelve").evidence) == {"Bulb 712"}
