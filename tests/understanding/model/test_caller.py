"""The function-calling step and the guard together, with the evidence given and the model's reply forced."""

import json
from contextlib import aclosing

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from housecall.calls.call import Call, Origin
from housecall.calls.evidence import Evidence
from housecall.functions.catalog import make_catalog
from housecall.functions.user_functions import from_settings
from housecall.guard.guard import Guard, Refused
from housecall.languages.language import load_language
from housecall.models.ollama_server import OllamaModel
from housecall.models.server import ToolCall
from housecall.settings.functions import FunctionSettings
from housecall.settings.models import ModelSettings
from housecall.understanding.model.arguments import ArgumentCleaner
from housecall.understanding.model.caller import ModelCaller
from housecall.understanding.model.offer import LARGEST_OFFER, Offers
from housecall.understanding.model.replies import calls_in
from housecall_devices.device import Ability, Device, Kind, Trait
from housecall_devices.home import Home
from tests.support.ollama import TINY_MODEL, calls, says

DIMMABLE = {Trait.POWER: Ability(), Trait.BRIGHTNESS: Ability(minimum=0, maximum=100), Trait.COLOR: Ability()}
DEVICES = [
    Device("ceiling", "Ceiling Light", Kind.LIGHT, DIMMABLE, "Lounge"),
    Device("lamp", "Floor Lamp", Kind.LIGHT, DIMMABLE, "Lounge"),
    Device("hall", "Hall Light", Kind.LIGHT, DIMMABLE, "Hall"),
    Device("mount", "Camera", Kind.MOUNT, {Trait.TURN: Ability()}, "Lounge"),
]


def own(name, description, **arguments):
    return from_settings(
        FunctionSettings(name=name, description=description, topic="t", payload="p", arguments=arguments)
    )


CATALOG = make_catalog(own=[own("feed_fish", "Drop food into the aquarium.")])


def stated(names, devices="", values=(), **more):
    functions = frozenset(names.split())
    more.setdefault("plausible", functions)
    return Evidence(stated=functions, devices=frozenset(devices.split()), values=frozenset(values), **more)


def guessed(names, devices="", values=()):
    return stated("", devices, values, plausible=frozenset(names.split()))


async def outcome(text, evidence, devices=DEVICES, catalog=CATALOG, **settings):
    """For each call: its name, devices and values, with "?" for a guess; or why it was refused."""
    home = Home(devices)
    for device in devices:
        home.record(device.id, {Trait.POWER: True, Trait.BRIGHTNESS: 50})
    async with aclosing(OllamaModel(ModelSettings(**settings))) as model:
        made = await ModelCaller(model, home, catalog, load_language("en")).calls(text, "Lounge", evidence)

    def described(verdict):
        if isinstance(verdict, Refused):
            return verdict.reason.key.removeprefix("refusal.")
        values = [f"{name}={value}" for name, value in verdict.call.arguments.items() if name not in ("device", "room")]
        return (
            " ".join([verdict.call.name, *(device.id for device in verdict.devices), *values]) + "?" * verdict.guessed
        )

    return [described(verdict) for verdict in Guard(home, catalog).check(made, "Lounge", evidence)]


LIGHTS_ON = "turn on the lights", stated("turn_on_light", "ceiling lamp")
HALL_ON = "turn on the hall light", stated("turn_on_light", "hall")
HALL_60 = "hall light to sixty", stated("turn_on_light", "hall", [60])
HALL_RED = "make the hall light red", stated("turn_on_light", "hall", ["red"])
DIM = "dim the hall", stated("adjust_brightness", "hall", directions=frozenset({("adjust_brightness", -1)}))
DIM_15 = "dim the hall by 15", stated("adjust_brightness", "hall", [-15], directions=DIM[1].directions)
LEFT = "turn left 30", stated("turn_left", "mount", [30])
COSY = "cosy hall", guessed("turn_on_light adjust_brightness", "hall")


