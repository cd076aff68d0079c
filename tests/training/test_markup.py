import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from housecall.errors import HousecallError
from housecall.training.markup import Alternatives, Fill, Label, MarkedSpan, line_of, parts_of, read_lines, variety
from housecall.understanding.parser.parse import NO_INTENT, Slot, SpeechAct

LINES = ["# A comment", "@off kill the {target big light}", "", "@remark 太暗了，@on (打开|开)<light>[吧]"]


def read(tmp_path, content):
    (path := tmp_path / "sentences.txt").write_bytes(content)
    return list(read_lines(path))


def test_a_line_gives_its_labels_spans_choices_and_fills():
    assert line_of("@remark dark, @negated.off (a|b) {target <light>}") == (
        (Label(SpeechAct.REMARK, NO_INTENT), (" dark, ",)),
        (
            Label(SpeechAct.NEGATED, "off"),
            (" ", Alternatives((("a",), ("b",))), " ", MarkedSpan(Slot.TARGET, (Fill("light"),))),
        ),
    )


@pytest.mark.parametrize(
    "text",
    [
        "\r\n".join(LINES) + "\r\n",
        "\ufeff" + "\n".join(LINES),
        "\ufeff" + "\r\n".join(LINES[1:]),
        "\n\n \n".join(f" \t{line}  \u3000" for line in LINES),
    ],
    ids=["CRLF", "BOM before a comment", "BOM before a label", "spacing"],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, text):
    plain = read(tmp_path, "\n".join(LINES).encode())
    assert len(plain) == 2
    assert read(tmp_path, text.encode()) == plain


@pytest.mark.parametrize(
    ("broken", "fault"),
    [
        ("kill the light", "begins with a label"),
        ("@off kill the {target light", "not closed"),
        ("@off (kill|cut the light", "not closed"),
        ("@off (kill|cut] the light", "not closed"),
        ("@off kill) the light", "no bracket"),
        ("@off kill the {thing light}", "thing"),
        ("@off kill it @On and start the fan", "lower case"),
        ("@whispered.off kill it", "whispered"),
    ],
)
def test_a_broken_line_names_its_file_and_number(tmp_path, broken, fault):
    with pytest.raises(HousecallError, match=f"{re.escape(str(tmp_path))}/sentences.txt, line 5: .*{fault}"):
        read(tmp_path, "\r\n".join([*LINES, broken]).encode())


def test_a_file_in_another_encoding_is_named(tmp_path):
    with pytest.raises(HousecallError, match=r"sentences\.txt"):
        read(tmp_path, "\n".join(LINES).encode("gbk"))


SYMBOLS = st.sampled_from([*"()[]{}|<>@.* ", "{target ", "<light>", "@on ", "@negated.", "lamp", "灯"])


@settings(max_examples=300)
@given(st.lists(SYMBOLS | st.text(max_size=2), max_size=10).map("".join))
def test_any_line_is_read_or_refused(rest):
    try:
        line = line_of(f"@on {rest}")
    except ValueError:
        return
    for _, template in line:
        assert variety(template) >= 1
        assert not any(set(part) & set("()[]}|") for part in parts_of(template) if isinstance(part, str))


def written(part):
    match part:
        case tuple():
            return "".join(map(written, part))
        case Alternatives(options):
            return f"({'|'.join(map(written, options))})"
        case MarkedSpan(slot, content):
            return f"{{{slot} {written(content)}}}"
        case Fill(name):
            return f"<{name}>"
    return part


def around(templates):
    choices = st.lists(templates, min_size=1, max_size=3).map(tuple).map(Alternatives)
    return st.tuples(WORDS, choices | st.builds(MarkedSpan, st.sampled_from(Slot), templates), WORDS)


WORDS = st.text("aé灯5%,' ", min_size=1, max_size=4)


@given(st.recursive(st.tuples(WORDS) | st.just((Fill("room"),)), around, max_leaves=6))
def test_a_template_that_is_written_out_reads_back(template):
    assert line_of(f"@on{written((Fill('light'), *template))}") == (
        (Label(SpeechAct.ORDER, "on"), (Fill("light"), *template)),
    )
