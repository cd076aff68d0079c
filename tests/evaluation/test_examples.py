import json
import string

import pytest

from housecall.errors import HousecallError
from housecall.evaluation import sharegpt
from housecall.evaluation.cases import KINDS, Case
from housecall.evaluation.examples import ExampleMaker
from housecall.evaluation.printing import progress_bar
from housecall.functions.catalog import make_catalog
from housecall.functions.device_function import DeviceFunction
from housecall.languages.language import load_language
from housecall.understanding.courtesy import phrase_key
from tests.support.tools import Probe

FEEDER = """
[[functions]]
name = "feed_cat"
description = "Give the cat some food."
phrases = ["feed the cat", "give the cat {portions} portions", "喂猫", "给猫喂{portions}份"]
topic = "feeder/run"
payload = "{{ portions }}"
arguments.portions = { type = "integer", minimum = 1, maximum = 4, default = 1 }
"""


def maker(case_runner, seed=0):
    return ExampleMaker(case_runner, seed, progress_bar())


def cases(made):
    return [example.case for example in made]


@pytest.mark.parametrize("code", ["en", "zh"])
def test_every_function_has_wordings_and_none_is_in_both_sets(code):
    words = load_language(code).data("evaluation")
    assert {name for name, function in make_catalog().items() if isinstance(function, DeviceFunction)} <= {
        command["call"] for command in words["commands"]
    }
    for table in (*words["commands"], words["no_call"], words["parallel"], words["serial"]):
        assert table["train"] and table["held_out"] and set(table["train"]).isdisjoint(table["held_out"])
    for command in words["commands"]:
        for wording in command["train"] + command["held_out"]:
            slots = {slot for _, slot, _, _ in string.Formatter().parse(wording) if slot}
            assert slots - {"device", "room"} == ({"value"} if "argument" in command else set())


@pytest.mark.parametrize("code", ["en", "zh"])
async def test_both_sets_have_every_kind_and_the_users_function_and_share_no_sentence(rehearsing, code):
    async with rehearsing(f'language = "{code}"\n{FEEDER}') as case_runner:
        held_out = await maker(case_runner).make("held_out", 32)
        train = await maker(case_runner).make("train", 32, apart_from=held_out)
    for made in (cases(train), cases(held_out)):
        assert len({case.text for case in made}) == 32
        assert {case.kind for case in made} == set(KINDS)
        assert "feed_cat" in {call.name for case in made for call in case.calls + case.then}
    assert (
        len({phrase_key(case.text) for case in cases(train)} & {phrase_key(case.text) for case in cases(held_out)}) == 0
    )


async def test_a_seed_gives_the_same_cases_and_those_already_taken_are_avoided(rehearsing):
    async with rehearsing() as case_runner:
        first = await maker(case_runner).make("train", 4)
        assert cases(await maker(case_runner).make("train", 6))[:4] == cases(first)
        assert cases(await maker(case_runner, seed=1).make("train", 4)) != cases(first)
        others = await maker(case_runner).make("train", 4, apart_from=first)
    assert {case.text for case in cases(others)}.isdisjoint(case.text for case in cases(first))


async def test_a_small_home_runs_out_and_an_empty_one_says_so(rehearsing):
    async with rehearsing(FEEDER, devices=()) as case_runner:
        assert 0 < len(await maker(case_runner).make("train", 500)) < 500
    async with rehearsing(devices=()) as case_runner:
        with pytest.raises(HousecallError, match="nothing to make sentences about"):
            await maker(case_runner).make("train", 5)


async def test_a_target_is_taught_as_the_prompt_offers_it(rehearsing):
    case = Case(
        text="turn off the lights in the loft", calls=[{"name": "turn_off_light", "arguments": {"room": "Loft"}}]
    )
    async with rehearsing() as case_runner:
        (exchange,) = (await maker(case_runner).example(case)).exchanges["schema"]
    assert exchange.calls[0].arguments == {"device": "Lamp", "room": "Loft"}


@pytest.mark.parametrize(
    ("way", "speakers"),
    [("tools", ["human", "function_call", "observation", "gpt"]), ("schema", ["human", "gpt", "human", "gpt"])],
)
async def test_results_side_by_side_make_one_turn_of_a_row(rehearsing, way, speakers):
    calls = [{"name": "get_tide", "arguments": {"port": port}, "result": f"{port}: low"} for port in ("Dover", "Hull")]
    async with rehearsing("", Probe("get_tide", cue="tide", port=str)) as case_runner:
        example = await maker(case_runner).example(Case(text="find the tide at Dover and Hull", calls=calls))
    turns = sharegpt.row(example.exchanges[way][-1], for_ollama=True)["conversations"][-4:]
    assert [turn["from"] for turn in turns] == speakers
    made = json.loads(turns[1]["value"])
    assert [call["arguments"]["port"] for call in (made if way == "tools" else made["calls"])] == ["Dover", "Hull"]
    assert "Dover: low" in turns[2]["value"] and "Hull: low" in turns[2]["value"]
