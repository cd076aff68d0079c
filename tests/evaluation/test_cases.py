import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from housecall.errors import HousecallError
from housecall.evaluation.cases import Case, CaseFile, as_toml, read_cases

GOOD = 'version = 1\n[[cases]]\ntext = "开灯"\ncalls = [{ name = "turn_on_light" }]\n'
WORDS = st.text(st.characters(codec="utf-8"), max_size=8).map(lambda text: f"a{text}z")
VALUES = st.recursive(
    WORDS | st.booleans() | st.integers(-999, 999) | st.floats(allow_nan=False, allow_infinity=False),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(WORDS, inner, max_size=2),
    max_leaves=3,
)
CALLS = st.lists(
    st.fixed_dictionaries({"name": st.just("f"), "arguments": st.dictionaries(WORDS, VALUES, max_size=2)}), max_size=2
)


def read(tmp_path, content):
    (path := tmp_path / "cases.toml").write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_cases(path)


@given(st.builds(Case, text=WORDS, area=st.none() | WORDS, calls=CALLS))
def test_what_is_written_is_read_back(case):
    assert CaseFile.model_validate(tomllib.loads(as_toml([case], "en"))).cases == (case,)


@pytest.mark.parametrize(
    "saved", ["\ufeff" + GOOD, GOOD.replace("\n", "\r\n"), GOOD.replace("turn_on_light", " Turn_On_Light ")]
)
def test_a_file_as_people_save_it(tmp_path, saved):
    (case,) = read(tmp_path, saved).cases
    assert (case.text, case.calls[0].name, case.kind) == ("开灯", "turn_on_light", "single")


@pytest.mark.parametrize(
    ("content", "told"),
    [
        (GOOD.replace("version = 1", ""), "`version` is missing, as in: version = 1"),
        (GOOD.replace("= 1", "= 2") + "new = 1", "version 2 of the format. Upgrade"),
        ("version = 1", "`cases` is missing"),
        (GOOD + '[[cases]]\ntext = "hello"', "case 2: `calls` is missing, as in: calls = []"),
        (GOOD.replace("text", "say"), "case 1: there is no key `say` here. Use text, area, calls, then"),
        (GOOD.replace(" }", ", args = {} }"), "no key `args` here. Use name, arguments"),
        (GOOD.replace("[{", "{").replace("}]", "}"), "case 1: calls: write a [list]"),
        (GOOD.replace(" }", ", arguments.day = 2026-01-02 }"), "`day` is not a value"),
        (GOOD.replace("calls", "calls = []\nthen"), "case 1: `then` follows `calls`"),
        (GOOD.replace("开灯", "x" * 501), "at most 500"),
        ('{"text": "hello", "calls": []}', "written in TOML"),
        (GOOD.encode("gbk"), "UTF-8"),
        (b"#" * (4 * 2**20 + 1), "4 MiB at most"),
    ],
    ids=range(13),
)
def test_a_fault_is_named(tmp_path, content, told):
    with pytest.raises(HousecallError) as error:
        read(tmp_path, content)
    assert told in str(error.value)
