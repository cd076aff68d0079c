"""For the soak benchmark: the client that asks, plays the lamps, and holds each reply and command against a request."""

import json
import socket
import threading
import time
from collections import Counter
from dataclasses import dataclass, field

import paho.mqtt.client as mqtt

from tests.support.switchboard import entity

LAMPS, LEVELS = 80, 100  # a lamp and a level tell which request a command is for
LATE_S = 15
CHAT_EVERY = 200
ROOMS = ("kitchen", "study")


@dataclass(slots=True)
class Entry:
    is_command: bool
    sent: float = field(default_factory=time.monotonic)
    replies: int = 0
    commands: int = 0
    is_excused: bool = False  # it was under way when its connection or its daemon was killed


class Ledger:
    def __init__(self, port):
        self.entries, self.open = [], set()
        self.faults, self.spoken = Counter(), Counter()
        self.statuses, self.healths = {}, {}
        self.is_broken = False
        self._by_command = {}
        self._lock = threading.RLock()
        self._client = mqtt.Client(mqtt.CallbackAPIVersion.VERSION2)
        self._client.on_connect, self._client.on_message = self._connected, self._received
        self._client.reconnect_delay_set(0.05, 0.05)
        self._client.connect("127.0.0.1", port)
        self._client.loop_start()

    def close(self):
        self._client.disconnect()
        self._client.loop_stop()

    def ask(self):
        with self._lock:
            number = len(self.entries)
            lamp, level = number % LAMPS + 1, number // LAMPS % LEVELS + 1
            entry = Entry(is_command=number % CHAT_EVERY != CHAT_EVERY - 1, is_excused=self.is_broken)
            request = {"id": number, "text": "why is the sky blue", "area": ROOMS[number % 3 == 0]}
            if entry.is_command:
                # Conversations come and go, so that whatever is kept for each must be let go of.
                conversation = f"{number // 20}-{number % 5}" if number % 2 else None
                request |= {"text": f"set lamp {lamp} to {level} percent", "conversation": conversation}
                self._by_command[f"lamp{lamp}/set", level] = entry
            self.entries.append(entry)
            if not entry.is_excused:
                self.open.add(number)
        self._client.publish("housecall/ask", json.dumps(request))

    def excuse_what_is_under_way(self):
        with self._lock:
            while self.open:
                self.entries[self.open.pop()].is_excused = True

    def close_the_books(self):
        self.faults["requests with no reply"] = sum(not (one.replies or one.is_excused) for one in self.entries)

    def _connected(self, client, *_):
        client.socket().setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        client.subscribe([(topic, 0) for topic in ("housecall/reply", "+/set", "housecall/rooms/+/+")])
        names = {f"lamp{lamp}": f"Lamp {lamp}" for lamp in range(1, LAMPS + 1)} | {"porch": "Porch light"}
        for slug, name in names.items():
            topic, config = entity("light", slug, name, schema="json", brightness=True, bri_scl=LEVELS)
            client.publish(topic, json.dumps(config), retain=True)

    def _received(self, client, _data, message):
        with self._lock:
            match message.topic.split("/"):
                case [_, "reply"]:
                    self._replied(json.loads(message.payload))
                case [slug, "set"]:
                    self._commanded(message.topic, json.loads(message.payload))
                    client.publish(f"{slug}/state", message.payload)
                case [*_, room, "status"]:
                    self.statuses[room] = message.payload.decode()
                case [*_, room, "health"]:
                    self.healths[room] = json.loads(message.payload or "null")

    def _replied(self, reply):
        if reply["id"] is None:
            self.spoken["replies"] += 1
            return
        entry = self.entries[reply["id"]]
        entry.replies += 1
        self.open.discard(reply["id"])
        self.faults["doubled replies"] += entry.replies > 1
        if not entry.is_excused:
            self.faults["replies that mistake what went out"] += len(reply["published"]) != entry.commands

    def _commanded(self, topic, payload):
        if topic == "porch/set":
            self.spoken[payload["state"]] += 1
        elif entry := self._by_command.get((topic, payload.get("brightness"))):
            entry.commands += 1
            self.faults["doubled commands"] += entry.commands > 1
            self.faults["late commands"] += bool(entry.replies) or time.monotonic() - entry.sent > LATE_S
        else:
            self.faults["commands that nobody asked for"] += 1
