"""What a running daemon shows of itself, and lets others change."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from housecall.conversation.assistant import Assistant, Service
from housecall.frontends.mqtt.mute import MuteSwitch
from housecall.frontends.voice.frontend import VoiceFrontend
from housecall.rooms.topics import Topics
from housecall.settings.root import Settings
from housecall_devices.switchboard import Switchboard


@dataclass(frozen=True, slots=True)
class DaemonView:
    settings: Settings
    assistant: Assistant
    services: Mapping[str, Service]  # the assistant's, and the daemon's own
    switchboard: Switchboard
    topics: Topics
    mute: MuteSwitch
    voice: VoiceFrontend | None
    faults: Callable[[], Mapping[str, str]]  # by part, the cause
