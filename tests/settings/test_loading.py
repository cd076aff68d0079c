from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from housecall import paths
from housecall.app.assembly import catalog_of
from housecall.errors import HousecallError
from housecall.settings.loading import load_settings

EXAMPLES = sorted((Path(__file__).parents[2] / "config").rglob("*.toml"))
CLEAN = """\
language = "zh"
area = "客厅"
confirm = ["lock"]

[speech]
engine = "whisper"

[[devices]]
name = "台灯"
kind = "light"
topic = "desk/set"
"""
LAMP = '[[devices]]\nname = "Lamp"\nkind = "light"\ntopic = "a"\n'
BEEP = '[[functions]]\nname = "beep"\ndescription = "Beep."\ntopic = "a"\n'


@pytest.fixture
def load(tmp_path):
    def from_content(content, **flags):
        path = tmp_path / "mine.toml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_settings(path, flags)

    return from_content


def test_no_file_is_needed():
    settings = load_settings()
    assert (settings.language, settings.model.name, settings.speech.engine) == ("en", "qwen3:0.6b", "vosk")


def test_flags_beat_variables_which_beat_the_file(monkeypatch):
    paths.settings_file().parent.mkdir(parents=True)
    paths.settings_file().write_text('area = "File"\nprefix = "file"\nlanguage = "zh"\n')
    monkeypatch.setenv("HOUSECALL_AREA", "Variable")
    monkeypatch.setenv("HOUSECALL_PREFIX", "variable")
    monkeypatch.setenv("HOUSECALL_SPEECH__ENGINE", "Whisper")
    monkeypatch.setenv("HOUSECALL_CONFIRM", '["gate"]')
    monkeypatch.setenv("HOUSECALL_SOMETHING_ELSE", "is not ours")
    settings = load_settings(flags={"area": "Flag"})
    assert (settings.area, settings.prefix, settings.language) == ("Flag", "variable", "zh")
    assert (settings.speech.engine, settings.confirm) == ("whisper", ("gate",))


def test_a_broker_flag_keeps_the_login_from_elsewhere(load, monkeypatch):
    monkeypatch.setenv("HOUSECALL_BROKER__PASSWORD", "1234")
    broker = load('[broker]\naddress = "old"\nusername = "me"\n', broker="new:1884").broker
    assert (broker.host, broker.port, broker.username, broker.password.get_secret_value()) == (
        "new",
        1884,
        "me",
        "1234",
    )


@pytest.mark.parametrize(
    "saved",
    [
        b"\xef\xbb\xbf" + CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace('"zh"', '"ZH-cn"')
        .replace("whisper", "Whisper")
        .replace("light", "LIGHT")
        .replace("lock", "Lock"),
        CLEAN.replace('= "', '=   " '),
    ],
)
def test_a_file_as_people_save_it_equals_the_clean_one(load, saved):
    assert load(saved) == load(CLEAN)


@pytest.mark.parametrize(
    ("content", "told"),
    [
        ('langauge = "en"', ["langauge", "nearest is language"]),
        ('[speech]\nengin = "vosk"', ["speech.engin", "nearest is engine"]),
        ('[speech]\nlanguage = "en"', ["speech.language", "above every [table]"]),
        ('[speech]\nengine = "siri"', ["speech.engine", "'vosk', 'whisper' or 'sherpa'"]),
        ("audio = 7", ["audio", "true or false"]),
        ("area = 7", ["area", "in quotes"]),
        ("version = 2", ["version", "should be 1"]),
        ('[devices]\nname = "Lamp"', ["devices", "[[double]]"]),
        (LAMP.replace("kind", "knid"), ['devices["Lamp"].knid', "nearest is kind"]),
        (LAMP.replace('kind = "light"\n', ""), ['devices["Lamp"].kind', "needed"]),
        (LAMP + "brightness.scael = 254", ["brightness.scael", "nearest is scale"]),
        (LAMP + LAMP.replace("Lamp", "lamp"), ["devices", "duplicate", "another name"]),
        ('area =\xa0"Hall"', ["line 1, column 7", "no-break space"]),
        ('\r\nconfirm = ["lock"，"gas"]', ["line 2", "fullwidth comma"]),
        ('area = "Hall', ["not valid TOML", "quotes"]),
        ('area = "Hall"'.encode("utf-16"), ["UTF-8"]),
        ("#" * 2**21, ["1 MiB"]),
        ('[browser.sites]\nfiles = "file:///etc/passwd"', ["browser.sites.files", "https://"]),
        ('[[routines]]\nphrases = ["x"]\nsteps = [{cal = "y"}]', ["routines[1].steps[1].cal", "nearest is call"]),
        (BEEP + 'payload = "{{ tone }}"', ['functions["beep"]', "tone"]),
        (BEEP + """payload = '{"tone": {tone}}'\narguments.tone = {}""", ["not valid JSON", "{{ name }}"]),
        (LAMP + 'on = "1"', ['devices["Lamp"].on', "power.on"]),
        (BEEP + 'payload = "x"\nphrases = ["beep {tone}"]', ['functions["beep"]', "{tone}"]),
        (BEEP + 'payload = "x"\nphrases = ["beep"]\narguments.tone = {}', ["lacks {tone}"]),
        (BEEP + 'payload = "x"\narguments.tone = {maximum = 5, default = 9}', ["default of tone"]),
        (BEEP.replace("beep", "turn_left") + 'payload = "x"', ["turn_left", "another name"]),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_fault_gets_one_line_with_the_file_the_key_and_the_fix(load, content, told):
    with pytest.raises(HousecallError) as raised:
        catalog_of(load(content))
    message = str(raised.value)
    assert "\n" not in message
    for part in ["mine.toml", *told]:
        assert part in message


def test_a_fault_in_a_variable_names_the_variable(monkeypatch):
    monkeypatch.setenv("HOUSECALL_SPEACH__ENGINE", "whisper")
    with pytest.raises(HousecallError, match=r"HOUSECALL_SPEACH__ENGINE.*nearest is speech"):
        load_settings()


def test_a_fault_never_shows_a_password(load):
    with pytest.raises(HousecallError) as raised:
        load('broker = "mqtt://me:hunter2@host:port"')
    assert "hunter2" not in str(raised.value)


def test_a_named_file_must_exist(tmp_path):
    with pytest.raises(HousecallError, match=r"nowhere\.toml"):
        load_settings(tmp_path / "nowhere.toml")


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.name)
def test_every_example_loads(example):
    assert "turn_on_light" in catalog_of(load_settings(example))


TABLES = ["devices", "functions", "routines", "broker", "speech", "model", "floors"]
KEYS = st.sampled_from([*TABLES, "name", "kind", "topic", "steps", "phrases", "arguments", "address", "x"])
VALUES = st.recursive(
    st.booleans() | st.integers() | st.sampled_from(["", "light", "a/#", "{{", "mqtt://["]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=3),
)


@given(st.dictionaries(KEYS, VALUES, max_size=2))
def test_any_shape_of_settings_loads_or_is_explained(values):
    try:
        assert load_settings(Path("/dev/null"), values).version == 1
    except HousecallError as error:
        assert str(error).startswith(("the command line: ", "/dev/null: "))
