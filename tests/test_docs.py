"""The manual's links lead somewhere, and its commands work."""

import re
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote

import pytest

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/**/*.md")])


def prose(page):
    return re.sub(r"(?ms)^\s*```.*?^\s*```", "", page.read_text(encoding="utf-8"))


def anchors(page):
    """As GitHub makes them from headings."""
    headings = re.findall(r"(?m)^#+ (.+)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.strip().lower()).replace(" ", "-") for heading in headings}


def broken_links(page):
    links = re.findall(r'(?:\]\(|\bsrc=")([^)"\s]+)', re.sub(r"`[^`\n]*`", "", prose(page)))
    for link in (link for link in links if not re.match(r"\w+:", link)):
        path, _, anchor = unquote(link).partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield link


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_anchors_resolve(page):
    assert list(broken_links(page)) == []


def test_a_broken_link_is_found(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("# The `run` step\n[a](#the-run-step) [b](page.md#gone) ![c](lost.png) [d](https://x.invalid)")
    assert list(broken_links(page)) == ["page.md#gone", "lost.png"]


@pytest.mark.parametrize("page", [page for page in PAGES if "-m venv" in page.read_text()], ids=lambda page: page.name)
@pytest.mark.parametrize(("python3", "chosen"), [(sys.executable, "python3"), ("/bin/false", "python3.11")])
def test_an_environment_is_made_with_a_python_that_is_new_enough(page, python3, chosen, tmp_path):
    """Like /bin/false, Ubuntu 22.04's python3 fails to import what came with 3.11."""
    text = page.read_text(encoding="utf-8")
    assert set(re.findall(r"(\S+) -m venv", text)) == {'"$python"'}
    (tmp_path / "python3").symlink_to(Path(python3).resolve())
    script = re.search(r"(?m)^python=.*", text)[0] + '\necho "$python"'
    assert subprocess.check_output(["/bin/sh", "-c", script], env={"PATH": tmp_path}, text=True).strip() == chosen
