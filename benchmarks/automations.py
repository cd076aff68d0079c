"""Time to a command with many "when" rules, in a quiet home and while their sensors flood the broker.

python -m benchmarks.automations [--rules 1000] [--rate 2000] [--requests 200] [--runs 3]

Each rule watches a sensor of its own, and every message is a new reading that its rule must look at. About once a
second one crosses its threshold, and the rule switches a plug. The run fails if those rules did not all fire.
"""

import argparse
import json
import multiprocessing
import random
import statistics
import tempfile
import time
from pathlib import Path

import paho.mqtt.client as mqtt

from benchmarks.large_home import ROOMS, announced, memory_mib, online, percentile_95
from housecall.store.automations import Automation, AutomationStore, DelayedStep, Trigger
from tests.support.switchboard import entity

LIMIT = 26
PLUG = DelayedStep(name="turn_on_switch", arguments={}, devices={"homeassistant:switch:plug": "Pump"})
BETWEEN_REQUESTS_S = 0.02


def home(rules):
    yield entity("light", "target", "Reading Lamp", schema="json", brightness=True)
    yield entity("switch", "plug", "Pump", stat_t=None)
    for number in range(rules):
        name = f"{ROOMS[number % len(ROOMS)]} probe {number}"
        yield entity("sensor", f"s{number}", name, dev_cla="temperature", unit_of_meas="°C")
        yield f"s{number}/state", "20"


def store(rules, folder):
    def rule(number):
        trigger = Trigger(devices={f"homeassistant:sensor:s{number}": f"probe {number}"}, event="above", value=LIMIT)
        return Automation(id=number + 1, title=f"rule {number}", trigger=trigger, steps=(PLUG,), label="turn on Pump")

    AutomationStore(folder / "housecall" / "automations.json").save(map(rule, range(rules)))


def flood(port, rules, rate, is_over, results):
    """In a process of its own, so that it holds up no request."""
    client, fired, chance = mqtt.Client(mqtt.CallbackAPIVersion.VERSION2), [], random.Random(0)
    client.on_message = lambda *_: fired.append(True)
    client.connect("127.0.0.1", port)
    client.subscribe("plug/set")
    sent, crossed, started = 0, 0, time.perf_counter()
    while not is_over.is_set():
        while sent < (time.perf_counter() - started) * rate:
            crosses = sent % (rate + 1) == rate // 10
            client.publish(f"s{sent % rules}/state", f"{LIMIT + 1 if crosses else chance.uniform(15, 25):.2f}")
            sent, crossed = sent + 1, crossed + crosses
        client.loop(0.001)
    seconds, deadline = time.perf_counter() - started, time.monotonic() + 10
    while len(fired) < crossed and time.monotonic() < deadline:
        client.loop(0.05)
    results.put((sent / seconds, crossed, len(fired)))


def time_requests(client, count):
    """In milliseconds. A rule's own turn is on the same topic, so each reply is known by its id."""
    times = []
    for number in range(count):
        asked = time.perf_counter()
        text = f"turn {('on', 'off')[number % 2]} the reading lamp"
        client.mqtt.publish("housecall/ask", json.dumps({"id": number, "text": text}))
        times.append((client.arrivals["set"].get(timeout=30)[0] - asked) * 1000)
        while json.loads(client.arrivals["reply"].get(timeout=30)[1])["id"] != number:
            pass
        time.sleep(BETWEEN_REQUESTS_S)
    return statistics.median(times), percentile_95(times)


def measure(options, folder):
    store(options.rules, folder)
    with announced(home(options.rules), folder) as client, online(client, folder) as (daemon, _):
        time_requests(client, 10)
        quiet = time_requests(client, options.requests)
        spawning = multiprocessing.get_context("spawn")
        is_over, results, port = spawning.Event(), spawning.Queue(), int(client.address.rpartition(":")[2])
        flooding = spawning.Process(target=flood, args=(port, options.rules, options.rate, is_over, results))
        flooding.start()
        try:
            client.arrivals["reply"].get(timeout=60)  # the first rule has fired
            busy = time_requests(client, options.requests)
        finally:
            is_over.set()
            rate, crossed, fired = results.get(timeout=60)
            flooding.join()
        if fired != crossed:
            raise SystemExit(f"{crossed} readings crossed their threshold, but {fired} rules fired")
        return *quiet, *busy, rate, memory_mib(daemon)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rules", type=int, default=1000)
    parser.add_argument("--rate", type=int, default=2000, help="messages a second")
    parser.add_argument("--requests", type=int, default=200)
    parser.add_argument("--runs", type=int, default=3, help="each figure is the median of this many")
    options, runs = parser.parse_args(), []
    for _ in range(options.runs):
        with tempfile.TemporaryDirectory() as folder:
            runs.append(measure(options, Path(folder)))
    quiet, quiet_95, busy, busy_95, rate, memory = map(statistics.median, zip(*runs, strict=True))
    print(f"{options.rules} rules, {rate:.0f} messages a second, {memory:.1f} MiB")
    print("request to command (ms)  median  95th percentile")
    print(f"quiet                    {quiet:6.2f}  {quiet_95:15.2f}")
    print(f"flooded                  {busy:6.2f}  {busy_95:15.2f}")
    print(f"ratio                    {busy / quiet:6.2f}  {busy_95 / quiet_95:15.2f}")


if __name__ == "__main__":
    main()
