import json
import tomllib

import pytest
from jsonschema import Draft202012Validator

from housecall.cli.schema.generation import settings_schema
from housecall.errors import HousecallError
from housecall.settings.loading import load_settings
from tests.support.checkout import ROOT

LAMP = '[[devices]]\nname = "Lamp"\ntopic = "lamp"\n'


@pytest.fixture(scope="module")
def schema():
    return settings_schema()


def test_the_copy_is_current_and_is_a_schema(schema):
    Draft202012Validator.check_schema(schema)
    copy = json.loads((ROOT / "config/housecall.schema.json").read_text(encoding="utf-8"))
    assert copy == schema, "Run: housecall schema > config/housecall.schema.json"


def test_every_key_is_described(schema):
    tables = schema["$defs"] | {"Settings": schema}
    keys = [(name, key, value) for name, table in tables.items() for key, value in table.get("properties", {}).items()]
    assert [f"{name}.{key}" for name, key, value in keys if not value.get("description")] == []


@pytest.mark.parametrize("path", sorted((ROOT / "config").rglob("*.toml")), ids=lambda path: path.name)
def test_it_accepts_every_example(schema, path):
    Draft202012Validator(schema).validate(tomllib.loads(path.read_text(encoding="utf-8")))


@pytest.mark.parametrize(
    ("text", "is_right"),
    [
        ('broker = "pi.local"', True),
        ('broker = { address = "pi", username = "me", password = 1234 }', True),
        ('language = "ZH_cn"', True),
        ('speech.engine = "Whisper"', True),
        ('discovery = { tasmota = false, zigbee2mqtt = "z2m" }', True),
        ('overrides = [{ match = "0x*", aliases = "lamp", kind = "Light" }]', True),
        ('mcp_servers = [{ name = "notes", command = "notes --stdio", tools = "read*" }]', True),
        (LAMP + 'kind = "LIGHT"\navailability = "lamp/up"\npower = { on = 1, off = false }', True),
        ('routines = [{ phrases = ["a"], steps = ["b", { call = "c" }] }]', True),
        ('aera = "Hall"', False),
        ('language = "fr"', False),
        ("broker = 1883", False),
        ('speech.engine = "whisperer"', False),
        ("speech.pause = 30", False),
        ("discovery.tasmota = true", False),
        ('confirm = "lock"', False),
        (LAMP, False),
        (LAMP + 'kind = "light"\npower.onn = 1', False),
    ],
)
def test_it_agrees_with_the_loader(schema, tmp_path, text, is_right):
    (path := tmp_path / "housecall.toml").write_text(text)
    assert Draft202012Validator(schema).is_valid(tomllib.loads(text)) == is_right
    if is_right:
        load_settings(path)
    else:
        with pytest.raises(HousecallError):
            load_settings(path)
