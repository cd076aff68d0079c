"""A real mosquitto on loopback, and a client that watches it."""

import subprocess
from contextlib import ExitStack

import paho.mqtt.client as mqtt
import pytest

from tests.support.processes import free_port, is_listening, running, wait_until


class Mosquitto:
    def __init__(self, folder, options="allow_anonymous true"):
        self.port = free_port()
        self.address = f"127.0.0.1:{self.port}"
        self._settings = folder / f"mosquitto-{self.port}.conf"
        # "user root" keeps it from dropping to an account that cannot read the test's files.
        self._settings.write_text(
            f"user root\nset_tcp_nodelay true\nmax_queued_messages 0\nlistener {self.port} 127.0.0.1\n{options}\n"
        )
        self._lifetime = ExitStack()

    def start(self):
        command = ["mosquitto", "-c", str(self._settings)]
        self.process = self._lifetime.enter_context(running(command, stderr=subprocess.DEVNULL))
        wait_until(lambda: is_listening(self.port))

    def stop(self):
        self._lifetime.close()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()


class Spy:
    """Records every message on a broker, and publishes like any other client."""

    def __init__(self, port, *login):
        self.messages = []
        subscribed = []
        self.client = mqtt.Client(mqtt.CallbackAPIVersion.VERSION2)
        if login:
            self.client.username_pw_set(*login)
        self.client.on_connect = lambda client, *_: client.subscribe("#")
        self.client.on_subscribe = lambda *_: subscribed.append(True)
        self.client.on_message = lambda _client, _data, message: self.messages.append(message)
        self.client.reconnect_delay_set(0.1, 0.1)
        self.client.connect("127.0.0.1", port)
        self.client.loop_start()
        wait_until(lambda: subscribed)

    def publish(self, topic, payload, retain=False):
        self.client.publish(topic, payload, qos=1, retain=retain).wait_for_publish(10)

    def payloads(self, topic_filter):
        matching = (message for message in list(self.messages) if mqtt.topic_matches_sub(topic_filter, message.topic))
        return [message.payload.decode(errors="replace") for message in matching]

    def wait_for(self, topic_filter, count=1, timeout=30):
        """The payload of the `count`th message on the topic."""
        wait_until(lambda: len(self.payloads(topic_filter)) >= count, timeout)
        return self.payloads(topic_filter)[count - 1]

    def close(self):
        self.client.disconnect()
        self.client.loop_stop()


@pytest.fixture
def broker(tmp_path):
    with Mosquitto(tmp_path) as mosquitto:
        yield mosquitto


@pytest.fixture
def spy(broker):
    watching = Spy(broker.port)
    yield watching
    watching.close()
