"""Rules for the source that no linter holds."""

import ast
from collections import defaultdict
from pathlib import Path

import pytest

from housecall.languages.language import DEFAULT_LANGUAGE, LANGUAGES

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="module")
def modules():
    files = [file for root in ("daemon", "devices") for file in sorted((ROOT / root).rglob("*.py"))]
    return {str(file.relative_to(ROOT)): ast.parse(file.read_bytes()) for file in files}


def test_no_two_public_classes_share_a_name(modules):
    places = defaultdict(list)
    for path, module in modules.items():
        for node in module.body:
            if isinstance(node, ast.ClassDef) and not node.name.startswith("_"):
                places[node.name].append(path)
    assert "Turn" in places
    assert {name: paths for name, paths in places.items() if len(paths) > 1} == {}


def test_no_python_names_a_language_but_that_of_the_log_and_the_command_line(modules):
    def naming(code):
        nodes = ((path, node) for path, module in modules.items() for node in ast.walk(module))
        return {path for path, node in nodes if isinstance(node, ast.Constant) and node.value == code}

    assert [code for code in LANGUAGES if naming(code)] == [DEFAULT_LANGUAGE]
