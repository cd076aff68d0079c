"""Two real daemons on one broker."""

import json
from collections import Counter
from contextlib import ExitStack

from tests.support.daemon import ask_over_mqtt, run_daemon
from tests.support.faults import frozen, latest
from tests.support.processes import wait_until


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
