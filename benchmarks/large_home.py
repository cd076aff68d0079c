"""Start-up time, memory and time to a command, in homes of several sizes, with a real daemon on a private mosquitto.

python benchmarks/large_home.py [--sizes 100 1000] [--runs 3] [--zigbee-definitions FILE.json[.gz]]
"""

import argparse
import gzip
import json
import os
import queue
import socket
import statistics
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import paho.mqtt.client as mqtt
import psutil

sys.path.insert(0, str(Path(__file__).parents[1]))

from tests.support.mosquitto import Mosquitto
from tests.support.processes import running, wait_until
from tests.support.switchboard import entity, tasmota_board, zigbee_light, zigbee_node

ROOMS = ("Kitchen", "Bedroom", "Office", "Hallway", "Bathroom", "Garage", "Porch", "Attic", "Basement", "Study")
REQUESTS = 100
HOUSECALL = Path(sys.executable).with_name("housecall")


def home(size, definitions=(), lamp="Reading Lamp", rooms=ROOMS):
    """Retained messages: half by Home Assistant's discovery, two fifths Zigbee2MQTT's and a tenth Tasmota's."""
    yield entity("light", "target", lamp, schema="json", brightness=True)
    nodes = []
    for number in range(1, size):
        slug, name = f"d{number}", f"{rooms[number // 10 % len(rooms)]} unit {number}"
        if number % 10 < 5:
            platform = ("light", "switch", "cover", "fan", "sensor")[number % 10]
            yield entity(platform, slug, name, avty_t="~/there", val_tpl="{{ value_json.state | default('') }}")
            yield f"{slug}/state", {"state": "OFF"}
            yield f"{slug}/there", "online"
        elif number % 10 < 9:
            real = {"definition": definitions[number % len(definitions)]} if definitions else {}
            nodes.append(zigbee_node(hex(number), name, zigbee_light()) | real)
        else:
            yield tasmota_board(name, slug, f"{number:012X}")
            yield f"tele/{slug}/LWT", "Online"
    yield "zigbee2mqtt/bridge/devices", nodes


class Client:
    def __init__(self, port):
        self.address = f"127.0.0.1:{port}"
        self.arrivals = {leaf: queue.Queue() for leaf in ("status", "reply", "set")}
        self.mqtt = mqtt.Client(mqtt.CallbackAPIVersion.VERSION2)
        self.mqtt.on_message = self._arrived
        self.mqtt.connect("127.0.0.1", port)
        self.mqtt.socket().setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        topics = ("housecall/status", "housecall/rooms/+/status", "housecall/reply", "target/set")
        self.mqtt.subscribe([(topic, 0) for topic in topics])
        self.mqtt.loop_start()

    def _arrived(self, _client, _data, message):
        self.arrivals[message.topic.rpartition("/")[2]].put((time.perf_counter(), message.payload))
        if message.topic == "target/set":
            self.mqtt.publish("target/state", message.payload)

    def ask(self, text):
        self.mqtt.publish("housecall/ask", text)
        return json.loads(self.arrivals["reply"].get(timeout=30)[1])

    def time_a_request(self, text):
        asked = time.perf_counter()
        reply = self.ask(text)
        if [message["topic"] for message in reply["published"]] != ["target/set"]:
            raise SystemExit(f"{text!r} did not come to one command: {reply['text']}")
        return self.arrivals["set"].get(timeout=30)[0] - asked


@contextmanager
def announced(messages, folder):
    """A client of a broker that retains these messages."""
    with Mosquitto(folder) as broker:
        client = Client(broker.port)
        for topic, payload in messages:
            text = payload if isinstance(payload, str) else json.dumps(payload)
            sent = client.mqtt.publish(topic, text, qos=1, retain=True)
        sent.wait_for_publish(60)
        yield client
        client.mqtt.disconnect()
        client.mqtt.loop_stop()


def surroundings(folder):
    """The environment, without the settings and stored data of whoever runs this."""
    others = {name: value for name, value in os.environ.items() if not name.startswith("HOUSECALL_")}
    return others | dict.fromkeys(("XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_RUNTIME_DIR"), str(folder))


@contextmanager
def online(client, folder, *options, **env):
    """A daemon that serves, and the seconds that it took to."""
    command = [HOUSECALL, "run", "--broker", client.address, "--no-audio", "--no-model", *options]
    started = time.perf_counter()
    with (
        tempfile.NamedTemporaryFile("w+") as log,
        running(command, env=surroundings(folder) | env, stdout=log, stderr=log) as daemon,
    ):
        wait_until(lambda: daemon.poll() is not None or client.arrivals["status"].qsize(), 120)
        if daemon.poll() is not None:
            raise SystemExit(f"the daemon did not start:\n{Path(log.name).read_text()}")
        moment, status = client.arrivals["status"].get()
        if status != b"online":
            raise SystemExit(f"the daemon's status is {status!r}")
        yield daemon, moment - started


def memory_mib(daemon):
    return psutil.Process(daemon.pid).memory_info().rss / 2**20


def measure(size, definitions, folder):
    with announced(home(size, definitions), folder) as client, online(client, folder) as (daemon, start_up):
        times = [client.time_a_request(f"turn {word} the reading lamp") for word in ("on", "off") * (REQUESTS // 2)]
        memory = memory_mib(daemon)
    return start_up, memory, times[0] * 1000, statistics.median(times) * 1000, percentile_95(times) * 1000


def percentile_95(times):
    return statistics.quantiles(times, n=20, method="inclusive")[-1]


def read_definitions(path):
    data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return [node["definition"] for node in json.loads(data) if node.get("definition")]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[100, 1000])
    parser.add_argument("--runs", type=int, default=3, help="each figure is the median of this many")
    parser.add_argument("--zigbee-definitions", type=Path, help="a bridge/devices message to take real devices from")
    options = parser.parse_args()
    definitions = read_definitions(options.zigbee_definitions) if options.zigbee_definitions else []
    print("devices  online (s)  memory (MiB)  request to command (ms): first  median  95th percentile")
    for size in options.sizes:
        with tempfile.TemporaryDirectory() as folder:
            runs = [measure(size, definitions, Path(folder)) for _ in range(options.runs)]
        start_up, memory, first, median, slow = map(statistics.median, zip(*runs, strict=True))
        print(f"{size:7}  {start_up:10.2f}  {memory:12.1f}  {first:30.1f}  {median:6.2f}  {slow:15.2f}")


if __name__ == "__main__":
    main()
