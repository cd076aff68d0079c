import re
from pathlib import Path
from typing import get_args

import pytest

from housecall.languages.language import load_language
from housecall.languages.lexicon import LANGUAGES
from housecall.understanding.rules.verdict import Why
from tests.understanding.bare_rules import rules_for


def explained(said):
    return rules_for(said).read(said).explanation


def test_it_gives_the_words_the_candidates_and_the_reason():
    assert explained("dim the den lamp") == (
        "words: “dim” (up or down), “the”, “den lamp” (a device's name)",
        "candidates: Den Lamp (Den)",
        "understood: every word is explained",
    )


@pytest.mark.parametrize(
    ("said", "candidates", "reason"),
    [
        ("turn on the cellar light", "candidates that do not fit: Lounge Spots (Lounge)", "no device has that name"),
        ("set the kettle to blue", "candidates that do not fit: Kettle (Kitchen)", "cannot do that"),
        ("turn on the desk lamp", "candidates: Desk-Lamp 1 (Study), Desk-Lamp 2 (Study)", "not clear"),
        ("frobnicate the den lamp", "candidates: Den Lamp (Den)", "“frobnicate” has no place"),
        ("turn on the {0} {detail} lamp", "candidates that do not fit: Reading Lamp", "nothing done"),
        ("打开地下室的灯", "不符合的候选设备：客厅灯（客厅）", "没有执行"),
    ],
)
def test_a_failed_command_shows_its_candidates_and_why(said, candidates, reason):
    *_, listed, last = explained(said)
    assert listed.startswith(candidates)
    assert reason in last


def test_it_shows_what_was_mended_and_what_was_set_aside():
    assert explained("turn on the kitchin light")[0] == "heard as: turn on the kitchen light"
    assert {"a remark: the eggs are done", "the command: kettle off"} <= {*explained("the eggs are done, kettle off")}


def test_every_language_has_every_line():
    english, chinese = (load_language(code).data("replies/explanation") for code in LANGUAGES)
    assert {table: list(texts) for table, texts in english.items()} == {
        table: list(texts) for table, texts in chinese.items()
    }
    assert set(english["why"]) == set(get_args(Why))


PAGE = (Path(__file__).parents[3] / "docs" / "what-you-can-say.md").read_text(encoding="utf-8")


def test_the_explanation_is_as_the_manual_shows_it():
    [(said, shown)] = re.findall(r'--explain "(.+)"\n([^`]+)```', PAGE)
    assert list(rules_for(said).read(said).explanation) == shown.splitlines()