@pytest.mark.parametrize(
    ("said", "name", "arguments", "expected"),
    [
        (LIGHTS_ON, "turn_on_light", {}, "turn_on_light ceiling lamp"),
        (LIGHTS_ON, "turn_on_light", {"brightness": 100, "color": "white"}, "turn_on_light ceiling lamp"),
        (LIGHTS_ON, "turn_on_light", {"room": "all", "device": "light"}, "turn_on_light ceiling lamp"),
        (LIGHTS_ON, "turn_on_light", {"device": "Floor Lamp", "color": "None"}, "turn_on_light ceiling lamp"),
        (LIGHTS_ON, "turn_on_light", {"room": "Hall"}, "not_asked"),
        (LIGHTS_ON, "turn_on_light", {"device": "Hall Light"}, "not_asked"),
        (LIGHTS_ON, "turn_on_light", {"device": "Chandelier"}, "unknown_device"),
        (LIGHTS_ON, "turn_on_light", {"room": "Attic"}, "unknown_room"),
        (LIGHTS_ON, "turn_on_light", {"brightness": 250}, "out_of_range"),
        (LIGHTS_ON, "turn_on_light", {"brightness": [1]}, "bad_value"),
        (LIGHTS_ON, "turn_on_light", {"sparkle": True}, "not_understood"),
        (LIGHTS_ON, "turn_off_light", {}, "not_asked"),
        (LIGHTS_ON, "launch_rocket", {}, "unknown_function"),
        (LIGHTS_ON, "feed_fish", {}, "not_asked"),
        (HALL_ON, "turn_on_light", {"device": "the_hall_light"}, "turn_on_light hall"),
        (HALL_ON, "turn_on_light", {}, "turn_on_light hall"),
        (HALL_ON, "turn_on_light", {"room": "all"}, "turn_on_light hall"),
        (HALL_ON, "turn_on_light", {"device": "Hall Light", "room": "Lounge"}, "turn_on_light hall"),
        (HALL_60, "turn_on_light", {"brightness": "60"}, "turn_on_light hall brightness=60"),
        (HALL_60, "turn_on_light", {"brightness": 16}, "not_asked"),
        (HALL_60, "turn_on_light", {}, "not_asked"),
        (HALL_RED, "turn_on_light", {"color": "Red", "brightness": 100}, "turn_on_light hall color=Red"),
        (HALL_RED, "turn_on_light", {"color": "blue"}, "not_asked"),
        (DIM, "adjust_brightness", {"by": -7.5}, "adjust_brightness hall by=-7.5"),
        (DIM, "adjust_brightness", {"by": -90}, "adjust_brightness hall by=-20"),
        (DIM, "adjust_brightness", {"by": 20}, "not_asked"),
        (DIM_15, "adjust_brightness", {"by": -15}, "adjust_brightness hall by=-15"),
        (DIM_15, "adjust_brightness", {"by": -20}, "not_asked"),
        (DIM_15, "adjust_brightness", {"by": 15}, "not_asked"),
        (LEFT, "turn_left", {"angle": 30}, "turn_left mount angle=30"),
        (LEFT, "turn_right", {"angle": 30}, "not_asked"),
        (LEFT, "turn_left", {"angle": 13}, "not_asked"),
        (("turn left", stated("turn_left", "mount")), "turn_left", {"angle": 90}, "turn_left mount angle=90?"),
        (COSY, "turn_on_light", {"brightness": 30}, "turn_on_light hall brightness=30?"),
        (COSY, "adjust_brightness", {"by": -20}, "adjust_brightness hall by=-20?"),
        (("the guppies are hungry", Evidence()), "feed_fish", {}, "feed_fish?"),
        (("feed the fish", stated("feed_fish")), "feed_fish", {}, "feed_fish"),
    ],
)
async def test_a_call_is_run_asked_about_or_refused(fake_ollama, said, name, arguments, expected):
    fake_ollama.on_tools = calls((name, arguments))
    assert await outcome(*said) == [expected]


ANYTHING = st.sampled_from(
    [None, "", " ", "all", "none", "Hall", "Lounge", "Floor Lamp", "light", "red", "60", 60, 0, -1, 1e999, True, [], {}]
)


@given(
    st.sampled_from([*CATALOG]), st.dictionaries(st.sampled_from(["device", "room", "brightness", "color"]), ANYTHING)
)
@example("turn_on_light", {"brightness": "60", "room": "all", "color": "red", "device": " "})
def test_whatever_a_model_writes_only_what_was_said_is_run(name, arguments):
    (text, evidence), home = HALL_60, Home(DEVICES)
    offers = Offers(home, CATALOG)
    tidied = ArgumentCleaner(offers, ["none"], text, "Lounge", evidence).cleaned(
        offers.of(CATALOG[name], "Lounge", evidence), arguments
    )
    (verdict,) = Guard(home, CATALOG).check([Call(name, tidied, Origin.MODEL)], "Lounge", evidence)
    if not isinstance(verdict, Refused) and name != "get_state":
        changes = [(order.device.id, order.change) for order in verdict.orders]
        assert changes == [("hall", {Trait.POWER: True, Trait.BRIGHTNESS: 60})]


async def test_one_of_several_named_devices_is_not_widened_to_all(fake_ollama):
    fake_ollama.on_tools = calls(("turn_off_light", {"device": "Floor Lamp"}))
    evidence = stated("turn_off_light", "ceiling lamp")
    assert await outcome("floor lamp and ceiling light off", evidence) == ["turn_off_light lamp"]


async def test_every_call_is_returned_but_a_stutter_only_once(fake_ollama):
    fake_ollama.on_tools = calls(("turn_left", {"angle": 30}), ("turn_left", {"angle": 30}), ("turn_off_light", {}))
    read = (Call("turn_off_light", {"device": "hall"}), Call("turn_left", {"angle": 30}))
    evidence = stated("turn_left turn_off_light", "mount hall", [30], calls=read)
    assert await outcome("turn off the hall light and turn the camera left 30 degrees", evidence) == [
        "turn_left mount angle=30",
        "turn_off_light hall",
    ]


