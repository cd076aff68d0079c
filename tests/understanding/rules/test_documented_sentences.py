import re
from pathlib import Path

import pytest

from tests.understanding.homes import talk_in

PAGE = (Path(__file__).parents[3] / "docs" / "what-you-can-say.md").read_text(encoding="utf-8")
EXAMPLES = re.findall(r"^\| ([^|`]+) \| `([^`]+)` \|$", PAGE.partition("| Result | Meaning |")[0], re.MULTILINE)


def test_the_page_has_examples():
    assert len(EXAMPLES) > 70


@pytest.mark.parametrize(("said", "result"), EXAMPLES)
def test_example(said, result):
    talk = talk_in(said)
    assert talk.result(said) == result
    if "(" in result and "get_state" not in result:
        assert talk.changes(said), "the guard let nothing through"
