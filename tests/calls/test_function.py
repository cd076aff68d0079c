import pytest

from housecall.calls.refusal import Refusal
from housecall.functions.catalog import make_catalog

CATALOG = make_catalog(sites={"news": "https://news.example/"})


def properties(name):
    return CATALOG[name].tool()["function"]["parameters"]["properties"]


def test_a_schema_keeps_ranges_and_choices_where_ollama_will_pass_them_on():
    brightness = properties("turn_on_light")["brightness"]
    assert (brightness["type"], brightness["minimum"], brightness["maximum"]) == ("number", 0, 100)
    assert "minimum 0, maximum 100" in brightness["description"]
    assert "red" in properties("turn_on_light")["color"]["enum"]
    assert properties("open_browser")["site"]["enum"] == ["news", "home"]
    assert CATALOG["turn_left"].tool()["function"]["parameters"]["required"] == ["angle"]


@pytest.mark.parametrize("name", CATALOG)
def test_every_schema_is_flat_and_described(name):
    assert CATALOG[name].description.endswith(".")
    for schema in properties(name).values():
        assert schema.get("items", schema)["type"] in ("string", "number", "integer", "boolean")
        assert schema["description"]


def test_arguments_are_taken_as_models_write_them():
    arguments = CATALOG["turn_on_light"].validate({"brightness": "60", "color": "Red", "room": "", "device": None})
    assert arguments == {"brightness": 60, "color": "red", "kelvin": None, "device": None, "room": None}


@pytest.mark.parametrize(
    ("name", "arguments", "reason"),
    [
        ("turn_on_light", {"brightness": 101}, "out_of_range"),
        ("turn_on_light", {"brightness": True}, "bad_value"),
        ("turn_on_light", {"brightness": "nan"}, "bad_value"),
        ("turn_on_light", {"brightness": [5]}, "bad_value"),
        ("turn_on_light", {"color": "plaid"}, "not_a_choice"),
        ("turn_on_light", {"volume": 3}, "not_understood"),
        ("turn_left", {}, "missing_value"),
        ("turn_left", {"angle": -10}, "out_of_range"),
        ("open_browser", {"site": "file:///etc/passwd"}, "not_a_choice"),
    ],
)
def test_bad_arguments_are_refused_with_a_reason(name, arguments, reason):
    with pytest.raises(Refusal) as raised:
        CATALOG[name].validate(arguments)
    assert raised.value.reason.key == f"refusal.{reason}"
