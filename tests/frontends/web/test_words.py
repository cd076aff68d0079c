"""The page has a word for each stage and part that the daemon can name, and a colour for each stage."""

import re
from pathlib import Path

import pytest

import housecall
from housecall.languages.language import load_language

SOURCE = Path(housecall.__file__).parent


def found(pattern, *globs):
    """The names in the code where they are made, so that a new one is missed here before it is on the page."""
    texts = [path.read_text(encoding="utf-8") for glob in globs for path in SOURCE.glob(glob)]
    return {name for text in texts for name in re.findall(pattern, text)}


def keys(pattern, *globs):
    return {key for table in found(pattern, *globs) for key in re.findall(r'"(\w+)":', table)}


STAGES = found(r'(?:timing\(|stage_ms\[)"(\w+)"', "**/*.py") - {"total"} | keys(r"stages = \{[^}]*", "frontends/*/*.py")
PARTS = keys(r"(?:def _?faults\(self\)(?s:.*?)|open_daemon\(.*lambda: )(\{[^}]*)", "app/*/*.py", "frontends/*/*.py")
PARTS |= found(r'\("(\w+)", settings\.\w+, dialogue\.', "app/daemon/life.py")
_HEALTH = (Path(__file__).parents[3] / "docs/mqtt.md").read_text(encoding="utf-8").partition("| Part | Is at fault")[2]
for _cell in re.findall(r"(?m)^\|[^|]*", _HEALTH.partition("\n\n")[0]):  # features name theirs in ways of their own
    PARTS |= set(re.findall(r"`(\w+)`", _cell))


@pytest.mark.parametrize("code", [path.parent.name for path in SOURCE.glob("languages/*/page.toml")])
def test_stages_and_parts_have_words(code):
    words = load_language(code).data("page")
    assert words["stages"].keys() == STAGES
    assert words["health"]["parts"].keys() == PARTS


def test_each_stage_has_its_own_colour():
    colours = dict(found(r'\[data-stage="(\w+)"\] \{ --stage: (#\w+)', "frontends/web/static/*.css"))
    assert colours.keys() == STAGES
    assert len(set(colours.values())) == len(STAGES)
