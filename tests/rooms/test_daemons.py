"""Two real daemons on one broker."""

import json
from collections import Counter
from contextlib import ExitStack

from tests.support.daemon import ask_over_mqtt, run_daemon
from tests.support.faults import frozen, latest
from tests.support.processes import wait_until
from tests.support.speech import spoken, whisper_env


def test_each_request_is_served_once_while_a_room_lives_freezes_and_dies(broker, spy, obedient, home_file):
    def served_by_pantry():
        return ask_over_mqtt(spy, "is the light on", area="Pantry")["name"] == "pantry"

    def switch_off():
        return ask_over_mqtt(spy, "turn off the light", area="Pantry")

    with ExitStack() as daemons:
        options = "--broker", broker.address, "--config", home_file
        pantry, _lounge = (
            daemons.enter_context(run_daemon(*options, "--area", area, env={"HOUSECALL_NAME": area.lower()}))
            for area in ("Pantry", "Lounge")
        )
        spy.wait_for("housecall/rooms/+/status", 2, timeout=120)
        wait_until(served_by_pantry)
        assert switch_off()["text"] == "Turned off Pantry light."
        spy.publish("housecall/ask", '{"id": "bad"}')
        with frozen(pantry.process):
            assert switch_off()["name"] == "lounge"
        wait_until(served_by_pantry)
        pantry.process.kill()
        assert switch_off()["name"] == "lounge"
        wait_until(lambda: latest(spy, "housecall/rooms/pantry/status") == "offline")
    replies = Counter(json.loads(reply)["id"] for reply in spy.payloads("housecall/reply"))
    assert replies == Counter(json.loads(request)["id"] for request in spy.payloads("housecall/ask"))
    assert len(obedient.commands()) == 3


def test_two_rooms_hear_one_sentence_and_one_acts_and_a_muted_one_leaves_it_to_the_other(
    sound, broker, spy, obedient, home_file
):
    def is_idle(room):
        return latest(spy, f"housecall/rooms/{room}/state") == "idle"

    def who_answers(text):
        count = len(spy.payloads("housecall/reply"))
        sound.play(spoken(0.3, "Hey Jarvis.", 0.2, text, 1))
        name = json.loads(spy.wait_for("housecall/reply", count + 1, timeout=120))["name"]
        wait_until(lambda: all(map(is_idle, rooms)), 120)
        return name

    rooms, options = {"attic", "hall"}, ("--broker", broker.address, "--config", home_file)
    with ExitStack() as daemons:
        for room in rooms:
            env = whisper_env() | {"HOUSECALL_NAME": room, "HOUSECALL_AUDIO": "true"}
            daemons.enter_context(run_daemon(*options, env=env))
        spy.wait_for("housecall/rooms/+/status", 2, timeout=180)
        first = who_answers("Turn off the light.")
        spy.publish(f"housecall/rooms/{first}/mute", "ON")
        spy.wait_for(f"housecall/rooms/{first}/muted", 2)
        assert {first, who_answers("Turn on the light.")} == rooms
        assert obedient.commands() == ['{"state": "OFF"}', '{"state": "ON"}']
        with sound.recording() as so_far:
            spy.publish(f"housecall/rooms/{first}/say", "Dinner.")
            wait_until(lambda: abs(so_far()).max() > 0.05, 60)
