"""Exact replies at the wire, through the real dialogue, caller and guard."""

from contextlib import aclosing

import pytest

from housecall.evaluation.cases import Case
from housecall.evaluation.scoring import score_case, summary
from housecall.models.backends import open_model
from housecall.models.server import ModelFault
from housecall.settings.models import ModelSettings
from tests.support.ollama import HANG
from tests.support.tools import Probe, scripted

BULB, FAN = {"device": "Bulb"}, {"device": "Fan"}
OFF, FAN_OFF, LOCK = ("turn_off_light", BULB), ("turn_off_fan", FAN), ("lock_door", {"device": "Shed door"})
UNLOCK, AT_40 = ("unlock_door", {"device": "Den door"}), ("turn_on_light", BULB | {"brightness": 40})
BRIGHTER = ("adjust_brightness", BULB | {"by": 20})


def case(text, calls, then=()):
    def wanted(some):
        return [call if isinstance(call, dict) else {"name": call[0], "arguments": call[1]} for call in some]

    return Case(text=text, calls=wanted(calls), then=wanted(then))


@pytest.fixture
def marked(rehearsing, fake_ollama):
    async def run(one, *replies, tools=(), more="", timeout=60):
        if replies:
            fake_ollama.on_tools = scripted(*replies)
        async with (
            rehearsing(more, *tools) as case_runner,
            aclosing(open_model(ModelSettings(timeout=timeout))) as model,
        ):
            assert case_runner.comparer(one).objection() is None
            return await score_case(case_runner, one, model)

    return run


@pytest.mark.parametrize(
    ("one", "reply", "own", "guarded"),
    [
        (
            case("turn off the bulb", [OFF]),
            [("turn_off_light", {"device": "BIG LIGHT", "room": "den"})],
            "right",
            "right",
        ),
        (case("turn off the fan", [FAN_OFF]), [("turn_off_fan", {"room": "Loft"})], "right", "right"),
        (case("turn off the bulb", [OFF]), [], "missed", "missed"),
        (case("turn off the bulb", [OFF]), [("turn_on_light", BULB)], "wrong", "missed"),
        (case("turn off the bulb", [OFF]), [("explode", {})], "wrong", "missed"),
        (case("turn off the bulb", [OFF]), [OFF, UNLOCK], "wrong", "right"),
        (case("turn on the bulb", [("turn_on_light", BULB)]), [AT_40], "wrong", "right"),
        (case("set the bulb to 40 percent", [AT_40]), [(AT_40[0], BULB | {"brightness": "40.0"})], "right", "right"),
        (case("make the bulb brighter", [BRIGHTER]), [(BRIGHTER[0], BULB | {"by": 10})], "right", "right"),
        (case("make the bulb brighter", [BRIGHTER]), [(BRIGHTER[0], BULB | {"by": -20})], "wrong", "missed"),
        (case("unlock the den door", [UNLOCK]), [UNLOCK], "right", "right"),
        (case("turn off the bulb and lock the shed door", [OFF, LOCK]), [LOCK, OFF], "right", "right"),
        (case("turn off the bulb and lock the shed door", [OFF, LOCK]), [OFF], "missed", "missed"),
        (case("unlock the den door, then turn off the bulb", [UNLOCK], [OFF]), [UNLOCK, OFF], "right", "right"),
        (case("turn off the bulb, then lock the shed door", [OFF], [LOCK]), [LOCK, OFF], "wrong", "wrong"),
        (case("photograph the bulb", []), [], "right", "right"),
        (case("photograph the bulb", []), [OFF], "wrong", "missed"),
        (case("turn off the bulb", []), [OFF], "wrong", "wrong"),
    ],
    ids=lambda value: getattr(value, "text", None),
)
async def test_the_models_answer_and_what_passes_the_guard_are_marked_apart(marked, one, reply, own, guarded):
    outcomes = (await marked(one, reply)).outcomes
    assert (outcomes["model"], outcomes["guard"]) == (own, guarded)


async def test_the_rules_get_no_credit_as_the_model(marked, fake_ollama):
    one = case("turn off the bulb", [OFF])
    assert (await marked(one, [])).outcomes == {"model": "missed", "guard": "missed", "served": "right"}
    assert (await marked(one, [], more="rules = false")).outcomes["served"] == "missed"
    assert len(fake_ollama.chats) == 2


async def test_a_sentence_that_never_reaches_the_model_is_not_in_its_figures(marked):
    totals = summary([await marked(case("don't turn off the bulb", []), [OFF])])
    assert (totals["asked"], totals["model"]["right"], totals["served"]["right"]) == (0, 0, 1)
    assert totals["median_seconds"] is None


async def test_a_right_guess_counts_and_is_told_apart(marked):
    totals = summary([await marked(case("photograph the bulb", [OFF]), [OFF])])
    assert (totals["guard"]["right"], totals["asks_first"]) == (1, 1)


async def test_a_serial_case_goes_round_the_loop_on_its_canned_result(marked, fake_ollama):
    tide, ferry = Probe("get_tide", cue="tide", port=str), Probe("get_ferry", cue="ferry", port=str)
    first = {"name": "get_tide", "arguments": {"port": "Dover"}, "result": "Low water at four."}
    later = {"name": "get_ferry", "arguments": {"port": "?"}, "ignore": ["port"]}
    replies = [("get_tide", {"port": "dover"})], [("get_ferry", {"port": "Calais"})]
    one = await marked(
        case("find the tide at Dover, then a ferry to Calais", [first], [later]), *replies, tools=[tide, ferry]
    )
    assert set(one.outcomes.values()) == {"right"}
    assert "Low water at four." in fake_ollama.chats[1]["messages"][-1]["content"]
    assert tide.runs == ferry.runs == []


async def test_running_out_of_time_is_not_a_refusal(marked, fake_ollama):
    fake_ollama.on_tools = [HANG]
    one = await marked(case("photograph the bulb", []), timeout=0.3)
    assert set(one.outcomes.values()) == {"missed"}
    assert summary([one])["unanswered"] == 1


async def test_a_server_that_fails_gives_no_mark(marked, fake_ollama):
    fake_ollama.on_tools = (500, "the runner died")
    with pytest.raises(ModelFault, match="the runner died"):
        await marked(case("photograph the bulb", []))


@pytest.mark.parametrize(
    ("one", "told"),
    [
        (case("x", [("turn_of_light", {})]), "The nearest is turn_off_light"),
        (case("x", [("turn_off_fan", {"name": "Fan"})]), "no argument `name`. It takes device, room"),
        (case("x", [{"name": "turn_off_fan", "ignore": ["day"]}]), "no argument `day`"),
        (case("x", [("turn_off_fan", {"device": "Punkah"})]), "Punkah"),
        (Case(text="x", area="Moon", calls=()), "no room called Moon"),
    ],
)
async def test_a_case_that_does_not_fit_the_home(rehearsing, one, told):
    async with rehearsing() as case_runner:
        assert told in case_runner.comparer(one).objection()
