import re
from pathlib import Path

import pytest

from tests.understanding.homes import talk_in
from tests.understanding.test_halting import Room
from tests.understanding.test_volume import volume_call

PAGE = (Path(__file__).parents[3] / "docs" / "what-you-can-say.md").read_text(encoding="utf-8")
EXAMPLES = re.findall(r"^\| ([^|`]+) \| `([^`]+)` \|$", PAGE.partition("| Result | Meaning |")[0], re.MULTILINE)


def test_the_page_has_examples():
    assert len(EXAMPLES) > 70


def test_no_row_of_a_table_of_results_is_passed_over():
    tables = re.findall(r"^\| Said \| Result \|\n\|---\|---\|\n((?:\|.*\n)+)", PAGE, re.MULTILINE)
    assert sum(table.count("\n") for table in tables) == len(EXAMPLES)


def test_the_explanation_is_as_shown():
    [(said, shown)] = re.findall(r'--explain "(.+)"\n([^`]+)```', PAGE)
    assert list(talk_in(said).read(said).explanation) == shown.splitlines()


@pytest.mark.parametrize(("said", "result"), EXAMPLES)
def test_example(said, result):
    talk = talk_in(said)
    assert talk.result(said) == result
    if "(" in result and "get_state" not in result:
        assert talk.changes(said), "the guard let nothing through"


def rows_under(heading):
    rows = re.findall(r"^\| (.+) \| (.+) \|$", PAGE.partition(f"## {heading}\n")[2].partition("\n## ")[0], re.MULTILINE)
    assert rows[1:]
    return [(said, result) for listed, result in rows[1:] for said in listed.split(", ")]


@pytest.mark.parametrize(("said", "result"), rows_under("Volume"))
def test_volume_example(said, result):
    arguments = {} if result == "Told" else {"by" if result[0] in "+-" else "percent": int(result)}
    assert volume_call(said) == arguments


@pytest.mark.parametrize(("said", "result"), rows_under("Stop"))
def test_stop_example(said, result):
    code = talk_in(said).code
    done = Room(code).say(f"{'lower the left shade' if code == 'en' else '拉开纱帘'} → {said}")
    assert done == "cancel" if result == "Only cancels" else done.startswith("stop_cover")