async def test_actions_paired_with_the_wrong_devices_are_dropped(fake_ollama):
    read = (Call("turn_on_light", {"device": "lamp"}), Call("turn_off_light", {"device": "hall"}))
    said = "floor lamp on and hall light off", stated("turn_on_light turn_off_light", "lamp hall", calls=read)
    fake_ollama.on_tools = calls(("turn_on_light", {"device": "lamp"}), ("turn_off_light", {"device": "hall"}))
    assert await outcome(*said) == ["turn_on_light lamp", "turn_off_light hall"]
    fake_ollama.on_tools = calls(("turn_off_light", {"device": "lamp"}), ("turn_on_light", {"device": "hall"}))
    assert await outcome(*said) == []


async def test_after_a_veto_the_model_is_not_even_asked(fake_ollama):
    assert await outcome("don't turn it on", stated("turn_on_light", "hall", veto="negation")) == []
    assert fake_ollama.requests == []


async def test_tools_keep_their_ranges_and_choices_and_name_only_what_was_pointed_at(fake_ollama):
    await outcome(*LEFT)
    await outcome(*HALL_60)
    first, second = fake_ollama.chats
    light, fish = (tool["function"] for tool in second["tools"])
    properties = light["parameters"]["properties"]
    assert (light["name"], fish["description"]) == ("turn_on_light", "Drop food into the aquarium.")
    assert "minimum 0, maximum 100" in properties["brightness"]["description"]
    assert "red" in properties["color"]["enum"]
    assert properties["device"]["enum"] == ["Hall Light"]
    assert second["messages"] == [first["messages"][0], {"role": "user", "content": HALL_60[0]}]


@pytest.mark.parametrize("calling", ["tools", "schema"])
async def test_the_prompt_is_bounded_in_any_home_and_the_fitting_function_is_in_it(fake_ollama, calling):
    devices = [Device(f"d{n}", f"Light number {n}", Kind.LIGHT, DIMMABLE, f"Room {n // 3}") for n in range(1000)]
    many = [own(f"task_{n}", f"Do chore {n}.") for n in range(200)]
    catalog = make_catalog(own=[*many, own("water", "Water the tomatoes.")])
    everything = guessed(" ".join(make_catalog()), " ".join(device.id for device in devices[1:]))
    for evidence in (everything, Evidence()):
        await outcome("my tomatoes look thirsty", evidence, devices, catalog, calling=calling)
        request = fake_ollama.chats[-1]
        assert len(json.dumps([request["messages"], request["tools"]])) < LARGEST_OFFER + 1000
    assert "Water the tomatoes" in json.dumps(request)


async def test_a_model_without_tools_is_held_to_a_schema_of_what_was_said(fake_ollama):
    fake_ollama.has(["completion"])
    fake_ollama.on_tools = says('{"calls": [{"name": "turn_on_light", ', '"arguments": {"brightness": 60}}]}')
    assert await outcome(*HALL_60) == ["turn_on_light hall brightness=60"]
    (request,) = fake_ollama.chats
    arguments = request["format"]["properties"]["calls"]["items"]["anyOf"][0]["properties"]["arguments"]
    assert arguments["properties"] == {"brightness": {"enum": [60]}, "device": {"enum": ["Hall Light"]}}
    assert not request["tools"]


async def test_a_real_model_keeps_to_the_schema(real_ollama):
    assert await outcome(*LEFT, catalog=make_catalog(), name=TINY_MODEL, timeout=200) == ["turn_left mount angle=30"]


A = '{"name": "a", "arguments": {"x": "}"}}'
B = '{"name": "b", "parameters": {}}'
CALL_A, CALL_B = ToolCall("a", {"x": "}"}), ToolCall("b", {})


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (A, [CALL_A]),
        (f"Sure {{ thing. {A} and\n{B}", [CALL_A, CALL_B]),
        (f"<tool_call>[{A}, {B}]</tool_call>", [CALL_A, CALL_B]),
        (f"```json\n{A}\n```", [CALL_A]),
        (f'{{"tool_calls": [{{"type": "function", "function": {A}}}]}}', [CALL_A]),
        ('{"function": "a", "x": "}"}', [CALL_A]),
        (json.dumps({"name": "a", "arguments": '{"x": "}"}'}), [CALL_A]),
        (f"<think>Perhaps {A}</think>{B}", [CALL_B]),
        (f"<think>Perhaps {A}", []),
        (f'{{"calls": [{A}, {{"name": "b", "argu', [CALL_A]),
        ('{"name": "a", "arguments": 5}', []),
        ('{"name": "a", "arguments": "{"}', []),
        ('{"a":' * 3000, []),
        ("<tool_call>[]</tool_call>", []),
    ],
)
def test_calls_written_into_the_text_are_found(text, expected):
    assert calls_in(text) == expected


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["name", "arguments", "x"]), inner),
    max_leaves=8,
)


@given(JSON, st.text(max_size=10))
def test_any_text_gives_well_formed_calls_or_none(value, noise):
    for call in calls_in(noise + json.dumps(value)):
        assert isinstance(call.name, str)
        assert isinstance(call.arguments, dict)
