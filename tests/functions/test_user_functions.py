import json
import threading
from pathlib import Path

import pytest

from housecall.conversation.execution import user_calls
from housecall.errors import HousecallError
from housecall.functions.user_functions import from_file
from tests.support.ollama import says
from tests.support.tools import scripted

CONFIG = Path(__file__).parents[2] / "config"
CARS = [(CONFIG / "robot-car.toml").read_text(encoding="utf-8"), f"python_functions = ['{CONFIG / 'robot_car.py'}']"]


@pytest.fixture
def python_file(tmp_path):
    def write(source):
        path = tmp_path / "mine.py"
        path.write_text("from housecall import function\n" + source)
        return path

    return write


@pytest.mark.parametrize("car", CARS, ids=["toml", "python"])
@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "go forward", {"direction": "forward", "cm": 20}),
        ("en", "Please go back thirty five centimetres.", {"direction": "back", "cm": 35}),
        ("en", "stop", {"direction": "stop"}),
        ("zh", "前进五十厘米", {"direction": "forward", "cm": 50}),
        ("zh", "后退", {"direction": "back", "cm": 20}),
        ("zh", "停", {"direction": "stop"}),
        ("en", "go forward 900 centimetres", None),
        ("en", "don't go forward", None),
    ],
)
async def test_the_robot_car_drives_with_no_model(talking, spy, car, language, text, expected):
    async with talking(f'language = "{language}"\n{car}') as say:
        turn = await say(text)
    assert [json.loads(message.payload) for message in turn.published] == ([expected] if expected else [])
    if expected:
        assert json.loads(spy.wait_for("car/drive")) == expected


async def test_a_function_that_raises_harms_only_its_own_call(talking, python_file, caplog):
    path = python_file('@function(phrases=["explode"])\ndef explode(home):\n    "Fail."\n    raise SystemExit("boom")')
    async with talking(f"python_functions = ['{path}']") as say:
        assert "failed" in (await say("explode")).reply
        assert (await say("turn off the light")).published
    assert "boom" in caplog.text


async def test_a_function_that_was_given_up_on_publishes_nothing_later(talking, python_file, spy, monkeypatch):
    monkeypatch.setattr(user_calls, "TIME_LIMIT_S", 0.1)
    monkeypatch.setattr(threading, "go_on", threading.Event(), raising=False)
    path = python_file(
        'import threading\n@function(phrases=["dawdle"])\nasync def dawdle(home):\n    "Hang."\n'
        '    threading.go_on.wait()\n    home.publish("late", "x")'
    )
    async with talking(f"python_functions = ['{path}']") as say:
        assert "too long" in (await say("dawdle")).reply
        threading.go_on.set()
        while any(thread.name == "dawdle" for thread in threading.enumerate()):
            await say("turn off the light")
        await say("turn on the light")
    assert spy.payloads("late") == []


async def test_a_function_is_told_as_failed_when_the_broker_is_gone(talking, broker):
    async with talking(CARS[1]) as say:
        broker.stop()
        turn = await say("stop the car")
    assert "broker" in turn.reply
    assert not turn.published


@pytest.mark.parametrize(
    ("source", "told"),
    [
        ("def (", "SyntaxError"),
        ("import no_such_module", "line 2: ModuleNotFoundError"),
        ("x = 1", "@housecall.function"),
        ("@function\ndef f(home): ...", "docstring"),
        ('@function\ndef f(speed: int):\n    "Go."', "handle"),
        ('@function\ndef f(home, speed):\n    "Go."', "give speed a type"),
        ('@function(phrases=["go {fast}"])\ndef f(home):\n    "Go."', "{fast}"),
    ],
)
def test_a_faulty_python_file_is_explained(python_file, source, told):
    with pytest.raises(HousecallError) as raised:
        from_file(python_file(source))
    assert "mine.py" in str(raised.value)
    assert told in str(raised.value)


async def test_a_function_can_need_a_yes_and_name_its_arguments_in_the_reply(talking):
    function = """
    [[functions]]
    name = "feed"
    description = "Feed the fish."
    phrases = ["give the fish {pinches} pinches"]
    arguments.pinches = {}
    topic = "tank/feed"
    payload = "{{ pinches }}"
    reply = "Sent {pinches} pinches."
    confirm = true
    """
    async with talking(function) as say:
        assert not (await say("give the fish two pinches")).published
        turn = await say("yes")
    assert (turn.reply, [message.payload for message in turn.published]) == ("Sent 2 pinches.", ["2"])


BINS = """
@function(read_only=True)
def bin_day(home, colour: str):
    "Find when a bin is collected."
    if colour == "red":
        home.publish("bins", "x")
    return {"colour": colour, "next_collection": "Tuesday"}
"""


async def test_what_a_function_returns_goes_back_to_the_model(with_tools, fake_ollama, python_file):
    fake_ollama.on_tools = scripted([("bin_day", {"colour": "green"})], [], [("bin_day", {"colour": "red"})])
    fake_ollama.on_chat = says("On Tuesday.")
    async with with_tools(more=f"python_functions = ['{python_file(BINS)}']") as say:
        assert (await say("when do they collect the green bin")).reply == "On Tuesday."
        assert '"next_collection": "Tuesday"' in fake_ollama.chats[1]["messages"][-1]["content"]
        turn = await say("when do they collect the red bin")
    assert "failed" in turn.reply and not turn.published  # it said that it only reads


async def test_installed_packages_lend_functions_and_a_broken_one_harms_nothing(talking, tmp_path, monkeypatch, caplog):
    (tmp_path / "pet_feeder.py").write_text(
        'from housecall import function\n@function(phrases=["feed the cat"], confirm=True)\n'
        'def feed_cat(home):\n    "Feed the cat."\n    return {"bowl": "full"}\n'
        '@function\ndef turn_off_light(home):\n    "Clash."'
    )
    (info := tmp_path / "pet_feeder-1.0.dist-info").mkdir()
    (info / "METADATA").write_text("Name: pet-feeder\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[housecall.functions]\nbroken = no_such_module\npets = pet_feeder\n")
    monkeypatch.syspath_prepend(tmp_path)
    async with talking() as say:
        assert (await say("feed the cat")).expects_answer
        assert (await say("yes")).reply == "Bowl: full"
        assert (await say("turn off the light")).published
    assert "no_such_module" in caplog.text and "turn_off_light is left out" in caplog.text
