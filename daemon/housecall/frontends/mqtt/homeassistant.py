"""Shows this daemon in Home Assistant, as one device of its MQTT discovery."""

import hashlib
import json
from functools import partial
from typing import Any, get_args

from housecall.conversation.activity import Doing
from housecall.conversation.turn import Turn
from housecall.frontends.daemon_view import DaemonView
from housecall.frontends.printing import printable
from housecall_devices.link import Incoming, Link
from housecall_devices.orders import Message
from housecall_devices.protocols.homeassistant.discovery import OWN_ORIGIN

LONGEST_STATE = 255  # Home Assistant drops a longer one


async def announce(view: DaemonView, link: Link) -> None:
    """With the setting off, it takes back what an earlier run announced."""
    topics = view.topics
    prefix = next(iter(view.settings.discovery.homeassistant), "homeassistant")
    # A name can hold any letter, and an id only ASCII.
    identifier = f"housecall_{hashlib.sha256(topics.own('').encode()).hexdigest()[:12]}"
    topic = f"{prefix}/device/{identifier}/config"
    if not view.settings.homeassistant.announce:
        link.subscribe(topic, partial(_take_back, link))
        return
    publish = partial(link.publish, Message(topic, json.dumps(_device(view, identifier))), retain=True)

    def show_sentence(turn: Turn) -> None:
        if not turn.request.calls and (sentence := printable(turn.request.text[:LONGEST_STATE]).strip()):
            link.publish(Message(topics.own("heard"), sentence))  # not retained, so that the broker keeps no speech

    def greet(birth: Incoming) -> None:
        if birth.payload == b"online" and not birth.retained:
            publish()

    link.on_connect(publish)
    link.subscribe(f"{prefix}/status", greet)
    view.assistant.watchers.append(show_sentence)


def _take_back(link: Link, incoming: Incoming) -> None:
    if incoming.retained and incoming.payload:
        link.publish(Message(incoming.topic, ""), retain=True)


def _device(view: DaemonView, identifier: str) -> dict[str, Any]:
    from importlib.metadata import version

    own, name, area = view.topics.own, view.topics.name, view.assistant.area
    entities: dict[str, dict[str, Any]] = {
        "state": {"platform": "sensor", "state_topic": own("state"), "icon": "mdi:account-voice"}
        | {"device_class": "enum", "options": get_args(Doing)},
        "heard": {"platform": "sensor", "state_topic": own("heard"), "icon": "mdi:message-text"},
        "mute": {"platform": "switch", "state_topic": own("muted"), "icon": "mdi:microphone-off"}
        | {"command_topic": own("mute")},
        # As JSON, or a message that starts with a brace would be read as that.
        "say": {
            "platform": "notify",
            "command_topic": own("say"),
            "command_template": "{{ {'text': value} | tojson }}",
        },
    }
    names, release = view.assistant.language.data("homeassistant"), version("housecall")
    device = {"identifiers": [identifier], "name": f"Housecall {name or ''}".strip(), "sw_version": release}
    return {
        "device": device | {"model": "Housecall"} | ({"suggested_area": area} if area else {}),
        "origin": {"name": OWN_ORIGIN, "sw_version": release},
        "availability_topic": own("status"),
        "components": {
            key: entity | {"name": names[key], "unique_id": f"{identifier}_{key}"} for key, entity in entities.items()
        },
    }
