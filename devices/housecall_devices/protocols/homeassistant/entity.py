"""The pattern of most entities: for each trait a command topic and a state topic, each with an optional template."""

from collections.abc import Callable, Mapping
from typing import Any

from housecall_devices.announcement import Reading, Report
from housecall_devices.device import Trait
from housecall_devices.driver import DriverBuilder, Encoder, Expiry
from housecall_devices.orders import Message
from housecall_devices.payload import Payload
from housecall_devices.protocols.homeassistant.config import Config

_NOT_KNOWN = ("None", "nan")  # the second is ESPHome's


class Entity:
    def __init__(self, config: Config) -> None:
        self.config = config
        self.builder = DriverBuilder()
        self.encode: Encoder = self.builder.encode
        self.expiries: list[Expiry] = []

    def command(
        self,
        trait: Trait,
        keys: tuple[str, str],
        convert: Callable[[Any], Any],
        variables: Callable[[Any], Mapping[str, Any]] = lambda _: {},
        **facts: Any,
    ) -> bool:
        """Makes a trait settable, if the topic that `keys` names (before its template) is announced."""
        if not (topic := self.config.topic(keys[0])):
            return False
        template = self.config.template(keys[1])

        def send(value: Any) -> Message:
            plain = convert(value)
            return Message(topic, template.render(value=plain, **variables(value)) if template else str(plain))

        self.builder.command(trait, send, **facts)
        return True

    def report(self, traits: tuple[Trait, ...], keys: tuple[str, str], parse: Callable[[str], Report]) -> bool:
        if not (topic := self.config.topic(keys[0])):
            return False
        template = self.config.template(keys[1])

        def read(payload: Payload) -> Report:
            text = payload.through(template)
            return dict.fromkeys(traits) if text in _NOT_KNOWN else parse(text) if text else {}

        self.builder.feed(topic, read, traits)
        return True

    def report_value(self, trait: Trait, keys: tuple[str, str], parse: Callable[[str], Reading]) -> bool:
        return self.report((trait,), keys, lambda text: {trait: parse(text)})

    def report_words(self, trait: Trait, keys: tuple[str, str], words: Mapping[str, Reading]) -> bool:
        return self.report((trait,), keys, lambda text: {trait: words[text]} if text in words else {})

    def on_off(self, value_template: str) -> None:
        config = self.config
        config.needed_topic("command_topic")
        on, off = config.word("payload_on", "ON"), config.word("payload_off", "OFF")
        self.command(Trait.POWER, COMMAND, lambda wanted: on if wanted else off)
        words = {config.word("state_on", on): True, config.word("state_off", off): False}
        template = value_template if value_template in config.table else "value_template"
        self.report_words(Trait.POWER, ("state_topic", template), words)


COMMAND = ("command_topic", "command_template")
STATE = ("state_topic", "value_template")


def command_keys(name: str) -> tuple[str, str]:
    return f"{name}_command_topic", f"{name}_command_template"


def state_keys(name: str) -> tuple[str, str]:
    return f"{name}_state_topic", f"{name}_value_template"
