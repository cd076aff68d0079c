import re
from typing import get_args

import pytest

from housecall.languages.language import LANGUAGES, load_language
from housecall.understanding.parser.parse import Slot, SpeechAct
from housecall.understanding.resolver.resolution import Why
from tests.corpus.topics import DOCS
from tests.understanding.reader import read, shared_reader


def without_scores(lines):
    return [re.sub(r"\b(0\.\d\d|1\.00)\b", "SCORE", line) for line in lines]


def test_it_gives_each_clause_with_its_score_and_spans_then_the_candidates_and_the_reason():
    assert without_scores(read("Set the Den Lamp to 40% and turn off the kettle").explanation) == [
        "“Set the Den Lamp to 40%”: a request, set (SCORE)",
        "its parts: target “Den Lamp”, value “40%”",
        "“and turn off the kettle”: a request, off (SCORE)",
        "its parts: target “kettle”",
        "candidates: Kettle (Kitchen), Den Lamp (Den)",
        "understood: a request with all that it needs",
    ]


def test_the_score_is_the_parsers():
    reading = read("turn off the kettle")
    [clause] = reading.parse.clauses
    assert reading.explanation[0].endswith(f"({min(clause.acts[0][1], clause.intents[0][1]):.2f})")


@pytest.mark.parametrize(
    ("said", "candidates", "reason"),
    [
        ("turn on the cellar light", "candidates that do not fit: Lounge Spots (Lounge)", "no device has that name"),
        ("set the kettle to blue", "candidates that do not fit: Kettle (Kitchen)", "cannot do that"),
        ("turn on the desk lamp", "candidates: Desk-Lamp 1 (Study), Desk-Lamp 2 (Study)", "not clear"),
        ("打开地下室的灯", "不符合的候选设备：客厅灯（客厅）", "没有执行"),
    ],
)
def test_a_failed_command_shows_its_candidates_and_why(said, candidates, reason):
    *_, listed, last = read(said).explanation
    assert listed.startswith(candidates)
    assert reason in last


def test_braces_in_a_sentence_stay_text():
    assert "{detail}" in " ".join(read("turn on the big {detail} lamp").explanation)


def test_a_remark_is_shown_apart_from_the_command():
    remark, command, *_ = read("the eggs are done, turn off the kettle").explanation
    assert remark.startswith("“the eggs are done”: a remark")
    assert command.startswith("“turn off the kettle”: a request, off")


def test_it_is_in_the_language_that_was_used():
    assert shared_reader("zh").read("turn off the lights").explanation[-1].startswith("understood")
    assert shared_reader("en").read("把灯关掉").explanation[-1] == read("把灯关掉").explanation[-1]


@pytest.mark.parametrize("code", LANGUAGES)
def test_every_reason_act_and_slot_has_a_text(code):
    tables, english = (load_language(one).data("replies/explanation") for one in (code, "en"))
    assert {table: set(texts) for table, texts in tables.items()} == {
        "explain": set(english["explain"]),
        "act": set(SpeechAct),
        "slot": set(Slot),
        "why": set(get_args(Why)),
    }


def test_the_explanation_is_as_the_manual_shows_it():
    page = (DOCS / "troubleshooting.md").read_text(encoding="utf-8")
    [(said, shown)] = re.findall(r'--explain "(.+)"\n([^`]+)```', page)
    assert without_scores(read(said).explanation) == without_scores(shown.splitlines())
