"""Alerts for other programs, and for the daemons of other rooms."""

import json

from housecall.monitoring.alerts import HELP, Alert, Alerts
from housecall.rooms.peers import Note, Peers
from housecall.rooms.topics import Topics
from housecall_devices.orders import Message


def relay_alerts(alerts: Alerts, peers: Peers, topics: Topics) -> None:
    """Each daemon sees the sensors for itself, but only one hears a cry for help, or a "stop"."""

    def publish(alert: Alert) -> None:
        told = {"kind": alert.kind, "state": alert.state, "room": alert.room, "device": alert.device}
        told |= {"text": alert.text, "name": topics.name}
        if alert.state == "stopped" or not alert.is_relayed:
            peers.link.publish(Message(topics.shared("alert"), json.dumps(told, ensure_ascii=False)))
        if alert.state == "stopped":
            peers.tell("alert_stopped")
        elif alert.kind == HELP and not alert.is_relayed:
            peers.tell("cry_for_help", area=alert.room)

    def take(note: Note) -> None:
        if note.run != peers.run and note.kind == "cry_for_help":
            alerts.call_for_help(note.area, is_relayed=True)
        elif note.run != peers.run and note.kind == "alert_stopped":
            alerts.silence()

    alerts.watchers.append(publish)
    peers.on_note.append(take)
    for alert in alerts.ringing.values():  # from before the broker was served
        publish(alert)
