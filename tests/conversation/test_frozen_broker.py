"""A frozen broker reads what lies in its sockets once it thaws."""

import asyncio
import json
import signal
from contextlib import contextmanager

from housecall.conversation.replies.reports import report
from housecall_devices.orders import Status
from tests.support.daemon import ask_over_mqtt, housecall, run_daemon
from tests.support.loudspeaker import add_speaker
from tests.support.processes import eventually, wait_until
from tests.support.switchboard import bench_on, entity, link_of

DOUBT = "The MQTT broker stopped answering, so I can't tell whether that went out. It may still happen."
LATE = "The MQTT broker is back, and an earlier command has gone through. Turned off Pantry light."


@contextmanager
def frozen(broker):
    broker.process.send_signal(signal.SIGSTOP)
    try:
        yield
    finally:
        broker.process.send_signal(signal.SIGCONT)


def switch_off_late(obedient):
    """As if the broker had passed the command on. It drops it where a ping lay ahead, which it cannot answer."""
    obedient.spy.publish("home/pantry", json.dumps({"state": "OFF"}), retain=True)


async def test_an_unlock_is_not_left_with_a_frozen_broker(talking, broker, obedient):
    async with talking() as say:
        assert (await say("unlock the side door")).expects_answer
        with frozen(broker):
            assert (await say("yes")).reply == "That failed. I can't reach the MQTT broker."
        await eventually(lambda: link_of(say.assistant.switchboard).connected)
        await say("lock the side door")
        await eventually(lambda: obedient.commands("door"))
    assert obedient.commands("door") == ["LOCK"]


async def test_any_other_command_may_still_happen_and_is_told_once_when_it_does(talking, broker, obedient):
    async with talking() as say:
        spoken = add_speaker(say.assistant).said
        say.assistant.online.set()
        with frozen(broker):
            assert (await say("turn off the pantry light")).reply == f"{DOUBT} I'll tell you if it does."
        turns = []
        say.assistant.watchers.append(turns.append)
        switch_off_late(obedient)
        await eventually(lambda: spoken)
        await say("turn on the pantry light")
        await say("turn off the pantry light")
    assert spoken == [LATE] == [turn.reply for turn in turns if not turn.request.text]


async def test_nothing_is_promised_of_a_device_that_never_reports(talking, broker):
    async with talking() as say:
        with frozen(broker):
            assert (await say("turn on the freezer")).reply == DOUBT


async def test_a_late_command_is_told_only_if_it_was_done_and_not_overtaken(broker):
    async with bench_on(broker.address, wait_seconds=1) as bench:
        told, slugs = [], ("deaf", "overtaken", "late")
        bench.board.late_orders.watchers.append(told.extend)
        for slug in slugs:
            await bench.publish(*entity("switch", slug, slug))
            await bench.publish(f"{slug}/state", "OFF", retain=True)
        with frozen(broker):
            delivery = await bench.board.apply([bench.order(slug, power=True) for slug in slugs])
        assert {outcome.status for outcome in delivery.outcomes} == {Status.IN_DOUBT}
        assert [sentence.key for sentence in report(delivery.outcomes)] == [
            "broker.fell_silent",
            "broker.will_tell",
        ]
        await eventually(lambda: bench.link.connected and bench.other.connected)
        await bench.apply(bench.order("overtaken", power=True))
        await bench.publish("overtaken/state", "ON", retain=True)
        await bench.publish("late/state", "ON", retain=True)
        await eventually(lambda: told)
    assert [(outcome.order.device.name, outcome.status) for outcome in told] == [("late", Status.DONE)]


async def test_a_command_does_not_pass_one_that_waits_for_the_broker(broker):
    async with bench_on(broker.address) as bench:
        await bench.publish(*entity("lock", "a", "Door", stat_t=None))
        await bench.publish(*entity("switch", "b", "Siren", stat_t=None))
        orders = (bench.order("Door", locked=True), bench.order("Siren", power=True))
        await asyncio.gather(*(bench.board.apply([order]) for order in orders))
        assert await bench.other.flush(30)
    assert [each.topic for each in bench.seen if each.topic.endswith("/set")] == ["a/set", "b/set"]


def test_the_daemon_publishes_a_late_command_as_one_reply(broker, spy, obedient, home_file):
    with run_daemon("--config", home_file, "--broker", broker.address):
        wait_until(lambda: "online" in spy.payloads("housecall/status"), 120)
        with frozen(broker):
            assert DOUBT in housecall("ask", "--config", home_file, "turn off the pantry light").stdout
        switch_off_late(obedient)
        wait_until(lambda: any(LATE in reply for reply in spy.payloads("housecall/reply")))
        ask_over_mqtt(spy, "turn on the pantry light")
    replies = [json.loads(reply) for reply in spy.payloads("housecall/reply")]
    assert [reply["text"] for reply in replies if reply["id"] == "late-command"] == [LATE]
