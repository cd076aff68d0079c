"""The whole program, with a model that misbehaves at the wire in the ways that real ones do."""

import json

import pytest

from tests.support.daemon import ask_json_here, ask_over_mqtt, run_daemon
from tests.support.ollama import HANG, TINY_MODEL, calls, says, text_line

TURN_LEFT = '{"name": "turn_left", "arguments": {"angle": 30}}'


def ask(text, *flags, **env):
    return ask_json_here("--demo", *flags, text, env=env)


def names(turn):
    return [call["name"] for call in turn["calls"]]


@pytest.fixture
def home(tmp_path, broker, spy):
    """Starts a daemon with no rules, and these devices in the hall, which never report."""

    def start(**kinds):
        tables = (
            f'[[devices]]\nname = "{name}"\nkind = "{kind}"\nroom = "Hall"\n'
            f'topic = "home/{name}/set"\nstate_topic = "home/{name}"\n'
            for name, kind in kinds.items()
        )
        (settings := tmp_path / "home.toml").write_text("\n".join(tables))
        return run_daemon("--config", settings, "--broker", broker.address, "--no-audio", "--no-rules")

    return start


def test_asking_whether_a_light_is_on_never_switches_it_on(fake_ollama):
    fake_ollama.on_tools = calls(("turn_on_light", {"device": "Bedroom Light"}))
    turn = ask("is the bedroom light on", "--no-rules")
    assert turn["published"] == []
    assert "Bedroom Light is off" in turn["reply"]


def test_lock_and_unlock_cannot_be_swapped(fake_ollama, home, spy):
    fake_ollama.on_tools = calls(("unlock_door", {"device": "Back_Door"}))
    with home(Back_Door="lock"):
        spy.wait_for("housecall/status")
        assert "did nothing" in ask_over_mqtt(spy, "lock the back door", conversation="a")["text"]
        ask_over_mqtt(spy, "yes", conversation="a")
        assert ask_over_mqtt(spy, "unlock the back door", conversation="a")["text"].endswith("?")
        assert spy.payloads("home/+/set") == []
        ask_over_mqtt(spy, "yes", conversation="a")
        assert "UNLOCK" in spy.wait_for("home/+/set").upper()


def test_success_is_never_taken_from_the_model(fake_ollama, home, spy):
    fake_ollama.on_tools = fake_ollama.on_chat = says("All done")
    with home(Lamp="light"):
        spy.wait_for("housecall/status")
        assert ask_over_mqtt(spy, "turn off the lamp")["text"] == "I can't do that, so nothing has changed."
        assert spy.payloads("home/+/set") == []
        fake_ollama.on_tools = [text_line("All done"), *calls(("turn_off_light", {}))]
        assert ask_over_mqtt(spy, "turn off the lamp")["text"] == "Lamp did not respond."


@pytest.mark.parametrize("written", [TURN_LEFT, f"Sure!\n```json\n{TURN_LEFT}\n```"])
def test_a_call_in_the_reply_text_is_run_and_not_read_aloud(fake_ollama, written):
    fake_ollama.on_tools = says(*written)
    turn = ask("turn left thirty degrees", "--no-rules")
    assert (turn["route"], names(turn), len(turn["published"])) == ("model", ["turn_left"], 1)
    assert "{" not in turn["reply"] and "turn_left" not in turn["reply"]


@pytest.mark.parametrize(
    ("chunks", "spoken"),
    [
        (
            ["<th", "ink>They ask. Hm.</th", "ink>\n## Why\n- Air **scatters** blue.", "<think>And"],
            "Why. Air scatters blue.",
        ),
        ([f"<tool_call>{TURN_LEFT}</tool_call>"], "Sorry, I don't have an answer to that."),
    ],
)
def test_chat_speaks_only_words_and_runs_nothing(fake_ollama, chunks, spoken):
    fake_ollama.on_chat = says(*chunks)
    turn = ask("why is the sky blue", "--no-rules")
    assert (turn["route"], turn["reply"], turn["published"]) == ("chat", spoken, [])
    assert len(fake_ollama.chats) == 1  # no function-calling pass came first


def test_a_decimal_cut_between_chunks_is_spoken_whole(fake_ollama):
    fake_ollama.on_chat = says("地轴倾斜23.", "5度。")
    assert ask("为什么会有四季", "--language", "zh")["reply"] == "地轴倾斜23.5度。"


def test_a_device_is_still_found_in_a_large_home_after_a_long_talk(fake_ollama, home, spy):
    fake_ollama.on_chat = says("It is a long story, which goes back some thousands of years. " * 2)
    fake_ollama.on_tools = calls(("turn_on_light", {"device": "Lamp_149"}))
    with home(**{f"Lamp_{number}": "light" for number in range(150)}):
        spy.wait_for("housecall/status")
        for _ in range(40):
            ask_over_mqtt(spy, "why did people build the pyramids", conversation="a")
        ask_over_mqtt(spy, "turn on lamp 149", conversation="a")
        spy.wait_for("home/Lamp_149/set")
    assert len(spy.payloads("home/+/set")) == 1
    assert len(fake_ollama.chats) == 41
    assert max(len(json.dumps([request["messages"], request["tools"]])) for request in fake_ollama.chats) < 3000


@pytest.mark.parametrize(
    ("kitchen", "bedroom", "published"),
    [("turn_on_light", "turn_off_light", 2), ("turn_off_light", "turn_on_light", 0)],
)
def test_two_commands_both_run_unless_the_model_swapped_them(fake_ollama, kitchen, bedroom, published):
    fake_ollama.on_tools = calls((kitchen, {"device": "Kitchen Light"}), (bedroom, {"device": "Floor Lamp"}))
    turn = ask("turn on the kitchen light and turn off the floor lamp", "--no-rules")
    assert len(turn["published"]) == published


@pytest.mark.parametrize(
    ("call", "reason"),
    [
        (("open_pod_bay_doors", {}), "I don't know how to do that."),
        (("turn_on_light", {"device": "Chandelier"}), "I don't know a device called Chandelier."),
        (("turn_on_light", {"brightness": 600}), "That is out of range. It has to be between 0 and 100."),
    ],
)
def test_a_bad_call_publishes_nothing_and_gets_a_short_reason(fake_ollama, call, reason):
    fake_ollama.on_tools = calls(call)
    turn = ask("turn on the light to sixty", "--no-rules")
    assert (turn["published"], turn["reply"]) == ([], reason)


def test_a_slow_model_gets_its_cause_into_the_reply(fake_ollama):
    fake_ollama.on_chat = [HANG]
    assert "took too long" in ask("why is the sky blue", HOUSECALL_CHAT__TIMEOUT="0.5")["reply"]


def test_a_real_model_alone_works_a_device(real_ollama):
    turn = ask("turn right 22.5 degrees", "--no-rules", "--model", TINY_MODEL, HOUSECALL_MODEL__TIMEOUT="100")
    assert (turn["route"], names(turn), turn["calls"][0]["arguments"]["angle"]) == ("model", ["turn_right"], 22.5)
    assert len(turn["published"]) == 1
