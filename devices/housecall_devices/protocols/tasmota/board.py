"""A Tasmota board, as its `config` message describes it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from housecall_devices import limits, naming
from housecall_devices.announcement import Report
from housecall_devices.device import Device, Kind, Trait
from housecall_devices.driver import Driver, DriverBuilder, Encoder, Presence
from housecall_devices.marks import entity_mark
from housecall_devices.orders import Message
from housecall_devices.payload import Payload
from housecall_devices.topics import check_topic

SOURCE = "tasmota"

_Short = Annotated[str, Field(max_length=limits.NAME_LENGTH)]
_Few = Field(max_length=64)


class Board(BaseModel):
    model_config = ConfigDict(defer_build=True)

    mac: _Short
    device_name: _Short = Field("Tasmota", alias="dn")
    friendly_names: Annotated[list[_Short | None], _Few] = Field([], alias="fn")
    hostname: _Short = Field("", alias="hn")
    topic: _Short = Field(alias="t")
    full_topic: _Short = Field("%prefix%/%topic%/", alias="ft")
    prefixes: tuple[_Short, _Short, _Short] = Field(("cmnd", "stat", "tele"), alias="tp")
    online: _Short = Field("Online", alias="onln")
    offline: _Short = Field("Offline", alias="ofln")
    state_words: Annotated[list[_Short], Field(min_length=2)] = Field(["OFF", "ON"], alias="state")
    options: dict[str, int] = Field({}, alias="so")
    outputs: Annotated[list[int], _Few] = Field([], alias="rl")
    light_type: int = Field(0, alias="lt_st")
    is_linked: bool = Field(True, alias="lk")
    is_fan: bool = Field(False, alias="if")
    sleeps: bool = Field(False, alias="dslp")
    shutter_options: Annotated[list[int], _Few] = Field([], alias="sho")
    shutter_tilts: Annotated[list[list[Annotated[int, Field(ge=-1000, le=10**6)]]], _Few] = Field([], alias="sht")

    def option(self, number: int) -> bool:
        return bool(self.options.get(str(number)))

    @property
    def name(self) -> str:
        """Its device name, unless that was left as it came and the first output was named instead."""
        names = (self.device_name, *self.friendly_names[:1], self.topic)
        return next((naming.tidy(name) for name in names if name and _is_chosen(name)), "Tasmota")

    def output_names(self, index: int, label: str | None) -> tuple[str, ...]:
        """`label` tells it from the board's other outputs, if it has any."""
        own = self.friendly_names[index] if index < len(self.friendly_names) else None
        if own and _is_chosen(own) and (label is None or naming.tidy(own) != self.name):
            return (naming.tidy(own),)
        return naming.channel_names(self.name, label) if label else (self.name,)

    def _topic(self, prefix: int, command: str) -> str:
        parts = {"prefix": self.prefixes[prefix], "topic": self.topic, "hostname": self.hostname, "id": self.mac[-6:]}
        base = self.full_topic
        for name, part in parts.items():
            base = base.replace(f"%{name}%", part)[: limits.TOPIC_BYTES + 1]
        return check_topic(f"{base.rstrip('/')}/{command}")

    def command(self, name: str, payload: object = "") -> Message:
        return Message(self._topic(0, name), str(payload))

    def stat(self, name: str) -> str:
        return self._topic(1, name)

    def tele(self, name: str) -> str:
        return self._topic(2, name)

    def follow(
        self,
        builder: DriverBuilder,
        commands: Iterable[str],
        read: Callable[[Mapping[str, Any]], Report],
        *traits: Trait,
    ) -> None:
        """Replies come on RESULT, or with SetOption4 under the command's own name."""
        own = [self.stat(name.upper().rstrip("0123456789")) for name in ("STATE", *commands)] if self.option(4) else []
        for topic in dict.fromkeys((self.stat("RESULT"), self.tele("STATE"), *own)):
            builder.feed(topic, lambda payload: read(payload.table) if payload.text.startswith("{") else {}, traits)

    def follow_sensors(
        self, builder: DriverBuilder, read: Callable[[Mapping[str, Any]], Report], *traits: Trait
    ) -> None:
        def read_status(payload: Payload) -> Report:
            return read(status) if isinstance(status := payload.table.get("StatusSNS"), dict) else {}

        builder.feed(self.tele("SENSOR"), lambda payload: read(payload.table), traits)
        builder.feed(self.stat("STATUS10"), read_status, traits)

    def driver(
        self,
        part: str,
        kind: Kind,
        names: Sequence[str],
        builder: DriverBuilder,
        encode: Encoder | None = None,
        device_class: str | None = None,
    ) -> Driver:
        mac, presence = self.mac.lower(), {self.online: True, self.offline: False}
        name, *aliases = names
        is_asleep = self.sleeps and kind is Kind.SENSOR  # and so offline between its readings, which still hold
        device = Device(
            f"{SOURCE}:{mac}:{part}", name, kind, builder.abilities, None, (*aliases,), device_class, SOURCE
        )
        return Driver(
            device,
            encode or builder.encode,
            builder.feeds,
            [] if is_asleep else [Presence(self.tele("LWT"), lambda payload: presence.get(payload.text))],
            queries=[self.command("STATUS", 10) if kind in (Kind.SENSOR, Kind.COVER) else self.command("STATE")],
            hardware=[f"mac:{mac}", f"tasmota:{mac[-6:]}"],
            marks=[entity_mark(kind, f"{mac}_{kind}_{name}") for name in _entity_names(part, kind)],
        )


def _entity_names(part: str, kind: Kind) -> list[str]:
    """How the unique id that Home Assistant's Tasmota integration gives it may end."""
    if kind is Kind.SENSOR:
        return [f"sensor_{part.replace(':', '_')}"]
    if kind is Kind.FAN:
        return ["fan_ifan"]
    index = int(part.removeprefix("power").removeprefix("shutter")) - 1
    return [f"{output}_{index}" for output in ("relay", "light", "shutter")]


def _is_chosen(name: str) -> bool:
    return bool(naming.tidy(name) and name.rstrip("0123456789") != "Tasmota")
