"""Rules and alerts in a real daemon, as other programs see them."""

import json

from tests.support.daemon import ask_over_mqtt, housecall_here, run_daemon
from tests.support.processes import wait_until
from tests.support.watched import announcements


def unasked(spy):
    return {one["id"]: one["text"] for one in map(json.loads, spy.payloads("housecall/reply")) if not one["heard"]}


def test_a_rule_outlives_a_kill_and_alerts_are_published(broker, spy):
    for topic, payload in announcements():
        spy.publish(topic, payload if isinstance(payload, str) else json.dumps(payload), retain=True)
    options = ("--broker", broker.address, "--no-audio", "--no-model")
    with run_daemon(*options) as daemon:
        spy.wait_for("housecall/status")
        assert ask_over_mqtt(spy, "前门开了告诉我")["text"] == "Front Door打开时，我会告诉你，只此一次。"
        daemon.process.kill()
    with run_daemon(*options):
        wait_until(lambda: spy.payloads("housecall/status").count("online") == 2)
        assert housecall_here("automations").stdout == "   1  When Front Door opens, I will tell you, just this once.\n"
        spy.publish("door/state", "ON")
        spy.publish("smoke/state", "ON")
        wait_until(lambda: len(unasked(spy)) == 2 and spy.payloads("housecall/alert"))
        assert sorted(unasked(spy).values()) == ["Front Door打开了。", "Warning: there is smoke in Kitchen."]
        ask_over_mqtt(spy, "stop")
        states = [json.loads(one)["state"] for one in spy.payloads("housecall/alert")]
        assert (states, housecall_here("automations").stdout) == (["raised", "stopped"], "There are no automations.\n")
