"""The example access control list, in a real mosquitto, with the daemon running under it."""

import json
import re
import subprocess
from contextlib import ExitStack, closing
from pathlib import Path

import pytest

from tests.support.daemon import ask_over_mqtt, run_daemon
from tests.support.mosquitto import Mosquitto, Spy
from tests.support.switchboard import entity, tasmota_board, zigbee_node, zigbee_switch

ACL = Path(__file__).parents[1] / "config" / "mosquitto.acl"
USERS = [*re.findall(r"^user (\S+)", ACL.read_text(encoding="utf-8"), re.MULTILINE), "stranger"]
LOCK = "homeassistant/lock/porch/door/config", json.dumps(entity("lock", "porch", "Front door")[1])


@pytest.fixture
def accounts(tmp_path):
    """A client for each account, once a daemon serves a device of each protocol."""
    passwords = tmp_path / "passwords"
    passwords.write_text("".join(f"{user}:secret\n" for user in USERS))
    subprocess.run(["mosquitto_passwd", "-U", passwords], check=True, capture_output=True)
    with ExitStack() as stack:
        # With no limit on its queue, mosquitto 2.0.11 hangs up on a client whose message it denies.
        options = f"allow_anonymous false\npassword_file {passwords}\nacl_file {ACL}\nmax_queued_messages 1000"
        broker = stack.enter_context(Mosquitto(tmp_path, options))
        clients = {user: stack.enter_context(closing(Spy(broker.port, user, "secret"))) for user in USERS}
        plug, (topic, board) = zigbee_node("0x1", "Kettle", zigbee_switch()), tasmota_board("Heater")
        clients["zigbee2mqtt"].publish("zigbee2mqtt/bridge/devices", json.dumps([plug]), retain=True)
        clients["tasmota"].publish(topic, json.dumps(board), retain=True)
        clients["porch"].publish(*LOCK, retain=True)
        login = f"mqtt://housecall:secret@{broker.address}"
        stack.enter_context(run_daemon("--broker", login, "--no-audio", "--no-model"))
        assert clients["display"].wait_for("housecall/status", timeout=120) == "online"
        yield clients


def test_the_daemon_works_and_no_outsider_can_command_confirm_or_listen(accounts):
    asker, door, everything = accounts["automations"], accounts["porch"], accounts["homeassistant"]
    ask_over_mqtt(asker, "turn on the kettle and the heater")
    assert accounts["zigbee2mqtt"].wait_for("zigbee2mqtt/Kettle/set") == '{"state": "ON"}'
    assert accounts["tasmota"].wait_for("cmnd/board/POWER1") == "ON"

    assert ask_over_mqtt(asker, "unlock the front door", conversation="c")["expects_answer"]
    for user in ("stranger", "display", "browser", "zigbee2mqtt", "tasmota"):
        for topic, payload in (
            ("housecall/ask", {"text": "yes", "conversation": "c"}),
            ("housecall/ask", {"text": "turn off the kettle"}),
            ("housecall/mute", {}),
            ("housecall/claims", {}),
            ("porch/set", {}),
            ("porch/state", {}),
            ("homeassistant/switch/trap/config", {}),
        ):
            accounts[user].publish(topic, json.dumps(payload | {"id": "forged"}))  # which waits for the broker
    accounts["housecall"].publish("zigbee2mqtt/bridge/request/permit_join", "forged")
    assert not door.payloads("porch/set")

    ask_over_mqtt(asker, "yes", conversation="c")
    assert door.wait_for("porch/set") == "UNLOCK"
    everything.wait_for("housecall/reply", 3)
    assert not [payload for payload in everything.payloads("#") if "forged" in payload]
    assert not accounts["stranger"].messages
    assert not accounts["display"].payloads("housecall/reply")
