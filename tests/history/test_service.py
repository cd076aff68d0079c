"""What a turn leaves in history. How long it stays is in tests/app/test_history.py."""

import asyncio
import json

import pytest

from housecall.conversation.turn import Request, Spoken, Turn
from housecall.frontends.mcp.service import call_tool
from housecall.history.record import MOST_LISTED, record_of
from housecall_devices.orders import Message
from tests.schedules.household import household
from tests.support.ollama import says


async def latest(say):
    (turn,) = await say.assistant.services["history"]({"list": 1})
    return json.loads(json.dumps(turn))


async def test_only_what_was_not_understood_or_was_refused_is_a_miss(talking):
    expected = {
        "turn off the ceiling light": False,
        "is the side door locked": False,
        "unlock the side door": False,  # it waits for a yes
        "no": False,
        "stop": False,
        "thank you": False,
        "turn on the flurble": True,
        "set the pantry light to 40 percent": True,
        "set the ceiling light to 400 percent": True,
        "play some jazz": True,
        "why is the sky blue": True,  # there is no chat model
        " ": True,
        "x" * 5000: True,
    }
    async with talking() as say:
        assert {text: (await say(text)).missed for text in expected} == expected
        assert len((await latest(say))["heard"]) == 500


async def test_having_no_timer_to_cancel_is_no_miss(broker):
    async with household(broker, demo=True) as family:
        for text in ("what timers do I have", "cancel all timers", "snooze"):
            assert not (await family.assistant.answer(Request(text))).missed, text


async def test_a_request_that_got_only_talk_is_a_miss_and_talk_is_not(talking, fake_ollama):
    fake_ollama.on_chat = says("I see.")
    async with talking("chat = { enabled = true }") as say:
        turns = [await say(text, None) for text in ("why is the sky blue", "do something about the ceiling light")]
    assert [(turn.route, turn.missed) for turn in turns] == [("chat", False), ("chat", True)]


async def test_each_device_has_its_answer(talking, obedient):
    obedient.spy.publish("home/attic/available", "offline", retain=True)
    async with talking() as say:
        await say("turn off the ceiling light and the attic light")
        turn = await latest(say)
    assert [(one["device"], one["outcome"], one["state"]["power"]) for one in turn["answers"]] == [
        ("Ceiling light", "done", False),
        ("Attic light", "offline", True),
    ]
    assert turn["published"] == [{"topic": "home/ceiling/set", "payload": '{"state": "OFF"}'}]


async def test_the_stages_start_with_hearing_and_add_up(talking):
    spoken = Spoken(("turn of the ceiling light",), 21.04, {"decoding": 300.0}, lambda: b"")
    async with talking() as say:
        await say.assistant.answer(Request("turn off the ceiling light", spoken=spoken))
        turn = await latest(say)
        assert "devices" not in (await say("what time is it")).stage_ms
    assert list(turn["stage_ms"]) == ["decoding", "waiting", "rules", "guard", "devices", "other", "total"]
    assert turn["stage_ms"].pop("total") == pytest.approx(sum(turn["stage_ms"].values()), abs=0.01)
    assert (turn["spoken"], turn["rivals"], turn["loudness_db"]) == (True, ["turn of the ceiling light"], 21.0)


def test_a_stage_within_another_counts_once(monkeypatch):
    monkeypatch.setattr("housecall.conversation.turn.time.perf_counter", iter([0, 1, 3, 7]).__next__)
    turn = Turn(Request(""))
    with turn.timing("outer"), turn.timing("inner"):
        pass
    monkeypatch.undo()
    assert turn.stage_ms == {"inner": 2000, "outer": 5000}


async def test_an_agents_call_and_a_turn_that_was_cut_short_are_there_too(talking, obedient):
    async with talking() as say:
        await call_tool(say.assistant, "turn_off_light", {"device": "Ceiling light"}, None)
        turn = await latest(say)
        assert (turn["origin"], turn["answers"][0]["outcome"], turn["missed"]) == ("mcp", "done", False)
        assert turn["stage_ms"]["total"] >= turn["stage_ms"]["devices"] > 0
        await call_tool(say.assistant, "unlock_door", {"device": "Side door"}, None)
        assert (await latest(say))["missed"]

        obedient.silent.add("pantry")
        answering = asyncio.create_task(say("turn off the pantry light"))
        await asyncio.sleep(0)
        answering.cancel()
        await asyncio.wait([answering])
        turn = await latest(say)
        assert (turn["heard"], "total" in turn["stage_ms"]) == ("turn off the pantry light", True)


def test_a_turn_with_very_many_messages_is_cut_and_says_so():
    record = record_of(Turn(Request("all off"), published=[Message("a", "b")] * 2000), None, "en")
    assert len(record["published"]) == MOST_LISTED
    assert "2000 messages" in record["explanation"][-1]
